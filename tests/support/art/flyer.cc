// A twin-engined gunship.

#include "tests/support/art/paints.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Material kSkin{.color = {0.84F, 0.86F, 0.88F}, .gloss = 0.3F};
constexpr Material kSlate{.color = {0.36F, 0.43F, 0.54F}, .gloss = 0.3F};
constexpr Material kExhaust{.color = {0.45F, 0.85F, 1}, .unlit = true};
constexpr Material kWarhead{.color = {0.9F, 0.28F, 0.16F}, .gloss = 0.3F};

Material Fuselage(glm::vec3 point, glm::vec3 normal) {
  if (point.y > 49) return kGunmetal;
  if (point.y > 40 && point.y < 46) return kTeam;
  return Plated(point.z < -2 ? kSlate : kSkin, {60, 17, 60})(point, normal);
}

// A flat plate: `outline` gives (y, distance from the root), the span along z.
Solid Fin(const std::vector<glm::vec2>& outline, float thickness,
          float band_start) {
  return Solid::Prism(outline, thickness)
      .Chamfered(1)
      .Painted(
          Banded(Plated(kSkin, {60, 19, 22}), kZ, band_start, band_start + 8));
}

void AddEngines(Figure& flyer) {
  const glm::vec3 centre(23, -14, 3);
  const auto add_ring = [&](float from, float to, float radius,
                            const Pattern& pattern) {
    AddPair(Solid::Rod(centre + kY * from, centre + kY * to, radius)
                .Painted(pattern),
            flyer);
  };
  add_ring(-20, 18, 8.5F, Banded(Plated(kSlate, {60, 60, 14}), kZ, 8, 13));
  add_ring(18, 22, 9.2F, Cored(kSoot, 7, kSteel));
  add_ring(-28, -20, 7, Cored(kExhaust, 5, kGunmetal));
  AddPair(
      Solid::Ellipsoid({3.5F, 7, 3.5F}).Painted(kSteel).At(centre + kY * 21.0F),
      flyer);
}

void AddWingWeapons(Figure& flyer) {
  AddPair(Solid::Rod({58, -32, -5}, {58, 0, -5}, 3).Painted(kSlate), flyer);
  AddPair(Solid::Ellipsoid({3, 9, 3}).Painted(kWarhead).At({58, 0, -5}), flyer);
  AddPair(Solid::Rod({9, 20, -5}, {9, 52, -5}, 1.6F).Painted(kGunmetal), flyer);
  AddPair(Solid::Ellipsoid({4, 15, 4}).Painted(kGunmetal).At({9.5F, 22, -5}),
          flyer);
}

}  // namespace

Figure Flyer() {
  Figure flyer = {
      Solid::Ellipsoid({13, 60, 11}).Painted(Fuselage).At({0, 2, 0}),
      Solid::Ellipsoid({7.5F, 19, 8})
          .Painted(Glazed({0.2F, 0.68F, 0.85F}, {40, 15}))
          .At({0, 24, 7.5F}),
      Solid::Prism({{-44, 2}, {12, 2}, {8, 15}, {-20, 14}}, 12)
          .Chamfered(2.5F)
          .Painted(Plated(kSlate, {60, 12, 60})),
  };
  AddPair(Fin({{-34, 0}, {20, 0}, {-12, 58}, {-30, 58}}, 4.5F, 40)
              .Turned(kY, Degrees(95)),
          flyer);
  AddPair(Fin({{-54, 0}, {-30, 0}, {-52, 30}, {-63, 30}}, 3, 17)
              .Turned(kY, Degrees(28))
              .At({4, 0, 2}),
          flyer);
  AddEngines(flyer);
  AddWingWeapons(flyer);
  return flyer;
}

}  // namespace eyebake::art
