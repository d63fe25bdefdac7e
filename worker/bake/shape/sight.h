// What one view says of where the unit is, and where it is not.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_SIGHT_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_SIGHT_H_

#include <span>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/bake/view.h"

namespace eyebake {

// The images are of one size, and the outline is well clear of their border.
struct Sight {
  // `clear` where the view says nothing of depth.
  static constexpr float kNowhere = -1e4f;

  // How far outside the unit this view alone puts a point, in pixels. Negative
  // if it may be inside.
  float Clearance(glm::vec3 point) const;

  Camera camera;
  glm::vec2 pivot{0};
  // Signed distance to the outline, in pixels; negative inside.
  Image<float> outline;
  // The w up to which each ray is surely empty. Empty without depth.
  Image<float> clear;
  // The cosine between ray and surface, which turns depth into distance.
  Image<float> facing;
  // The points of the surface whose depth can be trusted, in unit space.
  std::vector<glm::vec3> measured;
  // No stored view looks from this one's mirrored heading.
  bool lacks_twin = false;
};

// One per view. Outlines are exact as far out as voxels of this size need.
std::vector<Sight> ReadSights(std::span<const View> views, float voxel);

// The verdict of all views, in pixels: the largest clearance, except that a
// view which stands alone is overruled by up to kOutvoted.
inline constexpr float kOutvoted = 0.4f;
float Clearance(std::span<const Sight> sights, glm::vec3 point);

// Whether none of `views` looks from the heading that mirrors that of `view`.
bool LacksTwin(const View& view, std::span<const View> views);

// The same point on the unit's other side.
inline glm::vec3 Reflected(glm::vec3 point) {
  return {-point.x, point.y, point.z};
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_SIGHT_H_
