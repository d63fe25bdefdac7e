// What one job hands to the next. Calibration, CalibrationReport, TiltReading,
// PoseFacts, Lamp and Scalar have codecs. Nothing that is read is trusted.

#ifndef EYEBAKE_WORKER_IO_RESULTS_H_
#define EYEBAKE_WORKER_IO_RESULTS_H_

#include <string_view>
#include <vector>

#include "common/wire/bundle.h"
#include "worker/io/job_io.h"
#include "worker/model/calibration.h"
#include "worker/model/game_mesh.h"
#include "worker/model/lamp.h"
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

// It reports their sizes too.
absl::Status WriteModels(const PoseModels& pose, JobIo& io);
absl::StatusOr<PoseModels> ReadModels(const JobIo& io);
// The first alone, with its colour, depth and team mask, and any `more` layers.
absl::StatusOr<Model> ReadExportedModel(const JobIo& io,
                                        const LayerFilter& more = nullptr);

// Without the input, the origin is 0 and the light is even.
absl::StatusOr<float> ReadOrigin(const JobIo& io);
absl::StatusOr<Lamp> ReadLamp(const JobIo& io);

absl::Status WriteMesh(const Mesh& mesh, JobIo& io);
absl::Status WriteMesh(const GameMesh& mesh, JobIo& io);
// Empty if there is no such input, as when its pose failed.
absl::StatusOr<Mesh> ReadMesh(const JobIo& io, std::string_view input);
absl::StatusOr<GameMesh> ReadGameMesh(const JobIo& io, std::string_view input);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_RESULTS_H_
