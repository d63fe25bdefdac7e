#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/bake/calibrate.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"
#include "worker/jobs/validate.h"

namespace eyebake {

absl::Status RunCalibrateJob(const v1::CalibrateJob& job, JobIo& io) {
  const CameraHints hints = FromProto(job.hints());
  RETURN_IF_ERROR(Validate(hints));
  std::vector<PoseArt> poses;
  for (size_t i = 0; io.Has(port::OfPose(port::kArt, i)); ++i) {
    ASSIGN_OR_RETURN(PoseArt art, ReadArt(io, port::OfPose(port::kArt, i)));
    poses.push_back(std::move(art));
  }
  std::optional<Degrees> turret_tilt;
  if (io.Has(port::kTurretCalibration)) {
    ASSIGN_OR_RETURN(const Calibration turret,
                     ReadCalibration(io, port::kTurretCalibration));
    turret_tilt = turret.tilt;
  }
  const CalibrationResult result = Calibrate(poses, hints, turret_tilt);
  RETURN_IF_ERROR(io.Write(port::kCalibration, Encode(result.values)));
  return io.Write(port::kCalibrationReport, Encode(result.report));
}

}  // namespace eyebake
