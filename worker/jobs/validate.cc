#include "worker/jobs/validate.h"

#include <algorithm>
#include <cmath>

#include "common/names.h"
#include "common/sprite.h"
#include "common/status.h"
#include "worker/bake/views/depth_layer.h"

namespace eyebake {
namespace {

constexpr double kMaxPixels = 1 << 16;

// False for NaN.
bool Within(double value, double limit) { return std::abs(value) <= limit; }

template <typename Enum>
bool UpTo(Enum value, Enum last) {
  return value >= Enum() && value <= last;
}

bool IsArtScale(int scale) { return scale >= 0 && scale <= 4 && scale != 3; }

absl::Status Require(bool sound, std::string_view what) {
  if (sound) return absl::OkStatus();
  return InvalidArgument("the job's {} are out of range", what);
}

}  // namespace

absl::Status Validate(const CameraHints& hints) {
  const DepthCode code = hints.depth_code.value_or(DepthCode());
  return Require(Within(hints.tilt.value_or(Degrees()).value(), 90) &&
                     Within(hints.axis_offset.value_or(0), kMaxPixels) &&
                     Within(code.zero, kMaxPixels) &&
                     Within(code.per_pixel, kMaxPixels) &&
                     code.per_pixel != 0 && UpTo(hints.kind, UnitKind::kTurret),
                 "camera values");
}

absl::Status Validate(const Calibration& calibration) {
  RETURN_IF_ERROR(Validate(CameraHints{
      calibration.tilt, calibration.axis_offset, calibration.depth_code}));
  return Require(calibration.depth_gamma >= 1 / kMostGamma &&
                     calibration.depth_gamma <= kMostGamma,
                 "camera values");
}

absl::Status Validate(const PoseSettings& settings) {
  return Require(
      UpTo(settings.kind, UnitKind::kTurret) &&
          UpTo(settings.method.value_or(Method()), Method::kRelief) &&
          UpTo(settings.underside.value_or(Underside()), Underside::kKeep) &&
          Within(settings.eye_tilt.value(), 90) &&
          settings.eye_headings.size() <= kMaxDirections &&
          std::ranges::all_of(
              settings.eye_headings,
              [](Degrees h) { return Within(h.value(), 720); }) &&
          settings.voxel > 0 && Within(settings.voxel, kMaxPixels) &&
          settings.max_triangles > 0,
      "pose settings");
}

absl::Status Validate(std::span<const TurretOffset> offsets) {
  return Require(
      std::ranges::all_of(offsets,
                          [](const TurretOffset& entry) {
                            return Within(entry.heading.value(), 720) &&
                                   Within(entry.offset.x, kMaxPixels) &&
                                   Within(entry.offset.y, kMaxPixels);
                          }),
      "turret offsets");
}

absl::Status Validate(std::span<const Animation> animations, int poses) {
  const auto is_pose = [poses](int pose) { return pose >= 0 && pose < poses; };
  const auto is_sound = [&](const Animation& animation) {
    return animation.poses.size() == animation.ms.size() &&
           std::ranges::all_of(animation.poses, is_pose);
  };
  return Require(poses >= 0 && poses <= kMaxPosesPerUnit &&
                     std::ranges::all_of(animations, is_sound),
                 "poses or animations");
}

absl::Status Validate(const UnitSpec& unit) {
  RETURN_IF_ERROR(CheckPlainText("the unit's name", unit.name, 255));
  RETURN_IF_ERROR(Validate(unit.camera));
  RETURN_IF_ERROR(
      Validate(unit.animations, static_cast<int>(unit.poses.size())));
  for (const PoseSpec& pose : unit.poses) {
    RETURN_IF_ERROR(Validate(pose.settings));
    RETURN_IF_ERROR(Validate(pose.turret_offsets));
    RETURN_IF_ERROR(Require(
        pose.settings.eye_headings == unit.poses[0].settings.eye_headings,
        "eye headings"));
  }
  for (const GameFile& file : unit.game_files) {
    RETURN_IF_ERROR(Require(IsArtScale(file.scale) &&
                                IsArtScale(file.art_scale) &&
                                Within(file.position.x, kMaxPixels) &&
                                Within(file.position.y, kMaxPixels),
                            "game files"));
  }
  return absl::OkStatus();
}

absl::Status Validate(const Mesh& mesh) {
  const bool team_fits =
      mesh.team.empty() || (mesh.team.width() == mesh.texture.width() &&
                            mesh.team.height() == mesh.texture.height());
  return Require(mesh.indices.size() % 3 == 0 && team_fits &&
                     (mesh.indices.empty() || !mesh.texture.empty()) &&
                     std::ranges::all_of(mesh.indices,
                                         [&](uint32_t index) {
                                           return index < mesh.vertices.size();
                                         }),
                 "meshes");
}

}  // namespace eyebake
