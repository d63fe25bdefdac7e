#include "common/stopwatch.h"
#include "common/wire/bundle.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/bake/bake_pose.h"
#include "worker/bake/turret.h"
#include "worker/export/glb.h"
#include "worker/export/mesher.h"
#include "worker/export/vdb/vdb.h"
#include "worker/export/vox.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"
#include "worker/jobs/validate.h"

namespace eyebake {
namespace {

absl::StatusOr<PoseRequest> ReadRequest(const v1::PoseJob& job,
                                        const JobIo& io) {
  PoseRequest request{.settings = FromProto(job.settings()),
                      .want_frames = job.want_frames(),
                      .want_model = job.want_figure() || job.want_vdb() ||
                                    job.want_glb() || job.want_vox() ||
                                    !job.turret_offsets().empty()};
  RETURN_IF_ERROR(Validate(request.settings));
  ASSIGN_OR_RETURN(request.calibration,
                   ReadCalibration(io, port::kCalibration));
  if (io.Has(port::kSeat)) {
    ASSIGN_OR_RETURN(const auto seat, io.ReadMessage<v1::Seat>(port::kSeat));
    if (!(std::abs(seat.z()) <= kMaxFrameSide)) {
      return InvalidArgument("the turret's seat is out of range");
    }
    request.seat = seat.z();
  }
  return request;
}

// Takes the frames, so that their memory is free for the models.
absl::Status WriteFrames(std::vector<Frame>&& eye, JobIo& io) {
  const StageTimer timer("pack");
  const std::vector<Frame> frames = std::move(eye);
  return io.Write(port::kFrames, EncodeBundle(frames));
}

std::string EncodeFigure(const Mesh& mesh, const PoseFacts& facts,
                         std::optional<glm::vec3> mount) {
  glm::vec3 low =
      mesh.vertices.empty() ? glm::vec3(0) : mesh.vertices[0].position;
  glm::vec3 high = low;
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    low = glm::min(low, vertex.position);
    high = glm::max(high, vertex.position);
  }
  v1::Figure figure;
  figure.set_ground(facts.ground.value_or(low.z));
  for (int axis = 0; axis < 3; ++axis) {
    figure.add_low(low[axis]);
    figure.add_high(high[axis]);
    if (mount) figure.add_mount((*mount)[axis]);
  }
  return figure.SerializeAsString();
}

absl::Status WriteModels(const v1::PoseJob& job, const Model& model,
                         const PoseFacts& facts, std::optional<glm::vec3> mount,
                         JobIo& io) {
  if (mount) {
    v1::Seat seat;
    seat.set_z(FindSeat(model.volume, *mount));
    RETURN_IF_ERROR(io.Write(port::kSeat, seat.SerializeAsString()));
  }
  if (job.want_vdb()) RETURN_IF_ERROR(io.Publish(".vdb", EncodeVdb(model)));
  if (job.want_vox()) {
    ASSIGN_OR_RETURN(const std::string vox, EncodeVox(model));
    RETURN_IF_ERROR(io.Publish(".vox", vox));
  }
  if (!job.want_figure() && !job.want_glb()) return absl::OkStatus();

  const Mesh mesh = BuildMesh(model, job.settings().max_triangles());
  if (mesh.indices.empty() && facts.ground) {
    return InvalidArgument(
        "the model is empty though the art is not; try a smaller `voxel`");
  }
  if (job.want_glb()) {
    ASSIGN_OR_RETURN(const std::string glb, EncodeGlb(mesh));
    RETURN_IF_ERROR(io.Publish(".glb", glb));
  }
  if (job.want_figure()) {
    RETURN_IF_ERROR(
        io.Publish(port::kFigure, EncodeFigure(mesh, facts, mount)));
  }
  return io.Write(port::kMesh, Encode(mesh));
}

}  // namespace

absl::Status RunPoseJob(const v1::PoseJob& job, JobIo& io) {
  ASSIGN_OR_RETURN(const PoseRequest request, ReadRequest(job, io));
  const std::vector<TurretOffset> offsets = FromProtos(job.turret_offsets());
  RETURN_IF_ERROR(Validate(offsets));
  ASSIGN_OR_RETURN(PoseArt art, ReadArt(io, port::kArt));
  ASSIGN_OR_RETURN(PoseResult result, BakePose(std::move(art), request));

  RETURN_IF_ERROR(io.Write(port::kFacts, Encode(result.baked.facts)));
  if (request.want_frames) {
    RETURN_IF_ERROR(WriteFrames(std::move(result.baked.eye), io));
  }
  if (!result.model) return absl::OkStatus();
  std::optional<glm::vec3> mount;
  if (!offsets.empty()) mount = FitMount(offsets, request.calibration.tilt);
  return WriteModels(job, *result.model, result.baked.facts, mount, io);
}

}  // namespace eyebake
