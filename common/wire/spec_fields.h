// The members of a unit's description, for the codecs of all that holds one.

#ifndef EYEBAKE_COMMON_WIRE_SPEC_FIELDS_H_
#define EYEBAKE_COMMON_WIRE_SPEC_FIELDS_H_

#include <tuple>

#include "common/unit_spec.h"
#include "common/wire/mapping.h"

namespace eyebake {

auto Fields(Is<DepthCode> auto& v) { return std::tie(v.zero, v.per_pixel); }
auto Fields(Is<CameraHints> auto& v) {
  return std::tie(v.tilt, v.axis_offset, v.depth_code, v.pivot_stated, v.kind,
                  v.mirror);
}
auto Fields(Is<TurretOffset> auto& v) {
  return std::tie(v.heading, v.offset.x, v.offset.y);
}
auto Fields(Is<PoseSpec> auto& v) {
  return std::tie(v.source_frame, v.settings, v.turret_offsets);
}
auto Fields(Is<Animation> auto& v) {
  return std::tie(v.name, v.poses, v.ms, v.loop, v.next);
}
auto Fields(Is<GameFile> auto& v) {
  return std::tie(v.format, v.path, v.source, v.image_id, v.scale, v.art_scale,
                  v.position.x, v.position.y, v.anim);
}
auto Fields(Is<UnitSpec> auto& v) {
  return std::tie(v.name, v.camera, v.source_pivot.x, v.source_pivot.y,
                  v.art_scale, v.poses, v.animations, v.turret, v.game_files,
                  v.warnings, v.notes);
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_SPEC_FIELDS_H_
