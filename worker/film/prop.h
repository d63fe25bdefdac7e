// A model made ready to draw, at any distance.

#ifndef EYEBAKE_WORKER_FILM_PROP_H_
#define EYEBAKE_WORKER_FILM_PROP_H_

#include <cstdint>
#include <vector>

#include "worker/export/mesh.h"
#include "worker/film/lanes.h"

namespace eyebake {

struct Prop {
  struct Level {
    // How far its surface may be from the model's.
    float coarseness = 0;
    std::vector<Mesh::Vertex> vertices;
    std::vector<uint32_t> indices;
    // One per vertex; if there are none, the texture is used.
    std::vector<Color> colors;
  };

  // The coarsest that is within `tolerance` of the model.
  const Level& LevelFor(float tolerance) const;

  // The finest first.
  std::vector<Level> levels;
  // Here and in the levels' colours, the fourth channel is the team mask.
  Image<Rgba> texture;
  bool has_team_mask = false;
  bool faces_camera = false;
  // The farthest vertex from the origin.
  float radius = 0;
};

// `mesh` must be sound, and have a triangle and a texture.
Prop MakeProp(const Mesh& mesh, bool faces_camera);

// These stand on the origin, and are about 1 in radius.
Prop MakeMarker();
Prop MakeStone();
Prop MakeTuft();

// Bilinear, and clamped to the texture's edge.
inline Color SampleTexture(const Image<Rgba>& texture, glm::vec2 uv) {
  const float x = Saturate(uv.x) * static_cast<float>(texture.width()) + 0.5f;
  const float y = Saturate(uv.y) * static_cast<float>(texture.height()) + 0.5f;
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const int left = std::max(column - 1, 0);
  const int right = std::min(column, texture.width() - 1);
  const auto blend = [&](int line) {
    return Mix(Unpack(texture(left, line)), Unpack(texture(right, line)),
               x - static_cast<float>(column));
  };
  return Mix(blend(std::max(row - 1, 0)),
             blend(std::min(row, texture.height() - 1)),
             y - static_cast<float>(row));
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_PROP_H_
