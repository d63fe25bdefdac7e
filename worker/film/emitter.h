// How each built-in effect looks as it ages.

#ifndef EYEBAKE_WORKER_FILM_EMITTER_H_
#define EYEBAKE_WORKER_FILM_EMITTER_H_

#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

// A ball, or a streak from `tail` to `head`, in the world.
struct Particle {
  glm::vec3 head{0};
  glm::vec3 tail{0};
  float radius = 0;
  Color color{};
  float opacity = 0;
  // A puff hides what is behind it, and has a ragged shape that this chooses.
  // At 0 it is a light, which only adds.
  float puff = 0;
};

// None for sprites, or for the effects that lie on the ground. `floor` is the
// height of the ground under it, and `tint` that of the light.
void AddParticles(const FilmEffect& effect, float floor, Color tint,
                  std::vector<Particle>& particles);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_EMITTER_H_
