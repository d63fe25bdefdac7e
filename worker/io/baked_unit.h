// A whole unit's results, as assembly and the game's files take them.

#ifndef EYEBAKE_WORKER_IO_BAKED_UNIT_H_
#define EYEBAKE_WORKER_IO_BAKED_UNIT_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/unit_spec.h"
#include "worker/io/results.h"

namespace eyebake {

struct BakedUnit {
  struct Pose : PoseFacts {
    // The share of the eye-level picture that no frame drew.
    float unseen = 0;
  };

  // One for each eye heading; none if the pose was not drawn. They are read
  // only when they are needed, since a unit's may not fit in memory.
  absl::StatusOr<std::vector<Frame>> ReadEyeFrames(
      size_t pose, const LayerFilter& wanted = nullptr) const;

  UnitSpec spec;
  Calibration calibration;
  CalibrationReport report;
  // One per spec.poses; absent where the pose failed.
  std::vector<std::optional<Pose>> poses;
  const JobIo* io = nullptr;
  std::string prefix;
};

// As UnitGround() has it.
float GroundOf(const BakedUnit& unit);

// InvalidArgument unless they are of a unit with so many poses.
absl::Status CheckAnimations(std::span<const Animation> animations, int poses);

// From the inputs of an assemble job, each with `prefix` before its name. If
// the poses were to be `drawn`, one without frames has failed.
absl::StatusOr<BakedUnit> ReadUnit(const JobIo& io, const std::string& prefix,
                                   UnitSpec spec, bool drawn);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_BAKED_UNIT_H_
