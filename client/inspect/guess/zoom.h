// Finds art that a game ships at several sizes.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_ZOOM_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_ZOOM_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace eyebake {

struct Zoom {
  double level = 1;
  // The part of the path that says so, such as "_4" or "@2x".
  std::string mark;
};

// Where files differ in one number, and their sizes go with it, removes all but
// the largest from `images`. Gives the zoom of each that is such a largest.
std::map<std::filesystem::path, Zoom> KeepLargestZoom(
    std::vector<std::filesystem::path>& images);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_ZOOM_H_
