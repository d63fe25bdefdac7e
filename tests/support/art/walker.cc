// A two-legged walker whose knees bend backward. It is modelled standing on
// z = 0.

#include <algorithm>
#include <cmath>

#include "tests/support/art/paints.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Material kArmor{.color = {0.56F, 0.64F, 0.70F}, .gloss = 0.2F};
constexpr Material kTrim{.color = {0.90F, 0.52F, 0.14F}, .gloss = 0.2F};
constexpr float kHipHeight = 58;
constexpr float kBoneLength = 30;
constexpr float kHalfStride = 17;
constexpr float kStepHeight = 10;

Solid Joint(glm::vec3 centre, float radius, float width) {
  return Solid::Rod(centre - kX * width / 2.0F, centre + kX * width / 2.0F,
                    radius)
      .Painted(Cored(kSteel, radius / 2, kGunmetal));
}

// The right leg.
Figure Leg(Degrees cycle, float hip_height) {
  const glm::vec3 hip(17, -2, hip_height);
  const glm::vec3 ankle(hip.x, -kHalfStride * Cos(cycle),
                        8 + kStepHeight * std::max(Sin(cycle), 0.0));
  const glm::vec3 half = (ankle - hip) / 2.0F;
  const float bend =
      std::sqrt(kBoneLength * kBoneLength - glm::dot(half, half));
  const glm::vec3 knee =
      hip + half + glm::normalize(glm::cross(half, kX)) * bend;
  const glm::vec3 sole = ankle - kZ * 8.0F;

  Figure leg = {
      Joint(hip, 8, 14),
      Solid::Box({11, 15, kBoneLength - 4})
          .Chamfered(2.5F)
          .Painted(Banded(Plated(kArmor, {30, 30, 40}), kZ, 0, 6))
          .Between(hip, knee),
      Joint(knee, 6, 13),
      Solid::Rod(knee, ankle, 3).Painted(kSteel),
      Solid::Box({9, 10, kBoneLength - 12})
          .Chamfered(2)
          .Painted(kArmor)
          .Between(knee, glm::mix(knee, ankle, 0.9F)),
      Joint(ankle, 4.5F, 11),
      Solid::Prism({{-13, 0}, {9, 0}, {7, 6}, {-8, 6}}, 13)
          .Chamfered(1)
          .Painted(kGunmetal)
          .At(sole),
  };
  for (const double splay : {-17, 17}) {
    leg.push_back(Solid::Prism({{4, 0}, {20, 0}, {17, 4}, {4, 7}}, 6.5F)
                      .Chamfered(1)
                      .Painted(kTrim)
                      .Turned(kZ, Degrees(splay))
                      .At(sole));
  }
  return leg;
}

Material MissileRack(glm::vec3 point, glm::vec3 normal) {
  if (normal.y < 0.9F) return point.y > 1 && point.y < 7 ? kTeam : kArmor;
  const glm::vec2 tube =
      glm::abs(glm::vec2(point.x, point.z)) - glm::vec2(3.2F, 2.7F);
  return glm::length(tube) < 2 ? Material{.color = {1, 0.3F, 0.2F}} : kSoot;
}

void AddWeapons(Figure& torso) {
  AddPair(Joint({22, -2, 19}, 6, 12), torso);
  AddPair(Solid::Box({11, 27, 13})
              .Chamfered(2.5F)
              .Painted(Banded(Plated(kArmor, {30, 16, 30}), kY, -6, 0))
              .At({31, 2, 16}),
          torso);
  for (const float z : {13.2F, 18.8F}) {
    AddPair(Solid::Rod({31, 14, z}, {31, 38, z}, 1.9F).Painted(kSteel), torso);
    AddPair(Solid::Rod({31, 35, z}, {31, 42, z}, 2.7F)
                .Painted(Cored(kSoot, 1.5F, kGunmetal)),
            torso);
  }
  AddPair(Solid::Box({7, 4, 12}).Chamfered(1).Painted(kTrim).At({31, 21, 16}),
          torso);
  AddPair(Solid::Box({15, 23, 13})
              .Chamfered(1.5F)
              .Painted(MissileRack)
              .Turned(kX, Degrees(10))
              .At({17, -9, 39}),
          torso);
}

// Its origin is between the hips.
Figure Torso() {
  Figure torso = {
      Solid::Box({24, 19, 14}).Chamfered(3).Painted(kGunmetal).At({0, -2, 0}),
      Solid::Box({13, 4, 10}).Chamfered(1).Painted(Hazard()).At({0, 8, -1}),
      Solid::Cylinder(10, 6).Painted(kSteel).At({0, -2, 8}),
      Solid::Prism({{-16, 9},
                    {14, 9},
                    {29, 16},
                    {27, 22},
                    {4, 35},
                    {-18, 35},
                    {-21, 20}},
                   38)
          .CutBothSides({1, 0.45F, 0}, {19, 6, 0})
          .Chamfered(2)
          .Painted(Banded(Plated(kArmor, {18, 20, 26}), kZ, 15, 19)),
      Solid::Ellipsoid({10, 16, 9})
          .Painted(Glazed({1, 0.72F, 0.2F}, {9, 12}))
          .Turned(kX, Degrees(-25))
          .At({0, 13, 27}),
      Solid::Box({24, 9, 20}).Chamfered(2).Painted(Grille(kZ)).At({0, -23, 22}),
      Solid::Rod({0, -14, 34}, {0, -17, 56}, 0.9F).Painted(kSteel),
      Solid::Ball(1.8F).Painted(kRedLamp).At({0, -17, 56}),
  };
  AddPair(Solid::Rod({6, 22, 14}, {6, 28, 14}, 2.6F)
              .Painted(Cored(kLamp, 1.9F, kGunmetal)),
          torso);
  AddWeapons(torso);
  return torso;
}

}  // namespace

Figure Walker(double phase) {
  const Degrees cycle(360 * phase);
  const auto hip_height = static_cast<float>(kHipHeight - 1.5 * Cos(cycle * 2));
  Figure walker = Moved(Torso(), kZ * hip_height);
  for (const Solid& part : Leg(cycle, hip_height)) walker.push_back(part);
  for (const Solid& part : Leg(cycle + Degrees(180), hip_height)) {
    walker.push_back(part.Flipped());
  }
  return Moved(walker, kZ * kWalkerGround);
}

}  // namespace eyebake::art
