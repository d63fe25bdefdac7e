// A pose as a textured triangle mesh.

#ifndef EYEBAKE_WORKER_MODEL_MESH_H_
#define EYEBAKE_WORKER_MODEL_MESH_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

struct Mesh {
  struct Vertex {
    // In unit space.
    glm::vec3 position{0};
    glm::vec3 normal{0};
    // From the texture's top left, in [0, 1].
    glm::vec2 uv{0};
  };

  std::vector<Vertex> vertices;
  // Three to a triangle, counter-clockwise seen from outside.
  std::vector<uint32_t> indices;
  Image<Rgba> texture;
  // The team mask, laid out as `texture`; empty if the art has none.
  Image<uint8_t> team;
};

inline bool IsNear(const Mesh::Vertex& vertex) {
  return glm::length(vertex.position) <= 1e9F &&
         glm::length(vertex.normal) <= 2 && glm::length(vertex.uv) <= 2;
}

// Whether it is safe to draw.
inline bool IsSound(const Mesh& mesh) {
  if (mesh.indices.empty()) return true;
  const bool team_fits =
      mesh.team.empty() || (mesh.team.width() == mesh.texture.width() &&
                            mesh.team.height() == mesh.texture.height());
  return mesh.indices.size() % 3 == 0 && !mesh.texture.empty() && team_fits &&
         std::ranges::max(mesh.indices) < mesh.vertices.size() &&
         std::ranges::all_of(mesh.vertices, IsNear);
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_MESH_H_
