// A pose as a game engine wants it: what a .glb is written from.

#ifndef EYEBAKE_WORKER_MODEL_GAME_MESH_H_
#define EYEBAKE_WORKER_MODEL_GAME_MESH_H_

#include <algorithm>
#include <cstdint>
#include <glm/vec4.hpp>
#include <string>
#include <vector>

#include "worker/model/mesh.h"

namespace eyebake {

struct GameMesh {
  struct Vertex : Mesh::Vertex {
    // Toward the texture's right. With the normal, the bitangent is their cross
    // product times w, and points to the texture's top.
    glm::vec4 tangent{1, 0, 0, 1};
  };

  struct Level {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    // The triangles that have any of the player's colour.
    std::vector<uint32_t> team_indices;
  };

  // Levels of detail, from the finest. An empty pose has none.
  std::vector<Level> levels;
  // The art's light is not in its colours.
  bool lit = false;
  // PNG files, laid out alike. Any but the first may be empty.
  std::string color;
  std::string normal;
  std::string glow;
  std::string team;
  // `color`, with `team` as its alpha.
  std::string team_color;
};

// Whether it is safe to write.
inline bool IsSound(const GameMesh& mesh) {
  return std::ranges::all_of(mesh.levels, [&](const GameMesh::Level& level) {
    const auto fit = [&](const std::vector<uint32_t>& indices) {
      return indices.size() % 3 == 0 &&
             std::ranges::all_of(indices, [&](uint32_t index) {
               return index < level.vertices.size();
             });
    };
    return !mesh.color.empty() && !level.indices.empty() &&
           fit(level.indices) && fit(level.team_indices) &&
           (level.team_indices.empty() || !mesh.team_color.empty()) &&
           std::ranges::all_of(level.vertices, IsNear);
  });
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_GAME_MESH_H_
