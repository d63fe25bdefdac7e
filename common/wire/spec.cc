#include "common/wire/spec.h"

#include "proto/bake.pb.h"

namespace eyebake {

// The enums are converted by number.
static_assert(static_cast<int>(UnitKind::kTurret) == v1::UnitKind_MAX);
static_assert(static_cast<int>(Method::kRelief) == v1::Method_MAX);
static_assert(static_cast<int>(Underside::kKeep) == v1::Underside_MAX);
static_assert(static_cast<int>(GameFile::Format::kLights) ==
              v1::GameFile::Format_MAX);

v1::Animation ToProto(const Animation& animation) {
  v1::Animation message;
  message.set_name(animation.name);
  message.mutable_poses()->Add(animation.poses.begin(), animation.poses.end());
  message.mutable_ms()->Add(animation.ms.begin(), animation.ms.end());
  message.set_loop(animation.loop);
  message.set_next(animation.next);
  return message;
}

Animation FromProto(const v1::Animation& message) {
  return {.name = message.name(),
          .poses = {message.poses().begin(), message.poses().end()},
          .ms = {message.ms().begin(), message.ms().end()},
          .loop = message.loop(),
          .next = message.next()};
}

v1::DepthCode ToProto(const DepthCode& code) {
  v1::DepthCode message;
  message.set_zero(code.zero);
  message.set_per_pixel(code.per_pixel);
  return message;
}

DepthCode FromProto(const v1::DepthCode& message) {
  return {.zero = message.zero(), .per_pixel = message.per_pixel()};
}

v1::CameraHints ToProto(const CameraHints& hints) {
  v1::CameraHints message;
  if (hints.tilt) message.set_tilt(hints.tilt->value());
  if (hints.axis_offset) message.set_axis_offset(*hints.axis_offset);
  if (hints.depth_code) {
    *message.mutable_depth_code() = ToProto(*hints.depth_code);
  }
  message.set_pivot_stated(hints.pivot_stated);
  message.set_kind(static_cast<v1::UnitKind>(hints.kind));
  message.set_mirror(hints.mirror);
  return message;
}

CameraHints FromProto(const v1::CameraHints& message) {
  CameraHints hints{.pivot_stated = message.pivot_stated(),
                    .kind = static_cast<UnitKind>(message.kind()),
                    .mirror = message.mirror()};
  if (message.has_tilt()) hints.tilt = Degrees(message.tilt());
  if (message.has_axis_offset()) hints.axis_offset = message.axis_offset();
  if (message.has_depth_code()) {
    hints.depth_code = FromProto(message.depth_code());
  }
  return hints;
}

v1::GameFile ToProto(const GameFile& file) {
  v1::GameFile message;
  message.set_format(static_cast<v1::GameFile::Format>(file.format));
  message.set_path(file.path);
  message.set_source(file.source);
  message.set_image_id(file.image_id);
  message.set_scale(file.scale);
  message.set_art_scale(file.art_scale);
  message.set_position_x(file.position.x);
  message.set_position_y(file.position.y);
  message.set_anim(file.anim);
  return message;
}

GameFile FromProto(const v1::GameFile& message) {
  return {.format = static_cast<GameFile::Format>(message.format()),
          .path = message.path(),
          .source = message.source(),
          .image_id = message.image_id(),
          .scale = message.scale(),
          .art_scale = message.art_scale(),
          .position = {message.position_x(), message.position_y()},
          .anim = message.anim()};
}

v1::Outputs ToProto(const Outputs& outputs) {
  v1::Outputs message;
  message.set_eye(outputs.eye);
  message.set_vdb(outputs.vdb);
  message.set_glb(outputs.glb);
  message.set_vox(outputs.vox);
  message.set_atlas(outputs.atlas);
  message.set_anim(outputs.anim);
  message.set_report(outputs.report);
  return message;
}

Outputs FromProto(const v1::Outputs& message) {
  return {.eye = message.eye(),
          .vdb = message.vdb(),
          .glb = message.glb(),
          .vox = message.vox(),
          .atlas = message.atlas(),
          .anim = message.anim(),
          .report = message.report()};
}

v1::PoseSettings ToProto(const PoseSettings& settings) {
  v1::PoseSettings message;
  message.set_kind(static_cast<v1::UnitKind>(settings.kind));
  message.set_mirror(settings.mirror);
  if (settings.method) {
    message.set_method(static_cast<v1::Method>(*settings.method));
  }
  if (settings.underside) {
    message.set_underside(static_cast<v1::Underside>(*settings.underside));
  }
  message.set_eye_tilt(settings.eye_tilt.value());
  for (const Degrees heading : settings.eye_headings) {
    message.add_eye_headings(heading.value());
  }
  message.set_voxel(settings.voxel);
  message.set_max_triangles(settings.max_triangles);
  return message;
}

PoseSettings FromProto(const v1::PoseSettings& message) {
  PoseSettings settings{.kind = static_cast<UnitKind>(message.kind()),
                        .mirror = message.mirror(),
                        .eye_tilt = Degrees(message.eye_tilt()),
                        .voxel = message.voxel(),
                        .max_triangles = message.max_triangles()};
  if (message.has_method()) {
    settings.method = static_cast<Method>(message.method());
  }
  if (message.has_underside()) {
    settings.underside = static_cast<Underside>(message.underside());
  }
  for (const double heading : message.eye_headings()) {
    settings.eye_headings.emplace_back(heading);
  }
  return settings;
}

v1::TurretOffset ToProto(const TurretOffset& offset) {
  v1::TurretOffset message;
  message.set_heading(offset.heading.value());
  message.set_x(offset.offset.x);
  message.set_y(offset.offset.y);
  return message;
}

TurretOffset FromProto(const v1::TurretOffset& message) {
  return {Degrees(message.heading()), {message.x(), message.y()}};
}

v1::UnitSpec ToProto(const UnitSpec& unit) {
  v1::UnitSpec message;
  message.set_name(unit.name);
  *message.mutable_camera() = ToProto(unit.camera);
  message.set_source_pivot_x(unit.source_pivot.x);
  message.set_source_pivot_y(unit.source_pivot.y);
  message.set_art_scale(unit.art_scale);
  for (const PoseSpec& pose : unit.poses) {
    v1::PoseSpec& entry = *message.add_poses();
    entry.set_source_frame(pose.source_frame);
    *entry.mutable_settings() = ToProto(pose.settings);
    AddProtos(pose.turret_offsets, entry.mutable_turret_offsets());
  }
  AddProtos(unit.animations, message.mutable_animations());
  message.set_turret(unit.turret);
  AddProtos(unit.game_files, message.mutable_game_files());
  message.mutable_warnings()->Add(unit.warnings.begin(), unit.warnings.end());
  message.mutable_notes()->Add(unit.notes.begin(), unit.notes.end());
  return message;
}

UnitSpec FromProto(const v1::UnitSpec& message) {
  UnitSpec unit{
      .name = message.name(),
      .camera = FromProto(message.camera()),
      .source_pivot = {message.source_pivot_x(), message.source_pivot_y()},
      .art_scale = message.art_scale(),
      .animations = FromProtos(message.animations()),
      .turret = message.turret(),
      .game_files = FromProtos(message.game_files()),
      .warnings = {message.warnings().begin(), message.warnings().end()},
      .notes = {message.notes().begin(), message.notes().end()}};
  for (const v1::PoseSpec& pose : message.poses()) {
    unit.poses.push_back({.source_frame = pose.source_frame(),
                          .settings = FromProto(pose.settings()),
                          .turret_offsets = FromProtos(pose.turret_offsets())});
  }
  return unit;
}

}  // namespace eyebake
