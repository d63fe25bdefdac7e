// Draws training samples and test sheets. train/samples.py gives it an order on
// each line.

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/bytes.h"
#include "common/files.h"
#include "common/png.h"
#include "common/status.h"
#include "train/load_glb.h"
#include "train/scene.h"
#include "train/vary.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/prior/evidence.h"
#include "worker/reconstruct/stereo/estimate_depth.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr size_t kMostVoxels = 70'000;

// One line of the input.
struct Order {
  // "sample" or "sheets".
  std::string task;
  std::string out;
  // "-" for a vehicle of our own.
  std::string model;
  std::string kind;
  // Its length lies along x.
  bool sideways = false;
  uint32_t seed = 0;
};

// A unit, and how its game drew it.
struct Unit {
  Soup soup;
  Style style;
  Degrees tilt;
  std::vector<Degrees> headings;
  bool mirror = false;
  bool floats = false;
  // Of a cell that holds it from any side.
  int side = 0;
};

void ChooseHeadings(Chance& chance, Unit& unit) {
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

absl::StatusOr<Unit> MakeUnit(const Order& order, Chance& chance) {
  Unit unit;
  ASSIGN_OR_RETURN(unit.soup, order.model == "-"
                                  ? InventVehicle(chance)
                                  : LoadGlb(order.model, chance));
  if (order.sideways)
    unit.soup.Move([](glm::vec3 p) { return glm::vec3(-p.y, p.x, p.z); });
  Vary(order.kind, chance, unit.soup);

  // In pixels. A bulky model is kept small, or a few would take all the time.
  const auto [low, high] = unit.soup.Bounds();
  const glm::vec3 box = high - low;
  const float share = chance.Between(0, 1);
  const float bulk = order.kind == "humanoid" || order.kind == "creature" ||
                             order.kind == "aircraft"
                         ? 0.3F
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
  unit.floats = chance.Happens(order.kind == "aircraft" ? 0.75F : 0.03F);
  ChooseHeadings(chance, unit);
  return unit;
}

// With cameras that are a little wrong, as fitted ones are.
std::vector<View> DrawViews(const Unit& unit, const Scene& scene,
                            Chance& chance) {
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

void AppendFixed(float value, std::string& bytes) {
  AppendBytes<int8_t>(std::lround(glm::clamp(value * 50, -127.0F, 127.0F)),
                      bytes);
}

// A record for each voxel, as train/samples.py reads them. There are none if
// the hull is too large.
std::string EncodeSample(const Unit& unit, Chance& chance) {
  constexpr glm::ivec2 kLines[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  const Scene scene(unit.soup);
  std::vector<View> views = DrawViews(unit, scene, chance);
  if (views.size() < kFewestTurntableViews) return "";
  const Volume votes = EstimateDepth(views);
  const absl::StatusOr<Shape> shape = BuildShape(
      views, {.underside = unit.floats ? Underside::kRound : Underside::kCut,
              .depth_is_estimated = true});
  if (!shape.ok()) return "";
  const Evidence evidence =
      GatherEvidence(views, {*shape, votes, unit.floats}, kMostVoxels);

  std::map<std::array<int, 3>, float> coverages;
  std::string bytes;
  for (int i = 0; i < std::ssize(evidence.voxels); ++i) {
    const glm::ivec3 voxel = evidence.voxels[i];
    const glm::vec3 centre = glm::vec3(voxel) + 0.5F;
    AppendBytes<glm::vec<3, int8_t>>(voxel, bytes);
    for (const float feature : evidence.features.row(i))
      AppendFixed(feature, bytes);
    AppendFixed(scene.Distance(centre), bytes);
    for (int k = 0; k < std::ssize(kLines); ++k) {
      const auto [known, is_new] = coverages.try_emplace(
          {k, voxel.x * kLines[k].y - voxel.y * kLines[k].x, voxel.z});
      if (is_new)
        known->second =
            scene.Coverage(centre, glm::normalize(glm::vec3(kLines[k], 0)));
      AppendFixed(known->second, bytes);
    }
  }
  return bytes;
}

// The art, and the true pictures from eye level. Prints what a roster needs.
absl::Status WriteSheets(const Unit& unit, const std::string& out) {
  constexpr int kZoom = 4;
  constexpr int kEyeDirections = 12;
  const Scene scene(unit.soup);
  Image<Rgba> art(unit.side * static_cast<int>(unit.headings.size()),
                  unit.side);
  for (int i = 0; i < std::ssize(unit.headings); ++i)
    art.Paste(
        scene.Draw({unit.headings[i], unit.tilt}, unit.side, unit.style).color,
        i * unit.side, 0);

  Style smooth = unit.style;
  smooth.hard_edges = false;
  const int side = kZoom * unit.side;
  Image<Rgba> truth(side * kEyeDirections, side);
  for (int i = 0; i < kEyeDirections; ++i) {
    const bool is_flipped = unit.mirror && 2 * i > kEyeDirections;
    const Degrees heading(360.0 * i / kEyeDirections);
    const Frame frame = scene.Draw(
        {is_flipped ? -heading : heading, Degrees(5), kZoom}, side, smooth);
    truth.Paste((is_flipped ? Mirrored(frame) : frame).color, i * side, 0);
  }
  fmt::print("{} {} {} {} {:d}\n", unit.side, unit.tilt.value(),
             unit.headings.size(), unit.headings[0].value(), unit.floats);
  RETURN_IF_ERROR(WriteFile(out + ".png", EncodePng(art)));
  return WriteFile(out + ".truth.png", EncodePng(truth));
}

absl::Status Fill(const Order& order) {
  Chance chance(order.seed);
  ASSIGN_OR_RETURN(const Unit unit, MakeUnit(order, chance));
  return order.task == "sheets"
             ? WriteSheets(unit, order.out)
             : WriteFile(order.out, EncodeSample(unit, chance));
}

}  // namespace

}  // namespace eyebake

int main() {
  // The caller runs one of these on each core.
  const tbb::global_control threads(
      tbb::global_control::max_allowed_parallelism, 1);
  for (eyebake::Order order; std::cin >> order.task >> std::quoted(order.out) >>
                             std::quoted(order.model) >> order.kind >>
                             order.sideways >> order.seed;) {
    if (const absl::Status status = eyebake::Fill(order); !status.ok()) {
      std::cerr << status << '\n';
      return 1;
    }
  }
}
