// A model made ready to draw, at any distance.

#ifndef EYEBAKE_WORKER_FILM_PROP_H_
#define EYEBAKE_WORKER_FILM_PROP_H_

#include <cstdint>
#include <vector>

#include "worker/film/texture.h"
#include "worker/model/mesh.h"

namespace eyebake {

struct Prop {
  struct Level {
    // How far its surface may be from the model's.
    float coarseness = 0;
    std::vector<Mesh::Vertex> vertices;
    std::vector<uint32_t> indices;
    // One per vertex, as PropTexture gives them; without any, it is used.
    std::vector<Color> colors;
  };

  // The coarsest that is within `tolerance` of the model.
  const Level& LevelFor(float tolerance) const;

  // The finest first.
  std::vector<Level> levels;
  PropTexture texture;
  bool has_team_mask = false;
  bool faces_camera = false;
  // The farthest vertex from the origin.
  float radius = 0;
};

// `mesh` must be sound, and have a triangle and a texture.
Prop MakeProp(const Mesh& mesh, bool faces_camera);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_PROP_H_
