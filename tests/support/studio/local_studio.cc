#include "tests/support/studio/local_studio.h"

#include <algorithm>

#include "client/import/import.h"
#include "common/png.h"
#include "common/status.h"
#include "worker/cameras/calibrate.h"
#include "worker/export/textured_mesh.h"
#include "worker/model/mount.h"
#include "worker/reconstruct/reconstruct.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

Mesh MeshOf(const Model& model, const MeshSettings& settings) {
  if (model.volume.empty()) return {};
  const ViewBlender blender(model);
  const auto paint = [&](glm::vec3 point, glm::vec3 normal) {
    return blender.PaintAt(point, normal);
  };
  return BuildMesh({model.volume, paint}, settings.max_triangles);
}

}  // namespace

absl::StatusOr<std::vector<CastMember>> LocalStudio::Cast(
    std::span<const std::string> types) {
  Problems problems;
  const Roster roster = LoadRoster(roster_, problems);
  if (!problems.empty()) return InvalidArgument("{}", problems[0].ToString());
  models_.clear();
  std::vector<CastMember> cast;
  for (const std::string& type : types) {
    RETURN_IF_ERROR(Bake(roster, type, std::nullopt, cast));
  }
  return cast;
}

absl::Status LocalStudio::Bake(const Roster& roster, const std::string& name,
                               std::optional<float> seat,
                               std::vector<CastMember>& cast) {
  const auto unit = std::ranges::find(roster.units, name, &RosterUnit::name);
  if (unit == roster.units.end() || models_.contains(name)) {
    return absl::OkStatus();
  }
  Problems problems;
  std::vector<PoseArt> poses;
  const std::optional<UnitSpec> spec = ImportUnit(
      *unit, [&](PoseArt art) { poses.push_back(std::move(art)); }, problems);
  if (!spec) return InvalidArgument("{}: its art cannot be read", name);
  const Calibration calibration = Calibrate(poses, spec->camera).values;

  CastMember member{.spec = *spec, .film = FoundFilmKeys(*unit)};
  std::optional<float> turret_seat;
  for (size_t i = 0; i < poses.size(); ++i) {
    const PoseSpec& pose = spec->poses[i];
    ASSIGN_OR_RETURN(const Reconstruction result,
                     Reconstruct(std::move(poses[i]),
                                 {pose.settings.shape, calibration, seat}));
    const Model& model = result.pose.models[0];
    models_[name].poses.push_back(
        {MeshOf(model, pose.settings.mesh),
         result.facts.method == Method::kRelief && !result.facts.massing});
    if (i > 0) continue;
    member.ground = result.facts.ground.value_or(0);
    for (const Mesh::Vertex& vertex : models_[name].poses[0].mesh.vertices) {
      member.low = glm::min(member.low, vertex.position);
      member.high = glm::max(member.high, vertex.position);
    }
    if (spec->turret.empty()) continue;
    member.turret_mount = FitMount(pose.turret_offsets, calibration.tilt);
    turret_seat = FindSeat(model.volume, *member.turret_mount);
  }
  cast.push_back(std::move(member));
  return Bake(roster, spec->turret, turret_seat, cast);
}

absl::Status LocalStudio::Render(const FilmScene& scene,
                                 std::span<const FilmScript> scripts,
                                 const PictureSink& on_picture) {
  for (const FilmScript& script : scripts) {
    RETURN_IF_ERROR(RenderFilm(script, scene, ModelsOf(script),
                               [&](const Image<Rgba>& picture) {
                                 return on_picture(EncodePng(picture));
                               }));
  }
  return absl::OkStatus();
}

std::vector<CastModels> LocalStudio::ModelsOf(const FilmScript& script) const {
  std::vector<CastModels> models;
  models.reserve(script.cast.size());
  for (const std::string& name : script.cast)
    models.push_back(models_.at(name));
  return models;
}

}  // namespace eyebake
