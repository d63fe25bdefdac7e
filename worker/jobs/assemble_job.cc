#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/export/assemble.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"
#include "worker/jobs/validate.h"

namespace eyebake {
namespace {

absl::StatusOr<std::vector<Mesh>> ReadMeshes(const JobIo& io,
                                             std::string_view name,
                                             size_t count) {
  std::vector<Mesh> meshes(count);
  for (size_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(meshes[i], ReadMesh(io, port::OfPose(name, i)));
  }
  return meshes;
}

}  // namespace

absl::Status RunAssembleJob(const v1::AssembleJob& job, JobIo& io) {
  UnitParts parts{.outputs = FromProto(job.outputs()),
                  .turret_animations = FromProtos(job.turret_animations())};
  RETURN_IF_ERROR(Validate(parts.turret_animations, job.turret_poses()));
  ASSIGN_OR_RETURN(parts.unit, ReadUnit(io, "", job.unit()));
  const size_t poses = parts.unit.poses.size();
  for (size_t i = 0; parts.outputs.report && i < poses; ++i) {
    ASSIGN_OR_RETURN(PoseArt art, ReadArt(io, port::OfPose(port::kArt, i)));
    // The report shows the colour alone.
    for (Frame& frame : art.frames) {
      frame = {frame.heading, frame.pivot, frame.source_frame,
               std::move(frame.color)};
    }
    parts.art.push_back(std::move(art));
  }
  if (parts.outputs.glb) {
    ASSIGN_OR_RETURN(parts.meshes, ReadMeshes(io, port::kMesh, poses));
    ASSIGN_OR_RETURN(parts.turret_meshes,
                     ReadMeshes(io, port::kTurretMesh, job.turret_poses()));
  }
  return AssembleUnit(parts, [&](const OutputFile& file) {
    return io.Publish(file.path, file.bytes);
  });
}

}  // namespace eyebake
