#include "train/one_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "worker/cameras/ground_lines.h"
#include "worker/reconstruct/one_view/evidence.h"
#include "worker/views/prepare.h"

namespace eyebake {
Unit MakeOneView(Soup soup, const std::string& kind, Random& chance) {
  Unit unit{std::move(soup)};
  const bool is_building = kind == "building" || kind == "turret";
  const bool is_corpse =
      (kind == "humanoid" || kind == "creature") && chance.Happens(0.75F);
  if (is_corpse) {
    // On its back or on its side, and slumped.
    const float slump = chance.Between(0.4F, 0.9F);
    unit.soup.Move([&](glm::vec3 p) {
      return kind == "humanoid" ? glm::vec3(p.x, -p.z, p.y * slump)
                                : glm::vec3(p.z, p.y, -p.x * slump);
    });
  }
  const auto [low, high] = unit.soup.Bounds();
  const glm::vec3 foot(glm::vec2(low + high) / 2.0F, low.z);
  const float size =
      is_building ? chance.Between(55, 150) : chance.Between(24, 80);
  const float hand = chance.Happens(0.5F) ? 1 : -1;
  float radius = 0;
  unit.soup.Move([&](glm::vec3 point) {
    point = (point - foot) * size * glm::vec3(hand, 1, 1);
    radius = std::max(radius, glm::length(point));
    return point;
  });
  unit.side = 2 * static_cast<int>(radius + 3);
  unit.style = Style::Choose(chance);
  unit.style.joints =
      is_building ? std::max(chance.Between(-0.5F, 0.5F), 0.0F) : 0;
  unit.tilt =
      Degrees(std::round(chance.Between(25, chance.Happens(0.85F) ? 47 : 60)));
  // Most games draw a building from its corner, and some from the front.
  const float choice = chance.Between(0, 1);
  const float axes = !is_building || choice < 0.45F ? chance.Between(0, 90)
                     : choice < 0.88F               ? 45
                                                    : 0;
  unit.headings = {Degrees(std::round(axes) + 90.0 * chance.Below(4))};
  return unit;
}

std::string SampleOneView(const Unit& unit, bool is_building, Random& chance) {
  const Scene scene(unit.soup);
  const Camera camera(unit.headings[0], unit.tilt);
  View view{{camera.heading, unit.tilt + Degrees(chance.Between(-1, 1))},
            scene.Draw(camera, unit.side, unit.style)};
  if (chance.Happens(0.2F)) view.depth = scene.DrawDepth(camera, unit.side);
  if (!ShowsSomething(view.frame)) return "";

  // The axes and the middle are as often wrong as they are in use.
  const GroundLines lines =
      ReadGroundLines(Trimmed(view.frame).color, view.camera.tilt);
  Site site{.axes = lines.axes,
            .centre_is_sure = is_building && chance.Happens(0.6F)};
  if (!site.centre_is_sure)
    site.centre = FootprintCentre(view.frame, view.camera.tilt, lines);

  const SiteGrid grid(view, site);
  Soup on_grid = unit.soup;
  on_grid.Move([&](glm::vec3 point) { return grid.GridFromUnit(point); });
  return EncodeSample(GatherEvidence(view, site, grid, is_building),
                      Scene(on_grid));
}

}  // namespace eyebake
