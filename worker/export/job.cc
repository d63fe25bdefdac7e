#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "common/outputs.h"
#include "common/stopwatch.h"
#include "common/wire/ports.h"
#include "worker/export/delight.h"
#include "worker/export/textured_mesh.h"
#include "worker/export/vdb/vdb.h"
#include "worker/export/vox.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

struct Export {
  absl::Status Publish(const JobIo::Writer& writer) const {
    return io.Stream("." + job.output, /*published=*/true, writer);
  }
  absl::Status CheckHasMesh(bool has_mesh) const {
    if (has_mesh || !facts.ground) return absl::OkStatus();
    return InvalidArgument(
        "the model is empty though the art is not; try a smaller `voxel`");
  }

  const ExportJob& job;
  JobIo& io;
  PaintedVolume model;
  PoseFacts facts;
};

absl::Status ExportVdb(const Export& pose) {
  ASSIGN_OR_RETURN(const float origin, ReadOrigin(pose.io));
  return pose.Publish([&](const ByteSink& sink) {
    return sink(EncodeVdb(pose.model, {origin, pose.job.size.metre()}));
  });
}

absl::Status ExportVox(const Export& pose) {
  return pose.Publish(std::bind_front(WriteVox, std::cref(pose.model)));
}

// Assembly writes the file. Its names and its size are the unit's, and neither
// should make a mesh again.
absl::Status ExportGameMesh(const Export& pose) {
  const GameMesh mesh = BuildGameMesh(pose.model, pose.job.settings);
  RETURN_IF_ERROR(pose.CheckHasMesh(!mesh.levels.empty()));
  return WriteMesh(mesh, pose.io);
}

absl::Status ExportFigure(const Export& pose) {
  const Mesh mesh = BuildMesh(pose.model, pose.job.settings.max_triangles);
  RETURN_IF_ERROR(pose.CheckHasMesh(!mesh.indices.empty()));
  RETURN_IF_ERROR(WriteMesh(mesh, pose.io));
  Figure figure{.mount = pose.facts.mount};
  if (!mesh.vertices.empty())
    figure.low = figure.high = mesh.vertices[0].position;
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    figure.low = glm::min(figure.low, vertex.position);
    figure.high = glm::max(figure.high, vertex.position);
  }
  figure.ground = pose.facts.ground.value_or(figure.low.z);
  return pose.Publish(
      [&](const ByteSink& sink) { return sink(Encode(figure)); });
}

struct Exporter {
  std::string_view name;
  absl::Status (*write)(const Export& pose);
};

constexpr Exporter kExporters[] = {{"vdb", ExportVdb},
                                   {"glb", ExportGameMesh},
                                   {"vox", ExportVox},
                                   {"figure", ExportFigure}};

absl::StatusOr<PaintedVolume> ReadPaintedVolume(const JobIo& io,
                                                const PoseFacts& facts,
                                                bool lit) {
  ASSIGN_OR_RETURN(Model model,
                   ReadExportedModel(io, lit ? IsLightLayer : nullptr));
  if (model.volume.empty()) return PaintedVolume{std::move(model.volume)};
  if (lit) {
    ASSIGN_OR_RETURN(const Lamp lamp, ReadLamp(io));
    model = Delighted(std::move(model), lamp);
  }
  const StageTimer timer("colour");
  const auto blender = std::make_shared<const ViewBlender>(model);
  PaintedVolume painted{std::move(model.volume),
                        std::bind_front(&ViewBlender::PaintAt, blender)};
  const bool has_depth = facts.method == Method::kCarve && !facts.sculpted;
  if (lit)
    painted.paint = std::bind_front(&ViewBlender::AlbedoAt, blender, has_depth);
  return painted;
}

}  // namespace

absl::Status Run(const ExportJob& job, JobIo& io) {
  const Exporter* exporter =
      std::ranges::find(kExporters, job.output, &Exporter::name);
  if (exporter == std::end(kExporters))
    return InvalidArgument("the job's output is unknown");
  const bool lit =
      FindOutput(job.output)->lit && job.settings.material == Lighting::kLit;
  Export pose{job, io};
  ASSIGN_OR_RETURN(pose.facts, io.Get<PoseFacts>(port::kFacts));
  ASSIGN_OR_RETURN(pose.model, ReadPaintedVolume(io, pose.facts, lit));
  return exporter->write(pose);
}

}  // namespace eyebake
