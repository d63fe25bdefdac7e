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
  // Only a hull's tilt outranks what a unit's own outlines have shown.
  const std::string own(port::kOwn);
  ASSIGN_OR_RETURN(const TiltReading known,
                   ReadTilt(io, own + std::string(port::kTilt)));
  if (known.firm && !io.Has(port::kHullTilt)) {
    for (const std::string_view output :
         {port::kTilt, port::kCalibration, port::kCalibrationReport}) {
      ASSIGN_OR_RETURN(const std::string bytes,
                       io.Read(own + std::string(output)));
      RETURN_IF_ERROR(io.Write(output, bytes));
    }
    return absl::OkStatus();
  }
  std::vector<PoseArt> poses;
  for (size_t i = 0; io.Has(port::OfPose(port::kArt, i)); ++i) {
    ASSIGN_OR_RETURN(PoseArt art, ReadArt(io, port::OfPose(port::kArt, i)));
    poses.push_back(std::move(art));
  }
  OtherTilts others{.units = std::vector<TiltReading>(port::kMaxOtherTilts)};
  ASSIGN_OR_RETURN(others.hull, ReadTilt(io, port::kHullTilt));
  ASSIGN_OR_RETURN(others.turret, ReadTilt(io, port::kTurretTilt));
  for (size_t i = 0; i < others.units.size(); ++i) {
    ASSIGN_OR_RETURN(others.units[i],
                     ReadTilt(io, port::OfPose(port::kOtherTilt, i)));
  }
  const CalibrationResult result = Calibrate(poses, hints, others);
  RETURN_IF_ERROR(io.Write(port::kTilt, Encode(result.own)));
  RETURN_IF_ERROR(io.Write(port::kCalibration, Encode(result.values)));
  return io.Write(port::kCalibrationReport, Encode(result.report));
}

}  // namespace eyebake
