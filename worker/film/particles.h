// Fire, smoke, sparks and tracers, as soft sprites.

#ifndef EYEBAKE_WORKER_FILM_PARTICLES_H_
#define EYEBAKE_WORKER_FILM_PARTICLES_H_

#include <span>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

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
