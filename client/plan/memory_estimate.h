// Predicts a job's peak memory, above an idle child's, from the size of its
// art. The server corrects these from what its workers measure.

#ifndef EYEBAKE_CLIENT_PLAN_MEMORY_ESTIMATE_H_
#define EYEBAKE_CLIENT_PLAN_MEMORY_ESTIMATE_H_

#include <cstdint>
#include <span>

#include "client/plan/packed_unit.h"
#include "common/film_script.h"
#include "common/outputs.h"

namespace eyebake {

// Which of its results a pose job makes.
struct PoseWants {
  bool frames = false;
  bool mesh = false;
  bool vdb = false;
  bool vox = false;
};

int64_t CalibrateBytes(std::span<const PoseSize> poses);
int64_t PoseBytes(const PoseSize& pose, const PoseSettings& settings,
                  PoseWants wants);
// `turret` may be null.
int64_t AssembleBytes(const PackedUnit& unit, const PackedUnit* turret,
                      const Outputs& outputs);
// What one unit's eye frames take when they are all unpacked.
int64_t EyeFrameBytes(const PackedUnit& unit);
int64_t GameFileBytes(int64_t original_bytes, int64_t eye_frame_bytes);
int64_t MeshBytes(const PoseSize& pose);
int64_t ShotBytes(const FilmScript& script, int64_t mesh_bytes);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_MEMORY_ESTIMATE_H_
