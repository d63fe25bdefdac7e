// A battle tank. The hull is modelled standing on z = 0.

#include "tests/support/art/paints.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Material kHullArmor{.color = {0.74F, 0.66F, 0.45F}, .gloss = 0.12F};
constexpr Material kOlive{.color = {0.40F, 0.45F, 0.28F}, .gloss = 0.1F};
constexpr Material kSight{.color = {0.35F, 0.9F, 1}, .unlit = true};
constexpr float kTrackX = 29;
constexpr float kTrackWidth = 17;

Material WheelFace(glm::vec3 point, glm::vec3 /*normal*/) {
  const float radius = glm::length(glm::vec2(point));
  if (radius < 1.8F) return kSteel;
  if (radius < 3) return Shaded(kHullArmor, 0.5F);
  return radius < 5.2F ? kHullArmor : Shaded(kGunmetal, 0.7F);
}

void AddTracks(Figure& tank) {
  const std::vector<glm::vec2> path = {{-40, 1.2F}, {38, 1.2F}, {55, 11},
                                       {57, 17},    {53, 23},   {-53, 23},
                                       {-57, 17},   {-55, 10}};
  for (size_t i = 0; i < path.size(); ++i) {
    const glm::vec3 from(kTrackX, path[i]);
    const glm::vec3 to(kTrackX, path[(i + 1) % path.size()]);
    AddPair(Solid::Box({kTrackWidth, 2.4F, glm::distance(from, to) + 1})
                .Painted(Striped(Shaded(kSteel, 0.7F), kSoot, kZ, 4.5F))
                .Between(from, to),
            tank);
  }
  AddPair(Solid::Prism(path, kTrackWidth - 6).Painted(kSoot).At(kX * kTrackX),
          tank);
  const auto add_wheel = [&](float y, float z) {
    AddPair(Solid::Cylinder(6.8F, kTrackWidth - 1)
                .Painted(WheelFace)
                .Turned(kY, Degrees(90))
                .At({kTrackX, y, z}),
            tank);
  };
  for (const float y : {-36, -22, -8, 6, 20, 34}) add_wheel(y, 9);
  add_wheel(48.5F, 15.5F);
  add_wheel(-49, 15);
}

void AddBody(Figure& tank) {
  tank.push_back(
      Solid::Prism(
          {{-48, 7}, {42, 7}, {57, 19}, {24, 34}, {-50, 34}, {-55, 20}}, 46)
          .Chamfered(1.5F)
          .Painted(Banded(Plated(kHullArmor, {30, 26, 90}), kX, -4, 4)));
  // Track guards, with skirts.
  AddPair(Solid::Prism({{-57, 20}, {59, 20}, {56, 25}, {42, 29}, {-54, 29}}, 19)
              .Chamfered(1.5F)
              .Painted(Banded(Plated(kHullArmor, {40, 22, 90}), kY, 34, 42))
              .At({30, 0, 0}),
          tank);
  for (const float y : {-33, -11, 11, 33}) {
    AddPair(Solid::Box({3, 20.5F, 11})
                .Chamfered(1)
                .Painted(Banded(Plated(kOlive, {40, 40, 40}), kZ, 0.5F, 3.5F))
                .At({39.5F, y, 21}),
            tank);
  }
}

