// Applies an artist's corrections to a pose: a mesh, painted cells, or both.

#include <utility>
#include <vector>

#include "common/wire/ports.h"
#include "common/wire/sculpt_blob.h"
#include "worker/correct/retouch.h"
#include "worker/correct/sculpted.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"

namespace eyebake {

absl::Status Run(const CorrectJob& job, JobIo& io) {
  if (!io.Has(port::kSculpt) && !io.Has(port::kPainted))
    return InvalidArgument("the job has no correction");
  Reconstruction result{.pose = {{Model()}, 0, job.shape.mirror}};
  ASSIGN_OR_RETURN(result.facts, io.GetOr(port::kFacts, PoseFacts()));
  if (io.Has(port::kModel)) {
    ASSIGN_OR_RETURN(result.pose, ReadModels(io));
  }
  if (io.Has(port::kSculpt)) {
    ASSIGN_OR_RETURN(const std::string bytes, io.Read(port::kSculpt));
    ASSIGN_OR_RETURN(Sculpt sculpt, DecodeSculpt(bytes));
    ASSIGN_OR_RETURN(const float origin, ReadOrigin(io));
    ASSIGN_OR_RETURN(const Lamp lamp, ReadLamp(io));
    ASSIGN_OR_RETURN(
        result, Sculpted(std::move(sculpt), {job.shape, origin, lamp}, result));
  }
  if (io.Has(port::kPainted)) {
    ASSIGN_OR_RETURN(const std::vector<Frame> cells,
                     ReadFrames(io, port::kPainted, kMaxFrameSide));
    RETURN_IF_ERROR(Retouch(cells, job.draw, result));
  }
  RETURN_IF_ERROR(io.Write(port::kFacts, Encode(result.facts)));
  return WriteModels(result.pose, io);
}

}  // namespace eyebake
