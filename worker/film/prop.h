// A model made ready to draw, at any distance, and its place in a picture.

#ifndef EYEBAKE_WORKER_FILM_PROP_H_
#define EYEBAKE_WORKER_FILM_PROP_H_

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <vector>

#include "worker/film/lens.h"
#include "worker/film/texture.h"
#include "worker/model/mesh.h"

namespace eyebake {

struct Prop {
  struct Level {
    // How far its surface may be from the model's.
    float coarseness = 0;
    std::vector<Mesh::Vertex> vertices;
    std::vector<uint32_t> indices;
    // One per vertex, as PropTexture gives them; if empty, the texture is used.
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

// Where a prop stands in one picture.
struct Placement {
  const Prop* prop = nullptr;
  glm::vec3 position{0};
  glm::mat3 rotation{1};
  float scale = 1;
  Color team{};
  // As FilmActor has it.
  float glow = 0;
  // The ground's height under it, and from 0 in a hill's shadow to 1.
  float floor = 0;
  float sunlit = 1;

  glm::vec3 WorldFromUnit(glm::vec3 point) const {
    return position + rotation * (scale * point);
  }
  float radius() const { return scale * prop->radius; }
  // The level whose faults span no more than so many pixels.
  const Prop::Level& LevelFor(const Lens& lens, float pixels) const {
    return prop->LevelFor(pixels * lens.Depth(position) /
                          (lens.focal() * scale));
  }
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_PROP_H_
