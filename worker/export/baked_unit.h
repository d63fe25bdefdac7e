// A whole unit's results, as the exporters take them.

#ifndef EYEBAKE_WORKER_EXPORT_BAKED_UNIT_H_
#define EYEBAKE_WORKER_EXPORT_BAKED_UNIT_H_

#include <optional>
#include <string>
#include <vector>

#include "common/unit_spec.h"
#include "worker/bake/baked_pose.h"
#include "worker/bake/calibration.h"

namespace eyebake {

struct BakedUnit {
  UnitSpec spec;
  CalibrationResult calibration;
  // One per spec.poses; absent where the pose failed. `eye` is empty if no
  // wanted output needs frames.
  std::vector<std::optional<BakedPose>> poses;
};

struct OutputFile {
  // With forward slashes, from the unit's folder.
  std::string path;
  std::string bytes;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_BAKED_UNIT_H_
