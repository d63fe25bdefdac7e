// A frame of the art placed in 3D, and its mirror image.

#ifndef EYEBAKE_WORKER_MODEL_VIEW_H_
#define EYEBAKE_WORKER_MODEL_VIEW_H_

#include <algorithm>
#include <cmath>
#include <span>

#include "common/geometry.h"
#include "common/sprite.h"

namespace eyebake {

struct View {
  Camera camera;
  // Its pivot is on the turning axis, and baked-in shadows are gone.
  Frame frame;
  // w of each pixel's centre, NaN where it is unknown. Empty without depth.
  Image<float> depth;
};

// The plane between a unit's left and right sides.
struct Mirror {
  glm::vec3 Point(glm::vec3 point) const {
    return {2 * x - point.x, point.y, point.z};
  }
  static glm::vec3 Direction(glm::vec3 direction) {
    return {-direction.x, direction.y, direction.z};
  }

  // Models are not always built on their turning axis.
  float x = 0;
};

// Whether the mirror image of `view` looks from a heading that `views` lack.
template <typename View>
bool LacksTwin(const View& view, std::span<const View> views) {
  constexpr double kSameHeading = 2;
  return std::ranges::none_of(views, [&](const View& other) {
    return Apart(-view.camera.heading, other.camera.heading) < kSameHeading;
  });
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_VIEW_H_
