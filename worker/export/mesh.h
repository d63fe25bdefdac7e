// A pose as a textured triangle mesh.

#ifndef EYEBAKE_WORKER_EXPORT_MESH_H_
#define EYEBAKE_WORKER_EXPORT_MESH_H_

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

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_MESH_H_
