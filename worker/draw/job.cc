#include "common/stopwatch.h"
#include "common/wire/ports.h"
#include "worker/draw/draw.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"

namespace eyebake {
namespace {

absl::StatusOr<Drawing> DrawStored(const DrawJob& job, const JobIo& io) {
  ASSIGN_OR_RETURN(const PoseModels pose, ReadModels(io));
  return Draw(pose, job.settings);
}

}  // namespace

absl::Status Run(const DrawJob& job, JobIo& io) {
  ASSIGN_OR_RETURN(const Drawing drawing, DrawStored(job, io));
  double pixels = 0;
  glm::vec2 reach(0);
  for (const Frame& frame : drawing.frames) {
    const glm::vec2 size(frame.color.width(), frame.color.height());
    pixels += size.x * size.y;
    reach = glm::max(reach, glm::max(frame.pivot, size - frame.pivot));
  }
  io.ReportSize(port::size::kFrames, pixels);
  io.ReportSize(port::size::kRow,
                4.0 * reach.x * reach.y * drawing.frames.size());
  RETURN_IF_ERROR(io.Write(port::kUnseen, Encode(Scalar{drawing.unseen})));
  const StageTimer timer("pack");
  return io.Write(port::kFrames, EncodeBundle(drawing.frames));
}

}  // namespace eyebake
