// What one view says of where the unit is, and where it is not.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_VIEW_FIELD_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_VIEW_FIELD_H_

#include <algorithm>
#include <span>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/model/view.h"

namespace eyebake {

// What the views know of depth.
enum class Depth { kNone, kGuessed, kExact };

// A point of the surface and its outward normal, in unit space.
struct Measurement {
  glm::vec3 point;
  glm::vec3 normal;
};

// The images are of one size, and the outline is well clear of their border.
struct ViewField {
  // `clear` where the view says nothing of depth.
  static constexpr float kNowhere = -1e4f;

  // How far outside the unit this view alone puts a point, in pixels. Negative
  // if it may be inside.
  float Clearance(glm::vec3 point) const;
  // The same, by its outline alone.
  float OutlineClearance(glm::vec3 point) const;

  Camera camera;
  glm::vec2 pivot{0};
  // Signed distance to the outline, in pixels; negative inside.
  Image<float> outline;
  // The w up to which each ray is surely empty. Empty without depth.
  Image<float> clear;
  // The cosine between ray and surface, which turns depth into distance.
  Image<float> facing;
  // The pixels whose depth can be trusted.
  std::vector<Measurement> measured;
  // No stored view looks from this one's mirrored heading.
  bool lacks_twin = false;
};

// Of some views' clearances. The second is the one that outvotes a stray view.
struct TwoLargest {
  void Add(float clearance) {
    second = std::max(second, std::min(first, clearance));
    first = std::max(first, clearance);
  }

  float first = ViewField::kNowhere;
  float second = first;
};

// The same views, with their colour alone.
std::vector<View> OutlinesOf(std::span<const View> views);

// One per view. Outlines are exact as far out as voxels of this size need.
std::vector<ViewField> BuildViewFields(std::span<const View> views,
                                       float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_VIEW_FIELD_H_
