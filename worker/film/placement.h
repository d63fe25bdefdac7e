// Where a prop stands in one picture.

#ifndef EYEBAKE_WORKER_FILM_PLACEMENT_H_
#define EYEBAKE_WORKER_FILM_PLACEMENT_H_

#include <glm/mat3x3.hpp>

#include "worker/film/lens.h"
#include "worker/film/prop.h"

namespace eyebake {

struct Placement {
  const Prop* prop = nullptr;
  glm::vec3 position{0};
  glm::mat3 rotation{1};
  float scale = 1;
  Color team{};
  // As FilmActor has it.
  float glow = 0;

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

// Heading, pitch and roll are as FilmActor has them.
glm::mat3 Rotation(Degrees heading, Degrees pitch = {}, Degrees roll = {});

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_PLACEMENT_H_
