#include "worker/film/scenery.h"

#include "worker/film/landscape.h"
#include "worker/film/noise.h"
#include "worker/film/stock_props.h"

namespace eyebake {
namespace {

// Lengths are in art pixels.
struct Scatter {
  uint32_t seed;
  // There may be one in each square of this side, up to `cells` squares away.
  float spacing;
  int cells;
  float smallest;
  float largest;
  bool in_grass;
};

constexpr Scatter kStones = {31, 170, 16, 2, 12, false};
constexpr Scatter kGrass = {32, 42, 30, 7, 16, true};

void Strew(const Lens& lens, const Scatter& scatter, const Prop& prop,
           std::vector<Placement>& placements) {
  const glm::ivec2 home(glm::floor(glm::vec2(lens.eye()) / scatter.spacing));
  const float range = scatter.spacing * static_cast<float>(scatter.cells);
  for (int y = home.y - scatter.cells; y <= home.y + scatter.cells; ++y) {
    for (int x = home.x - scatter.cells; x <= home.x + scatter.cells; ++x) {
      Dice dice(scatter.seed, x, y);
      const glm::vec3 shift = dice.InCube();
      const glm::vec3 place(
          scatter.spacing * (glm::vec2(x, y) + 0.5f + 0.5f * glm::vec2(shift)),
          0);
      const float scale =
          glm::mix(scatter.smallest, scatter.largest,
                   shift.z * shift.z * shift.z * shift.z) *
          Ease(range, 0.6f * range, glm::distance(place, lens.eye()));
      if (scale == 0 || !lens.Touches(place, 3 * scale) ||
          (GrassAt(place) > dice.Between(-0.06f, 0.1f)) != scatter.in_grass) {
        continue;
      }
      const glm::vec2 ahead = glm::normalize(
          glm::vec2{dice.Between(-1, 1), dice.Between(0.01f, 1)});
      placements.push_back(
          {.prop = &prop,
           .position = place,
           .rotation = {{ahead.y, -ahead.x, 0}, {ahead, 0}, {0, 0, 1}},
           .scale = scale});
    }
  }
}

}  // namespace

void ScatterStones(const Lens& lens, std::vector<Placement>& placements) {
  static const Prop stone = MakeStone();
  Strew(lens, kStones, stone, placements);
}

void ScatterGrass(const Lens& lens, std::vector<Placement>& placements) {
  static const Prop tuft = MakeTuft();
  Strew(lens, kGrass, tuft, placements);
}

}  // namespace eyebake
