#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "common/outputs.h"
#include "common/stopwatch.h"
#include "common/wire/ports.h"
#include "worker/export/glb.h"
#include "worker/export/textured_mesh.h"
#include "worker/export/vdb/vdb.h"
#include "worker/export/vox.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

// `mesh` is empty unless common/outputs.h says that the output is made of one.
struct Exported {
  PaintedVolume model;
  Mesh mesh;
  PoseFacts facts;
};

absl::Status WriteFigure(const Exported& pose, const ByteSink& sink) {
  const std::vector<Mesh::Vertex>& vertices = pose.mesh.vertices;
  Figure figure{.mount = pose.facts.mount};
  if (!vertices.empty()) figure.low = figure.high = vertices[0].position;
  for (const Mesh::Vertex& vertex : vertices) {
    figure.low = glm::min(figure.low, vertex.position);
    figure.high = glm::max(figure.high, vertex.position);
  }
  figure.ground = pose.facts.ground.value_or(figure.low.z);
  return sink(Encode(figure));
}

struct Exporter {
  std::string_view name;
  absl::Status (*write)(const Exported& pose, const ByteSink& sink);
};

constexpr Exporter kExporters[] = {
    {"vdb", [](auto& pose, auto& sink) { return sink(EncodeVdb(pose.model)); }},
    {"glb", [](auto& pose, auto& sink) { return WriteGlb(pose.mesh, sink); }},
    {"vox", [](auto& pose, auto& sink) { return WriteVox(pose.model, sink); }},
    {"figure", WriteFigure}};

absl::StatusOr<PaintedVolume> ReadPaintedVolume(const JobIo& io) {
  ASSIGN_OR_RETURN(PoseModels pose, ReadModels(io, /*exported_only=*/true));
  Model& model = pose.models[0];
  if (model.volume.empty()) return PaintedVolume{std::move(model.volume)};
  const StageTimer timer("colour");
  const auto blender = std::make_shared<const ViewBlender>(model);
  return PaintedVolume{std::move(model.volume),
                       std::bind_front(&ViewBlender::PaintAt, blender)};
}

}  // namespace

absl::Status Run(const ExportJob& job, JobIo& io) {
  const Exporter* exporter =
      std::ranges::find(kExporters, job.output, &Exporter::name);
  if (exporter == std::end(kExporters))
    return InvalidArgument("the job's output is unknown");
  Exported pose;
  ASSIGN_OR_RETURN(pose.model, ReadPaintedVolume(io));
  ASSIGN_OR_RETURN(pose.facts, io.Get<PoseFacts>(port::kFacts));
  if (FindOutput(job.output)->meshed) {
    pose.mesh = BuildMesh(pose.model, job.settings.max_triangles);
    if (pose.mesh.indices.empty() && pose.facts.ground) {
      return InvalidArgument(
          "the model is empty though the art is not; try a smaller `voxel`");
    }
    RETURN_IF_ERROR(WriteMesh(pose.mesh, io));
  }
  return io.Stream("." + job.output, /*published=*/true,
                   std::bind_front(exporter->write, std::cref(pose)));
}

}  // namespace eyebake
