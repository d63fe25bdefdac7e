#include <string>
#include <string_view>
#include <vector>

#include "common/wire/ports.h"
#include "worker/cameras/calibrate.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"

namespace eyebake {
namespace {

// Without a tilt if there is no such input.
absl::StatusOr<TiltReading> ReadTilt(const JobIo& io, std::string_view input) {
  if (!io.Has(input)) return TiltReading();
  ASSIGN_OR_RETURN(TiltReading reading, io.Get<TiltReading>(input));
  RETURN_IF_ERROR(CheckCamera({.tilt = reading.tilt}));
  reading.firm &= reading.tilt.has_value();
  return reading;
}

}  // namespace

absl::Status Run(const CalibrateJob& job, JobIo& io) {
  RETURN_IF_ERROR(CheckCamera(job.hints));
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
    ASSIGN_OR_RETURN(
        poses.emplace_back().frames,
        ReadFrames(io, port::OfPose(port::kArt, i), kMaxFrameSide));
  }
  OtherTilts others{.units = std::vector<TiltReading>(port::kMaxOtherTilts)};
  ASSIGN_OR_RETURN(others.hull, ReadTilt(io, port::kHullTilt));
  ASSIGN_OR_RETURN(others.turret, ReadTilt(io, port::kTurretTilt));
  for (size_t i = 0; i < others.units.size(); ++i) {
    ASSIGN_OR_RETURN(others.units[i],
                     ReadTilt(io, port::OfPose(port::kOtherTilt, i)));
  }
  const CalibrationResult result = Calibrate(poses, job.hints, others);
  io.ReportSize(port::size::kUnsettled, result.own.firm ? 0 : 1);
  RETURN_IF_ERROR(io.Write(port::kTilt, Encode(result.own)));
  RETURN_IF_ERROR(io.Write(port::kCalibration, Encode(result.values)));
  return io.Write(port::kCalibrationReport, Encode(result.report));
}

}  // namespace eyebake
