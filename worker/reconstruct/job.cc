#include <utility>
#include <vector>

#include "common/wire/ports.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"
#include "worker/model/mount.h"
#include "worker/reconstruct/reconstruct.h"

namespace eyebake {
namespace {

absl::StatusOr<ShapeRequest> ReadRequest(const ReconstructJob& job,
                                         const JobIo& io) {
  ShapeRequest request{job.settings};
  ASSIGN_OR_RETURN(request.calibration,
                   io.Get<Calibration>(port::kCalibration));
  if (io.Has(port::kSeat)) {
    ASSIGN_OR_RETURN(const Scalar seat, io.Get<Scalar>(port::kSeat));
    request.seat = glm::clamp<float>(seat.value, -kMaxFrameSide, kMaxFrameSide);
  }
  if (io.Has(port::kTurningFacts)) {
    ASSIGN_OR_RETURN(const PoseFacts facts,
                     io.Get<PoseFacts>(port::kTurningFacts));
    if (facts.ground)
      request.ground =
          glm::clamp<float>(*facts.ground, -kMaxFrameSide, kMaxFrameSide);
  }
  if (io.Has(port::kSharedArt)) {
    ASSIGN_OR_RETURN(std::vector<Frame> frames,
                     ReadFrames(io, port::kSharedArt, kMaxFrameSide));
    if (!frames.empty()) request.shared = std::move(frames[0]);
  }
  return request;
}

}  // namespace

absl::Status Run(const ReconstructJob& job, JobIo& io) {
  ASSIGN_OR_RETURN(const ShapeRequest request, ReadRequest(job, io));
  PoseArt art;
  ASSIGN_OR_RETURN(art.frames, ReadFrames(io, port::kArt, kMaxFrameSide));
  ASSIGN_OR_RETURN(Reconstruction result, Reconstruct(std::move(art), request));
  if (!job.turret_offsets.empty()) {
    const glm::vec3 mount =
        FitMount(job.turret_offsets, request.calibration.tilt);
    if (!(glm::length(mount) <= kMaxImageSide))
      return InvalidArgument("the turret's offsets are out of range");
    result.facts.mount = mount;
    RETURN_IF_ERROR(io.Write(
        port::kSeat,
        Encode(Scalar{FindSeat(result.pose.models[0].volume, mount)})));
  }
  RETURN_IF_ERROR(io.Write(port::kFacts, Encode(result.facts)));
  return WriteModels(result.pose, io);
}

}  // namespace eyebake
