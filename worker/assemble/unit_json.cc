#include "worker/assemble/unit_json.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "common/json/animations.h"
#include "common/status.h"
#include "worker/model/mount.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// To four decimals, which hides the noise of a float. Adding zero turns -0 into
// 0.
double Tidy(double value) { return std::round(value * 1e4) / 1e4 + 0.0; }

Json ToJson(float value) { return Tidy(value); }
Json ToJson(Degrees angle) { return Tidy(angle.value()); }
Json ToJson(glm::ivec2 v) { return {v.x, v.y}; }
Json ToJson(glm::vec2 v) { return {Tidy(v.x), Tidy(v.y)}; }
Json ToJson(glm::vec3 v) { return {Tidy(v.x), Tidy(v.y), Tidy(v.z)}; }
Json ToJson(DepthCode code) {
  return {{"zero", Tidy(code.zero)}, {"per_pixel", Tidy(code.per_pixel)}};
}
Json ToJson(const Massing& massing) {
  return {{"wall_height", std::lround(massing.wall_height)},
          {"footprint", ToJson(glm::ivec2(glm::round(massing.footprint)))},
          {"roof", kRoofNames.at(static_cast<size_t>(massing.roof))}};
}
Json ToJson(const CalibrationReport::Sample& sample) {
  return {ToJson(sample.tilt), ToJson(sample.residual)};
}
template <typename T>
Json ToJson(const std::optional<T>& value) {
  return value ? ToJson(*value) : Json();
}
template <typename T>
Json ToJson(const std::vector<T>& values) {
  Json list = Json::array();
  for (const T& value : values) list.push_back(ToJson(value));
  return list;
}

// The mean of the poses that are shown. One that failed counts as 0.
float Quality(const BakedUnit& unit) {
  const std::set<int> shown = ShownPoses(unit.spec);
  float sum = 0;
  for (const int index : shown)
    sum += unit.poses[index] ? unit.poses[index]->quality : 0;
  return sum / static_cast<float>(shown.size());
}

// That of the largest pose, which is the finished building.
std::optional<Massing> MassingOf(const BakedUnit& unit) {
  std::optional<Massing> largest;
  for (const std::optional<BakedUnit::Pose>& pose : unit.poses) {
    if (pose && pose->massing &&
        (!largest || pose->massing->pixels > largest->pixels))
      largest = pose->massing;
  }
  return largest;
}

using Messages = std::vector<std::string>;

// The unit's `own`, then each of its poses' once, however many share it.
Json AllMessages(std::initializer_list<Messages> own, const BakedUnit& unit,
                 Messages PoseFacts::*of_pose) {
  Json all = Json::array();
  for (const Messages& list : own) {
    for (const std::string& text : list) all.push_back(text);
  }
  std::map<std::string, std::vector<size_t>> poses_by_text;
  for (size_t i = 0; i < unit.poses.size(); ++i) {
    if (!unit.poses[i]) continue;
    for (const std::string& text : *unit.poses[i].*of_pose) {
      poses_by_text[text].push_back(i);
    }
  }
  for (const auto& [text, poses] : poses_by_text) {
    all.push_back(poses.size() == 1
                      ? fmt::format("pose {}: {}", poses[0], text)
                      : fmt::format("pose {} and {} more: {}", poses[0],
                                    poses.size() - 1, text));
  }
  return all;
}

Json CalibrationJson(const Calibration& calibration,
                     const CalibrationReport& report) {
  Json shifts;
  for (const auto& [heading, turn, shift] : calibration.corrections) {
    if (shift == glm::vec2(0)) continue;
    shifts.push_back({{"heading", ToJson(heading)}, {"shift", ToJson(shift)}});
  }
  const float convergence = calibration.convergence;
  return {
      {"source", report.tilt_source},
      {"axis_offset", ToJson(calibration.axis_offset)},
      {"camera_distance",
       convergence == 0 ? Json() : ToJson(std::round(1 / convergence))},
      {"headings", report.headings.empty() ? Json() : ToJson(report.headings)},
      {"shifts", shifts},
      {"ground_axes",
       calibration.site ? ToJson(calibration.site->axes) : Json()},
      {"depth_code", ToJson(calibration.depth_code)},
      {"depth_gamma", ToJson(calibration.depth_gamma)},
      {"residual", ToJson(report.residual)},
      {"hull_tilt", ToJson(report.hull_tilt)},
      {"normals_tilt", ToJson(report.normals_tilt)},
      {"tilt_curve", ToJson(report.tilt_curve)}};
}

Json PoseJson(const PoseSpec& spec,
              const std::optional<BakedUnit::Pose>& pose) {
  if (!pose) return {{"status", "failed"}, {"source_frame", spec.source_frame}};
  const BakedUnit::Pose& facts = *pose;
  return {{"status", "done"},
          {"method", facts.sculpted ? "model"
                     : facts.massing
                         ? "building"
                         : kMethodNames.at(static_cast<size_t>(facts.method))},
          {"source_frame", spec.source_frame},
          {"directions", spec.settings.draw.eye_headings.size()},
          {"views", facts.views},
          {"agreement", ToJson(facts.agreement)},
          {"fit", ToJson(facts.fit)},
          {"quality", ToJson(facts.quality)},
          {"symmetry", ToJson(facts.symmetry)},
          {"unseen", ToJson(facts.sculpted ? 0 : facts.unseen)},
          {"ground", ToJson(facts.ground)},
          {"warnings", facts.warnings},
          {"notes", facts.notes}};
}

