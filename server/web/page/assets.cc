#include "server/web/page/assets.h"

namespace eyebake {
namespace {

constexpr char kIndex[] =
#include "index.html.inc"
    ;
constexpr char kIcon[] =
#include "icon.svg.inc"
    ;
constexpr char kStyle[] =
#include "farm.css.inc"
    ;
constexpr char kScript[] =
#include "farm.js.inc"
    ;

template <size_t kSize>
constexpr std::string_view Text(const char (&literal)[kSize]) {
  return {literal, kSize - 1};
}

constexpr Asset kAssets[] = {
    {"/", "text/html; charset=utf-8", Text(kIndex)},
    {"/icon.svg", "image/svg+xml", Text(kIcon)},
    {"/farm.css", "text/css; charset=utf-8", Text(kStyle)},
    {"/farm.js", "text/javascript; charset=utf-8", Text(kScript)},
};

}  // namespace

std::span<const Asset> PageAssets() { return kAssets; }

}  // namespace eyebake
