// What a battle leaves on the ground: rings, stains, scorches and firelight.

#ifndef EYEBAKE_WORKER_FILM_DECALS_H_
#define EYEBAKE_WORKER_FILM_DECALS_H_

#include <span>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

struct Decal {
  // They are laid down in this order.
  enum class Shape { kStain, kRing, kLight };

  Shape shape;
  glm::vec2 center;
  float radius;
  Color color;
  float strength;
};

class DecalLayer {
 public:
  DecalLayer(const Lens& lens, std::span<const FilmEffect> effects);

  // Marks the ground's colours along `row`.
  void Apply(const PlaneRow& row, std::span<Color> pixels) const;

 private:
  std::vector<Decal> decals_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_DECALS_H_
