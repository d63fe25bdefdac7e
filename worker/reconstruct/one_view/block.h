// The one primitive that buildings are made of.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_BLOCK_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_BLOCK_H_

#include <span>
#include <vector>

#include "common/geometry.h"

namespace eyebake {

// An upright frustum in grid space: a box, a gabled or hipped roof, a pyramid,
// or if it is round a drum, a cone or a dome.
struct Block {
  // Half its sides at that height.
  glm::vec2 SizeAt(float z) const;
  // Negative inside, and near the truth only near the surface.
  float Distance(glm::vec3 point) const;
  float Volume() const;
  // Points whose convex hull it is, or nearly.
  std::vector<glm::vec3> Corners() const;

  friend bool operator==(const Block&, const Block&) = default;

  glm::vec2 centre{0};
  // Half its sides at the bottom and at the top.
  glm::vec2 base{1};
  glm::vec2 top{1};
  float low = 0;
  float high = 1;
  // From 0 for straight sides to 1 for a quarter of an ellipse.
  float bulge = 0;
  bool round = false;
};

// Of their union.
float DistanceTo(std::span<const Block> blocks, glm::vec3 point);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_BLOCK_H_
