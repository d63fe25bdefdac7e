// A mesh that an artist has made or mended, as the client reads it from a .glb.

#ifndef EYEBAKE_COMMON_SCULPT_H_
#define EYEBAKE_COMMON_SCULPT_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

inline constexpr size_t kMaxSculptTriangles = 1'000'000;
inline constexpr int kMaxSculptTextureSide = 8192;
inline constexpr int64_t kMaxSculptTexels = int64_t{1} << 27;

struct Sculpt {
  struct Corner {
    // Along unit space's axes and in its pixels, but from the models' origin.
    glm::vec3 position{0};
    // Of length 1, or 0 if the triangle is flat.
    glm::vec3 normal{0};
    glm::vec2 uv{0};
    // Linear. It multiplies the texture.
    glm::vec3 color{1};
  };

  // The triangles of one material.
  struct Part {
    // Three to a triangle, counter-clockwise seen from outside.
    std::vector<Corner> corners;
    // Indices into `textures`.
    std::optional<int> color_texture;
    std::optional<int> glow_texture;
    // Linear. It multiplies the glow's texture.
    glm::vec3 glow{0};
    // Its colours have no light in them.
    bool lit = true;
    // It lies on the other parts, and its alpha is their team mask.
    bool is_team_mask = false;
  };

  std::vector<Part> parts;
  std::vector<Image<Rgba>> textures;
};

// InvalidArgument unless it has a triangle, and is safe to voxelise and draw.
// The message speaks in metres, of which one is `metre` pixels.
absl::Status CheckSculpt(const Sculpt& sculpt, float metre);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_SCULPT_H_
