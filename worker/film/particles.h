// Fire, smoke, sparks and tracers, as soft sprites.

#ifndef EYEBAKE_WORKER_FILM_PARTICLES_H_
#define EYEBAKE_WORKER_FILM_PARTICLES_H_

#include <span>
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

// None for the effects that lie on the ground.
void AddParticles(const FilmEffect& effect, std::vector<Particle>& particles);

class ParticleLayer {
 public:
  ParticleLayer(const Lens& lens, std::span<const FilmEffect> effects);

  // Draws row `y` over `pixels`, fading where their `nearness` hides it.
  void Apply(int y, std::span<const float> nearness,
             std::span<Color> pixels) const;

 private:
  // A particle in the picture; lengths are in pixels.
  struct Sprite {
    glm::vec2 head;
    glm::vec2 to_tail;
    float radius;
    PixelRange columns;
    PixelRange rows;
    float nearness;
    // Turns a difference in nearness into radii.
    float softness;
    Color color;
    float opacity;
    float puff;
  };

  static void DrawLight(const Sprite& sprite, float y,
                        std::span<const float> nearness,
                        std::span<Color> pixels);
  static void DrawPuff(const Sprite& sprite, float y,
                       std::span<const float> nearness,
                       std::span<Color> pixels);

  // The farthest first.
  std::vector<Sprite> sprites_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_PARTICLES_H_
