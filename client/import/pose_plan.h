// Settles what is baked of a unit's art, and how, before any of it is decoded.

#ifndef EYEBAKE_CLIENT_IMPORT_POSE_PLAN_H_
#define EYEBAKE_CLIENT_IMPORT_POSE_PLAN_H_

#include <optional>
#include <string>
#include <vector>

#include "client/import/art/art.h"

namespace eyebake {

// How to make a PoseArt.
struct PosePlan {
  // Its index in the art.
  int pose = 0;
  // Per stored direction; absent where it is skipped.
  std::vector<std::optional<Degrees>> headings;
  std::optional<glm::vec2> pivot;
  // The western half is stored, and the engine wants the eastern.
  bool flip = false;
};

struct UnitPlan {
  // Without what only the pixels tell: the source pivot and the warnings.
  UnitSpec spec;
  // One per spec.poses.
  std::vector<PosePlan> poses;
  // The same: the path of its `model`, or an empty one.
  std::vector<std::string> models;
};

std::optional<UnitPlan> PlanUnit(const Art& art, ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_POSE_PLAN_H_
