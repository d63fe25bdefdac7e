#include "train/turntable.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "worker/model/pixels.h"
#include "worker/reconstruct/stereo/estimate_depth.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr size_t kMostVoxels = 70'000;

void ChooseHeadings(Random& chance, Unit& unit) {
  struct Ring {
    int stored;
    double step;
    double first;
  };
  constexpr Ring kRings[] = {
      {8, 45, 0},     {8, 45, 0},    {8, 45, 0},     {8, 45, 0},   {5, 45, 0},
      {5, 45, 0},     {5, 45, 0},    {9, 22.5, 0},   {9, 22.5, 0}, {9, 22.5, 0},
      {17, 11.25, 0}, {16, 22.5, 0}, {32, 11.25, 0}, {6, 60, 30},  {4, 90, 45},
      {4, 90, 45},    {4, 90, 0}};
  const auto [stored, step, first] = kRings[chance.Below(std::size(kRings))];
  for (int i = 0; i < stored; ++i) unit.headings.emplace_back(first + step * i);
  unit.mirror = stored % 2 == 1;
}

// With cameras that are a little wrong, as fitted ones are.
std::vector<View> DrawViews(const Unit& unit, const Scene& scene,
                            Random& chance) {
  const float slip = chance.Happens(0.2F) ? 0.5F : 0;
  const Degrees tilt = unit.tilt + Degrees(chance.Between(-0.7F, 0.7F));
  std::vector<View> views;
  for (const Degrees heading : unit.headings) {
    Frame frame =
        Trimmed(scene.Draw({heading, unit.tilt}, unit.side, unit.style));
    frame.pivot += glm::vec2(chance.InCube(-slip, slip));
    if (ShowsSomething(frame))
      views.push_back({{heading, tilt}, std::move(frame)});
  }
  return views;
}

}  // namespace

Unit MakeTurntable(Soup soup, const std::string& kind, Random& chance) {
  Unit unit{std::move(soup)};
  // In pixels. A bulky model is kept small, or a few would take all the time.
  const auto [low, high] = unit.soup.Bounds();
  const glm::vec3 box = high - low;
  const float share = chance.Between(0, 1);
  const float bulk =
      kind == "humanoid" || kind == "creature" || kind == "aircraft" ? 0.3F
                                                                     : 0.8F;
  const float most = std::min(
      110.0F, std::cbrt(0.6F * kMostVoxels / (bulk * box.x * box.y * box.z)));
  const float size = glm::mix(std::min(26.0F, most), most, share * share);
  const glm::vec3 shift =
      chance.InCube(-1, 1) * glm::vec3(chance.Happens(0.2F) ? 2 : 0, 3, 8);
  float radius = 0;
  unit.soup.Move([&](glm::vec3 point) {
    radius = std::max(radius, glm::length(point * size + shift));
    return point * size + shift;
  });
  unit.side = 2 * static_cast<int>(radius + 3);
  unit.style = Style::Choose(chance);
  unit.tilt =
      Degrees(std::round(chance.Between(26, chance.Happens(0.85F) ? 48 : 62)));
  unit.floats = chance.Happens(kind == "aircraft" ? 0.75F : 0.03F);
  ChooseHeadings(chance, unit);
  return unit;
}

std::string SampleTurntable(const Unit& unit, Random& chance) {
  const Scene scene(unit.soup);
  std::vector<View> views = DrawViews(unit, scene, chance);
  if (views.size() < kFewestTurntableViews) return "";
  const Volume votes = EstimateDepth(views);
  const absl::StatusOr<Shape> shape = BuildShape(
      views, {.underside = unit.floats ? Underside::kRound : Underside::kCut,
              .depth_is_estimated = true});
  if (!shape.ok()) return "";
  return EncodeSample(
      GatherEvidence(views, {*shape, votes, unit.floats}, kMostVoxels), scene);
}

}  // namespace eyebake
