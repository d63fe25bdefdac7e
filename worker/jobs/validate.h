// Refuses values that no client of ours sends, before the engine indexes or
// allocates by them. Each returns InvalidArgument.

#ifndef EYEBAKE_WORKER_JOBS_VALIDATE_H_
#define EYEBAKE_WORKER_JOBS_VALIDATE_H_

#include <span>

#include "absl/status/status.h"
#include "common/unit_spec.h"
#include "worker/bake/calibration.h"
#include "worker/export/mesh.h"

namespace eyebake {

inline constexpr int kMaxPosesPerUnit = 100'000;

absl::Status Validate(const CameraHints& hints);
absl::Status Validate(const Calibration& calibration);
absl::Status Validate(const PoseSettings& settings);
absl::Status Validate(std::span<const TurretOffset> offsets);
absl::Status Validate(std::span<const Animation> animations, int poses);
absl::Status Validate(const UnitSpec& unit);
absl::Status Validate(const Mesh& mesh);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_JOBS_VALIDATE_H_
