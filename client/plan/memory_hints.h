// Foresees a job's peak memory, above an idle child's. The first two stages
// follow the sizes that the import found, and the others those that their
// inputs' jobs report. The server corrects all from what its workers measure.

#ifndef EYEBAKE_CLIENT_PLAN_MEMORY_HINTS_H_
#define EYEBAKE_CLIENT_PLAN_MEMORY_HINTS_H_

#include <cstdint>
#include <span>

#include "client/plan/packed_unit.h"
#include "common/film/scene.h"
#include "common/film/script.h"
#include "common/outputs.h"
#include "proto/forward.h"

namespace eyebake {

void HintCalibrate(std::span<const PoseSize> poses, v1::Node& node);
// After HintCalibrate, for a job that only copies its unit's own calibration if
// that is firm, and then needs little.
void HintSettled(v1::Node& node);
// A corpse is one picture without depth, of a unit whose other poses turn.
void HintReconstruct(const PoseSize& pose, const ShapeSettings& settings,
                     bool is_corpse, v1::Node& node);
void HintSurvey(v1::Node& node);
void HintCorrect(int64_t correction_bytes, v1::Node& node);
void HintDraw(const DrawSettings& settings, v1::Node& node);
void HintExport(std::string_view output, v1::Node& node);
void HintAssemble(const PackedUnit& unit, const Outputs& outputs,
                  v1::Node& node);
// Frames are enlarged to `enlargement` times their pixels.
void HintGameFile(int64_t original_bytes, int enlargement, v1::Node& node);
void HintShot(const FilmScript& script, const FilmScene& scene, v1::Node& node);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_MEMORY_HINTS_H_
