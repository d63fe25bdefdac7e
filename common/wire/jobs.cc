#include "common/wire/jobs.h"

#include <tuple>

#include "common/wire/spec_fields.h"
#include "proto/bake.pb.h"

namespace eyebake {

auto Fields(Is<CalibrateJob> auto& v) { return std::tie(v.hints); }
auto Fields(Is<ReconstructJob> auto& v) {
  return std::tie(v.settings, v.turret_offsets);
}
auto Fields(Is<DrawJob> auto& v) { return std::tie(v.settings); }
auto Fields(Is<ExportJob> auto& v) {
  return std::tie(v.output, v.settings, v.size);
}
auto Fields(Is<SurveyJob> auto& v) { return std::tie(v.kind, v.poses); }
auto Fields(Is<CorrectJob> auto& v) { return std::tie(v.shape, v.draw); }
auto Fields(Is<AssembleJob> auto& v) {
  return std::tie(v.unit, v.outputs, v.turret_poses, v.turret_animations);
}
auto Fields(Is<GameFileJob> auto& v) {
  return std::tie(v.file, v.units, v.images);
}
auto Fields(Is<ShotJob> auto& v) { return std::tie(v.poses); }
auto Fields(Is<Figure> auto& v) {
  return std::tie(v.ground, v.low, v.high, v.mount);
}

EYEBAKE_CODEC(UnitSpec)
EYEBAKE_CODEC(CalibrateJob)
EYEBAKE_CODEC(ReconstructJob)
EYEBAKE_CODEC(DrawJob)
EYEBAKE_CODEC(ExportJob)
EYEBAKE_CODEC(SurveyJob)
EYEBAKE_CODEC(CorrectJob)
EYEBAKE_CODEC(AssembleJob)
EYEBAKE_CODEC(GameFileJob)
EYEBAKE_CODEC(ShotJob)
EYEBAKE_CODEC(Figure)

}  // namespace eyebake
