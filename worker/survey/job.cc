// Finds what a unit's poses must share: its ground, and the art's lamp.

#include <vector>

#include "common/wire/ports.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"
#include "worker/model/ground.h"
#include "worker/survey/fit_lamp.h"

namespace eyebake {

absl::Status Run(const SurveyJob& job, JobIo& io) {
  if (job.poses < 1 || job.poses > kMaxPoses)
    return InvalidArgument("a unit has from 1 to {} poses", kMaxPoses);
  std::vector<PoseFacts> poses;
  for (int i = 0; i < job.poses; ++i) {
    ASSIGN_OR_RETURN(poses.emplace_back(),
                     io.GetOr(port::OfPose(port::kFacts, i), PoseFacts()));
  }
  const Scalar origin{HasOriginAtFeet(job.kind) ? UnitGround(poses) : 0};
  RETURN_IF_ERROR(io.Write(port::kOrigin, Encode(origin)));
  Model model;
  if (io.Has(port::kModel)) {
    ASSIGN_OR_RETURN(model, ReadExportedModel(io));
  }
  return io.Write(port::kLamp, Encode(FitLamp(model)));
}

}  // namespace eyebake
