// The ground's shape and colours: the scene's map, or else a meadow of grass
// and bare earth.

#ifndef EYEBAKE_WORKER_FILM_LANDSCAPE_H_
#define EYEBAKE_WORKER_FILM_LANDSCAPE_H_

#include <optional>
#include <span>

#include "worker/film/atmosphere.h"
#include "worker/film/lens.h"
#include "worker/film/mip_map.h"

namespace eyebake {

class Landscape {
 public:
  // `map` and `heights` are those of the scene's ground. The map may be empty.
  Landscape(const FilmScene& scene, const Image<Rgba>& map,
            HeightField heights);

  const Atmosphere& air() const { return air_; }
  const HeightField& heights() const { return heights_; }
  // As FilmGround has them.
  float detail() const { return detail_; }
  float detail_scale() const { return detail_scale_; }

  // Its colours in the sun, before the units' shadows and the haze.
  void Paint(const PlaneRow& row, std::span<Color> pixels) const;

  struct Spot {
    // Before the sun's tint.
    Color color;
    // Above 0 where grass grows, and below where it is bare.
    float grass;
    bool water;
  };
  Spot SpotAt(glm::vec2 point) const;

  // From 0 in the shadow of a hill to 1.
  float SunlitAt(glm::vec2 point) const;

 private:
  // Where a row lies on the pictures that cover the area.
  struct Course {
    glm::vec2 At(int pixel) const {
      return start + static_cast<float>(pixel) * step;
    }

    glm::vec2 start;
    glm::vec2 step;
  };

  Course CourseOf(const PlaneRow& row) const;
  MipMap::Sampler SamplerOf(const MipMap& picture, const PlaneRow& row) const;
  void PaintMeadow(const PlaneRow& row, std::span<Color> pixels) const;
  void PaintMap(const PlaneRow& row, std::span<Color> pixels) const;
  void LightMeadow(const PlaneRow& row, std::span<Color> pixels) const;

  Atmosphere air_;
  Area area_;
  float detail_;
  float detail_scale_;
  // As LitMap gives it, with its mean and the reach of its frayed edges.
  std::optional<MipMap> map_;
  Color mean_{};
  glm::vec2 fray_{0};
  HeightField heights_;
  // None on level ground.
  std::optional<MipMap> light_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_LANDSCAPE_H_
