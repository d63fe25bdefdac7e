// The files of the farm's page, compiled into the server.

#ifndef EYEBAKE_SERVER_WEB_PAGE_ASSETS_H_
#define EYEBAKE_SERVER_WEB_PAGE_ASSETS_H_

#include <span>
#include <string_view>

namespace eyebake {

struct Asset {
  // As requested; "/" is the page itself.
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
};

// They hold nothing about any farm, so they need no token: the page has to load
// before it can ask for one.
std::span<const Asset> PageAssets();

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_WEB_PAGE_ASSETS_H_
