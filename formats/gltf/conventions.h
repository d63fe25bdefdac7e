// The axes and the names of eyebake's .glb files, which are written and also
// read back.

#ifndef EYEBAKE_FORMATS_GLTF_CONVENTIONS_H_
#define EYEBAKE_FORMATS_GLTF_CONVENTIONS_H_

#include <string_view>

#include "common/geometry.h"

namespace eyebake {

// glTF has +y up, and a model's front toward +z.
inline glm::vec3 ModelFromUnit(glm::vec3 v) { return {0 - v.x, v.z, v.y}; }
inline glm::vec3 UnitFromModel(glm::vec3 v) { return ModelFromUnit(v); }

namespace gltf_name {

inline constexpr char kUnlit[] = "KHR_materials_unlit";
// Of the material that takes the player's colour.
inline constexpr std::string_view kTeamSuffix = "_team";
// Unity's, before the level's number.
inline constexpr std::string_view kLevel = "_LOD";
// Unreal's, and Godot's.
inline constexpr std::string_view kCollisionPrefix = "UCX_";
inline constexpr std::string_view kCollisionSuffix = "-convcolonly";

}  // namespace gltf_name

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_GLTF_CONVENTIONS_H_
