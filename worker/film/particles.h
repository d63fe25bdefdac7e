// Draws fire, smoke, sparks and rounds, and the game's own sprites of them.

#ifndef EYEBAKE_WORKER_FILM_PARTICLES_H_
#define EYEBAKE_WORKER_FILM_PARTICLES_H_

#include <span>
#include <vector>

#include "worker/film/landscape.h"

namespace eyebake {

// A FilmSprite, ready to draw.
struct EffectPicture {
  EffectPicture(Image<Rgba> picture, bool glows);

  // With premultiplied alpha, which is 0 in one that glows.
  MipMap texels;
};

class ParticleLayer {
 public:
  // `pictures` must outlive it, and have each that the effects name.
  ParticleLayer(const Lens& lens, const Landscape& landscape,
                std::span<const EffectPicture> pictures,
                std::span<const FilmEffect> effects);

  // Draws row `y` over `pixels`, fading where their `nearness` hides it.
  void Apply(int y, std::span<const float> nearness,
             std::span<Color> pixels) const;

 private:
  // A particle in the picture; lengths are in pixels.
  struct Sprite {
    glm::vec2 head;
    // Of a picture: its x axis, in texels to a pixel.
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
    const MipMap* picture;
  };

  void AddPicture(const Lens& lens, const Atmosphere& air,
                  const FilmEffect& effect, const MipMap& picture);
  static void DrawPicture(const Sprite& sprite, float y,
                          std::span<const float> nearness,
                          std::span<Color> pixels);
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