void AddFittings(Figure& tank) {
  AddPair(Solid::Box({14, 15, 2}).Painted(Grille(kY)).At({12.5F, -40, 34.3F}),
          tank);
  AddPair(Solid::Box({11, 24, 6})
              .Chamfered(1)
              .Painted(Plated(kOlive, {30, 12, 30}))
              .At({31, -4, 31}),
          tank);
  AddPair(Solid::Cylinder(5, 20)
              .Painted(Striped({.color = {0.62F, 0.24F, 0.16F}, .gloss = 0.3F},
                               {.color = {0.5F, 0.18F, 0.13F}}, kZ, 8))
              .Between({31, -50, 33}, {31, -30, 33}),
          tank);
  AddPair(Solid::Cylinder(3.6F, 10)
              .Painted(Cored(kSoot, 2.4F, kGunmetal))
              .Between({13, -52, 26}, {13, -60, 28}),
          tank);
  AddPair(Solid::Cylinder(3.4F, 6)
              .Painted(Cored(kLamp, 2.5F, kGunmetal))
              .Between({17, 43, 27.5F}, {17, 49, 27.5F}),
          tank);
  AddPair(Solid::Box({5, 2, 2.5F}).Painted(kRedLamp).At({31, -56, 25}), tank);
  AddPair(
      Solid::Box({11, 9, 4}).Chamfered(1).Painted(kOlive).At({12, 27, 32.5F}),
      tank);
  AddPair(Solid::Box({7, 1, 1.4F}).Painted(kSight).At({12, 31.4F, 32.8F}),
          tank);
  tank.push_back(
      Solid::Box({40, 5, 6}).Chamfered(1).Painted(Hazard()).At({0, 55, 17}));
}

void AddGun(Figure& turret) {
  const auto add_tube = [&](float from, float to, float radius,
                            const Pattern& pattern) {
    AddPair(
        Solid::Rod({5.5F, from, 11}, {5.5F, to, 11}, radius).Painted(pattern),
        turret);
  };
  turret.push_back(
      Solid::Box({24, 12, 12}).Chamfered(2).Painted(kGunmetal).At({0, 23, 11}));
  add_tube(26, 44, 3.9F, Banded(Plated(kHullArmor, {30, 30, 30}), kZ, 2, 6));
  add_tube(44, 68, 2.6F, Cored(kSoot, 0, Shaded(kSteel, 0.8F)));
  add_tube(66, 75, 3.7F, Cored(kSoot, 2.2F, kGunmetal));
}

}  // namespace

Figure Tank() {
  Figure tank;
  AddTracks(tank);
  AddBody(tank);
  AddFittings(tank);
  return Moved(tank, kZ * kTankGround);
}

Figure TankTurret() {
  Figure turret = {
      Solid::Cylinder(19, 4).Painted(kGunmetal).At({0, 0, 2}),
      Solid::Prism({{-26, 3}, {20, 3}, {27, 9}, {14, 20}, {-28, 20}, {-31, 9}},
                   50)
          .CutBothSides({1, 0, 0.4F}, {25, 0, 8})
          .CutBothSides({1, 0.7F, 0.3F}, {25, 6, 8})
          .Chamfered(1.2F)
          .Painted(Banded(Plated(kHullArmor, {22, 24, 90}), kY, -21, -14)),
      Solid::Box({32, 9, 10})
          .Chamfered(1)
          .Painted(Plated(kOlive, {11, 30, 30}))
          .At({0, -33, 13}),
      Solid::Cylinder(7.5F, 4)
          .Painted(Cored(kOlive, 6, kGunmetal))
          .At({0, -4, 21.5F}),
      Solid::Ellipsoid({5.5F, 5.5F, 2.5F}).Painted(kOlive).At({0, -4, 23.5F}),
  };
  AddPair(
      Solid::Box({6, 7, 5}).Chamfered(1).Painted(kGunmetal).At({12, 8, 21.5F}),
      turret);
  AddPair(Solid::Box({3.6F, 1, 2}).Painted(kSight).At({12, 11.4F, 22}), turret);
  for (const float y : {-8.0F, -3.5F, 1.0F}) {
    AddPair(Solid::Rod({22, y, 11}, {27, y + 2, 17}, 1.9F)
                .Painted(Cored(kSoot, 1.1F, kSteel)),
            turret);
  }
  AddPair(Solid::Rod({15, -24, 19}, {16, -28, 40}, 0.9F).Painted(kGunmetal),
          turret);
  AddGun(turret);
  return turret;
}

}  // namespace eyebake::art
