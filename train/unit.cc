#include "train/unit.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

#include "common/bytes.h"
#include "common/files.h"
#include "common/png.h"
#include "common/status.h"
#include "train/architecture.h"
#include "train/load_glb.h"
#include "train/vary.h"

namespace eyebake {
namespace {

void AppendFixed(float value, std::string& bytes) {
  AppendBytes<int8_t>(std::lround(glm::clamp(value * 50, -127.0F, 127.0F)),
                      bytes);
}

}  // namespace

absl::StatusOr<Soup> MakeSoup(const Order& order, Random& chance) {
  Soup soup;
  if (order.model != "-") {
    ASSIGN_OR_RETURN(soup, LoadGlb(order.model, chance));
  } else {
    soup = order.kind == "building" ? InventBuilding(chance)
                                    : InventVehicle(chance);
  }
  if (order.sideways)
    soup.Move([](glm::vec3 p) { return glm::vec3(-p.y, p.x, p.z); });
  Vary(order.kind, chance, soup);
  return soup;
}

std::string EncodeSample(const Evidence& evidence, const Scene& scene) {
  constexpr glm::ivec2 kLines[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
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

absl::Status WriteSheets(const Unit& unit, const std::string& out) {
  constexpr int kZoom = 2;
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
    const Degrees heading =
        Degrees(360.0 * i / kEyeDirections) +
        (unit.headings.size() == 1 ? unit.headings[0] : Degrees());
    const Frame frame = scene.Draw(
        {is_flipped ? -heading : heading, Degrees(5), kZoom}, side, smooth);
    truth.Paste((is_flipped ? Mirrored(frame) : frame).color, i * side, 0);
  }
  fmt::print("{} {} {} {} {:d}\n", unit.side, unit.tilt.value(),
             unit.headings.size(), unit.headings[0].value(), unit.floats);
  RETURN_IF_ERROR(WriteFile(out + ".png", EncodePng(art)));
  return WriteFile(out + ".truth.png", EncodePng(truth));
}

}  // namespace eyebake
