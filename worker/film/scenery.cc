#include "worker/film/scenery.h"

#include <algorithm>
#include <span>

#include "worker/film/noise.h"

namespace eyebake {
namespace {

// Builds a small model of flat faces.
class Facets {
 public:
  // Counter-clockwise, seen from outside.
  void Add(glm::vec3 a, glm::vec3 b, glm::vec3 c, Color color) {
    const glm::vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    for (const glm::vec3 corner : {a, b, c}) AddCorner(corner, normal, color);
  }

  void AddCorner(glm::vec3 position, glm::vec3 normal, Color color) {
    level_.indices.push_back(static_cast<uint32_t>(level_.vertices.size()));
    level_.vertices.push_back({position, normal});
    level_.colors.push_back(color);
    radius_ = std::max(radius_, glm::length(position));
  }

  // Joins two rings, which run counter-clockwise seen from above.
  void AddBand(std::span<const glm::vec3> lower,
               std::span<const glm::vec3> upper, Color color) {
    for (size_t i = 0; i < lower.size(); ++i) {
      const size_t next = (i + 1) % lower.size();
      if (lower[i] != lower[next]) Add(lower[i], lower[next], upper[i], color);
      if (upper[i] != upper[next])
        Add(lower[next], upper[next], upper[i], color);
    }
  }

  Prop Finish() && {
    return {.levels = {std::move(level_)},
            .has_team_mask = true,
            .radius = radius_};
  }

 private:
  Prop::Level level_;
  float radius_ = 0;
};

// Its first corner is ahead.
std::vector<glm::vec3> Ring(int corners, float radius, float z) {
  std::vector<glm::vec3> ring;
  for (int i = 0; i < corners; ++i) {
    const Degrees angle(360.0 * i / corners);
    ring.emplace_back(-radius * Sin(angle), radius * Cos(angle), z);
  }
  return ring;
}

// These stand on the origin, and are about 1 in radius. Their team's colour is
// the ground's.
Prop MakeStone() {
  constexpr int kCorners = 7;
  constexpr Color kStone = {175, 172, 178, 190};
  Dice dice(1);
  std::vector<glm::vec3> foot = Ring(kCorners, 1, -0.2f);
  std::vector<glm::vec3> shoulder = Ring(kCorners, 0.72f, 0.5f);
  for (glm::vec3& corner : foot) corner += 0.18f * dice.InCube();
  for (glm::vec3& corner : shoulder) corner += 0.18f * dice.InCube();
  Facets facets;
  facets.AddBand(foot, shoulder, kStone);
  facets.AddBand(shoulder, Ring(kCorners, 0, 0.75f), kStone);
  return std::move(facets).Finish();
}

Prop MakeTuft() {
  constexpr Color kRoot = {185, 195, 185, 255};
  constexpr Color kTip = {350, 330, 330, 255};
  constexpr glm::vec3 kUp = {0, 0, 1};
  Dice dice(2);
  Facets facets;
  for (const glm::vec3 out : Ring(9, 1, 0)) {
    const glm::vec3 root = dice.Between(0.05f, 0.4f) * out;
    const glm::vec3 lean = root + dice.Between(0.1f, 0.6f) * out;
    const glm::vec3 tip = lean + dice.Between(0.6f, 1.3f) * kUp;
    // A blade is seen from both sides, and lit like the ground.
    for (const float half_width : {-0.08f, 0.08f}) {
      const glm::vec3 side = half_width * glm::cross(out, kUp);
      facets.AddCorner(root - side, kUp, kRoot);
      facets.AddCorner(root + side, kUp, kRoot);
      facets.AddCorner(tip, kUp, kTip);
    }
  }
  return std::move(facets).Finish();
}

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
constexpr Scatter kTufts = {32, 42, 30, 7, 16, true};

void Strew(const Lens& lens, const Landscape& landscape, const Scatter& scatter,
           const Prop& prop, std::vector<Placement>& placements) {
  const float spacing = landscape.detail_scale() * scatter.spacing;
  const glm::ivec2 home(
      glm::clamp(glm::floor(glm::vec2(lens.eye()) / spacing), -1e9f, 1e9f));
  const float range = spacing * static_cast<float>(scatter.cells);
  for (int y = home.y - scatter.cells; y <= home.y + scatter.cells; ++y) {
    for (int x = home.x - scatter.cells; x <= home.x + scatter.cells; ++x) {
      Dice dice(scatter.seed, x, y);
      const glm::vec3 shift = dice.InCube();
      const glm::vec2 point =
          spacing * (glm::vec2(x, y) + 0.5f + 0.5f * glm::vec2(shift));
      const glm::vec3 place(point, landscape.heights().At(point));
      const float scale =
          landscape.detail() * landscape.detail_scale() *
          glm::mix(scatter.smallest, scatter.largest,
                   shift.z * shift.z * shift.z * shift.z) *
          Ease(range, 0.6f * range, glm::distance(place, lens.eye()));
      if (scale == 0 || !lens.Touches(place, 3 * scale)) continue;
      const Landscape::Spot spot = landscape.SpotAt(point);
      if (spot.water ||
          (spot.grass > dice.Between(-0.06f, 0.1f)) != scatter.in_grass) {
        continue;
      }
      const glm::vec2 ahead = glm::normalize(
          glm::vec2{dice.Between(-1, 1), dice.Between(0.01f, 1)});
      placements.push_back(
          {.prop = &prop,
           .position = place,
           .rotation = {{ahead.y, -ahead.x, 0}, {ahead, 0}, {0, 0, 1}},
           .scale = scale,
           .team = spot.color,
           .floor = place.z,
           .sunlit = landscape.SunlitAt(point)});
    }
  }
}

}  // namespace

// A gem in the team's colour, whose nose shows its heading.
Prop MakeMarker() {
  constexpr int kCorners = 6;
  std::vector<glm::vec3> waist = Ring(kCorners, 0.62f, 1.1f);
  std::vector<glm::vec3> collar = Ring(kCorners, 0.55f, 1.3f);
  waist[0].y = collar[0].y = 1;
  Facets facets;
  facets.AddBand(Ring(kCorners, 0, 0), waist, Color{190, 190, 190, 255});
  facets.AddBand(waist, collar, Color{235, 235, 235, 0});
  facets.AddBand(collar, Ring(kCorners, 0, 2), Color{220, 220, 220, 255});
  return std::move(facets).Finish();
}

void ScatterStones(const Lens& lens, const Landscape& landscape,
                   std::vector<Placement>& placements) {
  static const Prop stone = MakeStone();
  Strew(lens, landscape, kStones, stone, placements);
}

void ScatterGrass(const Lens& lens, const Landscape& landscape,
                  std::vector<Placement>& placements) {
  static const Prop tuft = MakeTuft();
  Strew(lens, landscape, kTufts, tuft, placements);
}

}  // namespace eyebake
