// What one job hands to the next. Calibration, CalibrationReport, TiltReading,
// PoseFacts and Scalar have codecs. Nothing that is read is trusted.

#ifndef EYEBAKE_WORKER_IO_RESULTS_H_
#define EYEBAKE_WORKER_IO_RESULTS_H_

#include <string_view>
#include <vector>

#include "common/wire/bundle.h"
#include "worker/io/job_io.h"
#include "worker/model/calibration.h"
#include "worker/model/mesh.h"
#include "worker/model/model.h"

namespace eyebake {

struct Scalar {
  float value = 0;
};

absl::Status CheckCamera(const CameraHints& hints);

absl::StatusOr<std::vector<Frame>> ReadFrames(
    const JobIo& io, std::string_view input, int max_side,
    const LayerFilter& wanted = nullptr);

absl::Status WriteModels(const PoseModels& pose, JobIo& io);
// With `exported_only`, it has the first model alone, and the channels that
// exports use.
absl::StatusOr<PoseModels> ReadModels(const JobIo& io, bool exported_only);

absl::Status WriteMesh(const Mesh& mesh, JobIo& io);
// Empty if there is no such input, as when its pose failed.
absl::StatusOr<Mesh> ReadMesh(const JobIo& io, std::string_view input);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_RESULTS_H_
