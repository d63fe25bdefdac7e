#include "tests/support/studio/local_studio.h"

#include <algorithm>

#include "client/import/import.h"
#include "common/png.h"
#include "common/status.h"
#include "worker/cameras/calibrate.h"
#include "worker/export/textured_mesh.h"
#include "worker/model/mount.h"
#include "worker/reconstruct/reconstruct.h"

namespace eyebake {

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

  CastMember member{.spec = *spec};
  std::optional<float> turret_seat;
  for (size_t i = 0; i < poses.size(); ++i) {
    const PoseSpec& pose = spec->poses[i];
    ASSIGN_OR_RETURN(
        const PoseResult result,
        BakePose(std::move(poses[i]),
                 {pose.settings, calibration, seat, /*want_frames=*/false}));
    models_[name].poses.push_back(
        {BuildMesh(*result.model, pose.settings.max_triangles),
         result.baked.facts.method == Method::kRelief});
    if (i > 0) continue;
    member.ground = result.baked.facts.ground.value_or(0);
    for (const Mesh::Vertex& vertex : models_[name].poses[0].mesh.vertices) {
      member.low = glm::min(member.low, vertex.position);
      member.high = glm::max(member.high, vertex.position);
    }
    if (spec->turret.empty()) continue;
    member.turret_mount = FitMount(pose.turret_offsets, calibration.tilt);
    turret_seat = FindSeat(result.model->volume, *member.turret_mount);
  }
  cast.push_back(std::move(member));
  return Bake(roster, spec->turret, turret_seat, cast);
}

absl::Status LocalStudio::Render(std::span<const FilmScript> scripts,
                                 const PictureSink& on_picture) {
  for (const FilmScript& script : scripts) {
    RETURN_IF_ERROR(
        RenderFilm(script, ModelsOf(script), [&](const Image<Rgba>& picture) {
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
