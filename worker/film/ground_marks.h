// What a battle leaves on the ground: shadows, rings, scorches and firelight.

#ifndef EYEBAKE_WORKER_FILM_GROUND_MARKS_H_
#define EYEBAKE_WORKER_FILM_GROUND_MARKS_H_

#include <span>
#include <vector>

#include "worker/film/solids.h"

namespace eyebake {

class GroundMarks {
 public:
  GroundMarks(int width, int height);

  // Replaces what it held. The `casters` throw the sun's shadows.
  void Draw(const Lens& lens, std::span<const Placement> casters,
            std::span<const FilmEffect> effects);

  // Marks the ground's colours in row `y`.
  void Apply(int y, const PlaneRow& row, std::span<Color> pixels);

 private:
  struct Decal {
    enum class Shape { kStain, kRing, kLight };

    Shape shape;
    glm::vec2 center;
    float radius;
    Color color;
    float strength;
  };

  static std::optional<Decal> DecalOf(const FilmEffect& effect);
  static void Stamp(const Decal& decal, const PlaneRow& row,
                    std::span<Color> pixels);
  void Cast(const Lens& lens, const Placement& caster);
  void Shade(int y, std::span<Color> pixels);

  // 1 in shadow. It is blurred over `blur_` pixels each way as it is read.
  Image<uint8_t> shadow_;
  int blur_;
  std::vector<Decal> decals_;
  std::vector<glm::vec3> places_;
  std::vector<uint8_t> column_sums_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_GROUND_MARKS_H_
