// What one job hands to the next, as blobs. The readers check what they read.

#ifndef EYEBAKE_WORKER_JOBS_RESULTS_H_
#define EYEBAKE_WORKER_JOBS_RESULTS_H_

#include <string>
#include <string_view>

#include "proto/forward.h"
#include "worker/export/baked_unit.h"
#include "worker/export/mesh.h"
#include "worker/jobs/job_io.h"

namespace eyebake {

std::string Encode(const Calibration& calibration);
std::string Encode(const CalibrationReport& report);
std::string Encode(const TiltReading& reading);
std::string Encode(const PoseFacts& facts);
std::string Encode(const Mesh& mesh);

absl::StatusOr<PoseArt> ReadArt(const JobIo& io, std::string_view input);
absl::StatusOr<Calibration> ReadCalibration(const JobIo& io,
                                            std::string_view input);
absl::StatusOr<CalibrationReport> ReadCalibrationReport(const JobIo& io,
                                                        std::string_view input);
// Without a tilt if there is no such input.
absl::StatusOr<TiltReading> ReadTilt(const JobIo& io, std::string_view input);
absl::StatusOr<PoseFacts> ReadFacts(const JobIo& io, std::string_view input);
// Empty if there is no such input, as when its pose failed.
absl::StatusOr<Mesh> ReadMesh(const JobIo& io, std::string_view input);

// From the inputs of an assemble job, each with `prefix` before its name.
absl::StatusOr<BakedUnit> ReadUnit(const JobIo& io, const std::string& prefix,
                                   const v1::UnitSpec& spec);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_JOBS_RESULTS_H_
