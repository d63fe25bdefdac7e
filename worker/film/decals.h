// What a battle leaves on the ground: rings, stains, scorches and firelight.

#ifndef EYEBAKE_WORKER_FILM_DECALS_H_
#define EYEBAKE_WORKER_FILM_DECALS_H_

#include <span>
#include <vector>

#include "common/film/height_field.h"
#include "worker/film/ground_runs.h"

namespace eyebake {

struct Decal {
  // They are laid down in this order.
  enum class Shape { kStain, kRing, kLight };

  Shape shape;
  glm::vec2 center;
  float radius;
  Color color;
  float strength;
  // Those that it may touch.
  PixelRange rows;
};

class DecalLayer {
 public:
  DecalLayer(const Lens& lens, const HeightField& ground,
             std::span<const FilmEffect> effects);

  // Marks the ground's colours in row `y`.
  void Apply(int y, std::span<const GroundRun> runs,
             std::span<Color> pixels) const;

 private:
  std::vector<Decal> decals_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_DECALS_H_
