#include "worker/game/game_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/status.h"
#include "formats/lit.h"
#include "formats/lo.h"
#include "worker/game/frame_sources.h"
#include "worker/game/rewrite_anim.h"
#include "worker/model/mount.h"

namespace eyebake {
namespace {

// One file of offsets serves every variant of every unit that uses it.
std::vector<std::string> WhomOffsetsFail(std::span<const BakedUnit> units) {
  std::vector<std::string> warnings;
  const UnitSpec& first = units.front().spec;
  for (const BakedUnit& unit : units) {
    const UnitSpec& spec = unit.spec;
    if (spec.poses[0].settings.draw.eye_tilt !=
        first.poses[0].settings.draw.eye_tilt) {
      warnings.push_back(fmt::format(
          "{} and {} share these offsets, which suit only {}; give both one "
          "`eye_tilt`",
          first.name, spec.name, first.name));
    }
    if (std::ranges::none_of(spec.game_files, [](const GameFile& file) {
          return file.format == GameFile::Format::kAnim && file.scale > 1;
        })) {
      warnings.push_back(fmt::format(
          "only the SD art of {} is rewritten, but these offsets move its "
          "turret in HD too; bake it from the HD art to rewrite all three",
          spec.name));
    }
  }
  return warnings;
}

// A frame that keeps its original art keeps its point too.
absl::StatusOr<RewrittenFile> RewriteTurretOffsets(
    std::string_view original, std::span<const BakedUnit> units) {
  constexpr float kReach = 126;
  ASSIGN_OR_RETURN(OverlayPoints points, ParseLo(original));
  FrameSources sources;
  for (const BakedUnit& unit : units) AddSources(unit, sources);
  for (const auto& [number, source] : sources) {
    if (number < 0 || number >= std::ssize(points)) continue;
    const BakedUnit& unit = *source.unit;
    const PoseSpec& pose = source.spec();
    const glm::vec3 mount =
        FitMount(pose.turret_offsets, unit.calibration.tilt);
    const glm::vec2 seen = Camera(source.heading, pose.settings.draw.eye_tilt)
                               .FrameFromUnit(mount);
    points[number].front() =
        glm::round(glm::clamp(seen / unit.spec.art_scale, -kReach, kReach));
  }
  return RewrittenFile{WriteLo(points), WhomOffsetsFail(units)};
}

}  // namespace

absl::StatusOr<RewrittenFile> RewriteGameFile(
    const GameFile& file, std::string_view original,
    std::span<const BakedUnit> units) {
  if (units.empty()) return InvalidArgument("{}: no unit uses it", file.path);
  absl::StatusOr<RewrittenFile> result =
      file.format == GameFile::Format::kAnim
          ? RewriteAnim(file, original, units)
          : RewriteTurretOffsets(original, units);
  if (!result.ok()) return Annotate(result.status(), file.path);
  return result;
}

absl::StatusOr<std::string> ShiftLights(
    std::string_view original, const std::map<int, FrameShifts>& images) {
  ASSIGN_OR_RETURN(Lights lights, ParseLit(original));
  for (const auto& [image, shifts] : images) {
    if (image < 0 || image >= std::ssize(lights)) continue;
    for (size_t i = 0; i < std::min(shifts.size(), lights[image].size()); ++i) {
      if (lights[image][i] != Light()) lights[image][i].at += shifts[i];
    }
  }
  return WriteLit(lights);
}

}  // namespace eyebake
