// Finds the same spots of a unit's paint in two of its views.

#ifndef EYEBAKE_WORKER_CAMERAS_PATCH_MATCH_H_
#define EYEBAKE_WORKER_CAMERAS_PATCH_MATCH_H_

#include <vector>

#include "worker/model/view.h"

namespace eyebake {

struct PatchMatch {
  // From each view's pivot.
  glm::vec2 first;
  glm::vec2 second;
  // One over its error across the epipolar lines, in pixels.
  float precision = 0;
};

// The cameras must be right to about two pixels, or a thirtieth of a large
// sprite. A patch that would match as well on another epipolar line, as plain
// paint or a lone edge does, tells nothing of the cameras and is left out.
std::vector<PatchMatch> MatchPatches(const View& first, const View& second);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_PATCH_MATCH_H_
