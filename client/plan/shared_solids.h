// Finds the frames of a building that show one and the same solid.

#ifndef EYEBAKE_CLIENT_PLAN_SHARED_SOLIDS_H_
#define EYEBAKE_CLIENT_PLAN_SHARED_SOLIDS_H_

#include <span>
#include <vector>

#include "common/sprite.h"

namespace eyebake {

// A pose's outline, roughly: the stretch that each row covers, from the pivot.
struct RowSpans {
  // Empty unless the pose has one picture.
  explicit RowSpans(const PoseArt& art);

  int top = 0;
  std::vector<glm::ivec2> rows;
};

// For each pose, the one whose art gives it its solid, which may be itself. A
// blinking light or a turning fan leaves an outline nearly as it was, and a
// stage of construction or a ruin does not.
std::vector<int> ShareSolids(std::span<const RowSpans> poses);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_SHARED_SOLIDS_H_
