// A brick hall with a gabled roof and a chimney.

#include "tests/support/art/paints.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Material kBrick{.color = {0.74F, 0.66F, 0.55F}};
constexpr Material kTile{.color = {0.42F, 0.5F, 0.6F}, .gloss = 0.2F};
constexpr Material kPane{.color = {0.16F, 0.3F, 0.42F}, .gloss = 0.5F};

// A row of windows under the eaves, and a gate in each gable.
Material Wall(glm::vec3 point, glm::vec3 normal) {
  const bool is_gable = glm::abs(normal.x) > 0.5F;
  if (is_gable && glm::abs(point.y) < 13 && point.z < 27)
    return Grille(kZ)(point, normal);
  if (!is_gable && point.z > 14 && point.z < 26 && OnLine(point.x, 22, 11))
    return kPane;
  return Banded(Plated(kBrick, {14, 14, 7}), kZ, 29, 33)(point, normal);
}

}  // namespace

Figure Depot() {
  return {
      Solid::Prism({{-30, 0}, {30, 0}, {30, 38}, {0, 58}, {-30, 38}}, 92)
          .Painted(Wall),
      Solid::Prism({{-34, 36}, {34, 36}, {0, 62}}, 88)
          .Painted(Plated(kTile, {11, 200, 6})),
      Solid::Box({9, 9, 30})
          .Painted(Plated(kBrick, {9, 9, 5}))
          .At({-22, 10, 56}),
  };
}

}  // namespace eyebake::art