// Where a frame shows `mount`. A western frame of a mirrored unit is a flipped
// eastern one, and the mount flips with it.
glm::ivec2 MountOffset(glm::vec3 mount, const Camera& camera, bool mirror) {
  if (mirror && Wrapped(camera.heading) > Degrees(180)) mount.x = -mount.x;
  return glm::round(camera.FrameFromUnit(mount));
}

Json TurretJson(const BakedUnit& unit, const PoseSettings& settings) {
  const std::vector<glm::vec3> mounts = TurretMounts(unit);
  const auto offsets = [&](const DrawSettings& seen) {
    std::vector<std::vector<glm::ivec2>> table(mounts.size());
    for (size_t pose = 0; pose < mounts.size(); ++pose) {
      for (const Degrees heading : settings.draw.eye_headings) {
        table[pose].push_back(MountOffset(mounts[pose], seen.CameraAt(heading),
                                          settings.shape.mirror));
      }
    }
    return ToJson(table);
  };
  return {{"unit", unit.spec.turret},
          {"point", ToJson(mounts[0])},
          {"points", ToJson(mounts)},
          {"eye_offsets", offsets(settings.draw)},
          {"art_offsets", offsets({.eye_tilt = unit.calibration.tilt})}};
}

// What a row covers in any column, from the pivot; null if it is blank.
Json BoundsJson(const std::vector<Cutout>& row) {
  glm::ivec2 low(kMaxImageSide);
  glm::ivec2 high = -low;
  for (const Cutout& cutout : row) {
    if (cutout.covered.empty()) continue;
    low = glm::min(low, cutout.offset);
    high = glm::max(high, cutout.offset + cutout.size());
  }
  return low.x < high.x ? Json{low.x, low.y, high.x, high.y} : Json();
}

}  // namespace

Json LayoutJson(const FrameGrid& grid) {
  Json bounds = Json::array();
  for (const auto& row : grid.rows) bounds.push_back(BoundsJson(row));
  return {{"frame", ToJson(grid.cell)},
          {"pivot", ToJson(grid.cell / 2)},
          {"directions", grid.headings.size()},
          {"headings", ToJson(grid.headings)},
          {"bounds", std::move(bounds)}};
}

std::vector<glm::vec3> TurretMounts(const BakedUnit& unit) {
  if (unit.spec.turret.empty()) return {};
  std::vector<glm::vec3> mounts;
  mounts.reserve(unit.spec.poses.size());
  for (const PoseSpec& pose : unit.spec.poses) {
    mounts.push_back(FitMount(pose.turret_offsets, unit.calibration.tilt));
  }
  return mounts;
}

std::string UnitJson(const BakedUnit& unit, const UnitFiles& files) {
  const UnitSpec& spec = unit.spec;
  const Calibration& camera = unit.calibration;
  const CalibrationReport& report = unit.report;
  const PoseSettings& settings = spec.poses[0].settings;
  Json json = {
      {"name", spec.name},
      {"kind", KindName(spec.camera.kind)},
      {"mirror", spec.camera.mirror},
      {"tilt", ToJson(camera.tilt)},
      {"source_pivot", ToJson(spec.source_pivot + PivotShift(camera))},
      {"art_scale", ToJson(spec.art_scale)},
      {"pixels_per_metre", ToJson(settings.size.metre())},
      {"voxel", ToJson(settings.shape.voxel)},
      {"ground", ToJson(GroundOf(unit))},
      {"quality", ToJson(Quality(unit))},
      {"warnings", AllMessages({spec.warnings, report.warnings, files.warnings},
                               unit, &PoseFacts::warnings)},
      {"notes",
       AllMessages({spec.notes, report.notes}, unit, &PoseFacts::notes)},
      {"calibration", CalibrationJson(camera, report)}};
  if (files.eye != nullptr) {
    Json& eye = json["eye"] = {{"tilt", ToJson(settings.draw.eye_tilt)},
                               {"scale", ToJson(settings.draw.eye_scale)}};
    eye.update(LayoutJson(*files.eye));
    eye["layers"] = files.eye_layers;
    eye["depth"] = ToJson(DepthCode{kDepthZero, kEyeDepthPerPixel});
  }
  if (const auto massing = MassingOf(unit)) json["building"] = ToJson(*massing);
  json.update(files.members);
  json["animations"] = AnimationsJson(spec.animations);
  for (size_t i = 0; i < spec.poses.size(); ++i) {
    json["poses"].push_back(PoseJson(spec.poses[i], unit.poses[i]));
  }
  if (!spec.turret.empty()) json["turret"] = TurretJson(unit, settings);
  return JsonText(json, 2) + "\n";
}

}  // namespace eyebake
