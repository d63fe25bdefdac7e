// A rooted, one-eyed creature that sways its feelers.

#include <cmath>

#include "tests/support/art/paints.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Material kHide{.color = {0.56F, 0.32F, 0.58F}, .gloss = 0.3F};
constexpr Material kFlesh{.color = {0.86F, 0.50F, 0.46F}, .gloss = 0.4F};
constexpr Material kBone{.color = {0.93F, 0.88F, 0.72F}, .gloss = 0.3F};
constexpr Material kGlow{.color = {0.72F, 1, 0.36F}, .unlit = true};

Material Spotted(glm::vec3 point, glm::vec3 normal) {
  const glm::vec3 cell = point / 11.0F;
  if (glm::length(cell - glm::round(cell)) < 0.3F) return kFlesh;
  return Shaded(kHide, 0.9F + 0.2F * normal.z);
}

Material Eye(glm::vec3 /*point*/, glm::vec3 normal) {
  const float ahead = glm::dot(normal, glm::normalize(glm::vec3(0, 1, 0.3F)));
  if (ahead > 0.84F && std::abs(normal.x) < 0.13F) return kSoot;
  if (ahead > 0.8F) return {.color = {1, 0.7F, 0.1F}, .gloss = 1};
  return ahead > 0.75F ? kSoot : kBone;
}

// A tapering chain of beads that leaves the axis toward `bearing`. `rise` is
// its slope at the root, and `curl` what each bead adds to that.
void AddFeeler(Degrees bearing, glm::vec3 point, Degrees rise, Degrees curl,
               Figure& creature) {
  constexpr int kBeads = 14;
  for (int i = 0; i < kBeads; ++i) {
    const float radius = 6.5F - 0.3F * static_cast<float>(i);
    const bool tip = i == kBeads - 1;
    creature.push_back(Solid::Ball(tip ? 4 : radius)
                           .Painted(tip          ? kGlow
                                    : i % 4 == 3 ? kTeam
                                                 : kHide)
                           .At(point)
                           .Turned(kZ, bearing));
    point += glm::vec3(0, Cos(rise), Sin(rise)) * radius * 0.95F;
    rise = rise + curl;
  }
}

void AddMouth(float height, Figure& creature) {
  creature.push_back(Solid::Ellipsoid({16, 8, 6})
                         .Painted(Material{.color = {0.3F, 0.05F, 0.1F}})
                         .At({0, 21, height}));
  for (const float x : {3.0F, 8.5F, 13.0F}) {
    AddPair(Solid::Ellipsoid({2, 2, 5}).Painted(kBone).At(
                {x, 29.5F - x * x / 36, height}),
            creature);
  }
}

}  // namespace

Figure Creature(double phase) {
  const Degrees cycle(360 * phase);
  const auto breath = static_cast<float>(1.5 * Sin(cycle));
  Figure creature = {
      Solid::Ellipsoid({36, 34, 15}).Cut(-kZ, {0, 0, 0}).Painted(Spotted),
      Solid::Ellipsoid({27, 26, 33 + breath}).Painted(Spotted).At({0, 0, 35}),
      Solid::Ball(12.5F).Painted(Eye).At({0, 16, 47 + breath}),
  };
  AddMouth(26, creature);
  for (const double bearing : {25, 70, 115, 160}) {
    AddPair(Solid::Ellipsoid({6, 22, 8})
                .Cut(-kZ, {0, 0, 0})
                .Painted(Striped(kFlesh, kHide, kY, 7))
                .At({0, 31, 0})
                .Turned(kZ, Degrees(bearing)),
            creature);
  }
  for (const float x : {5.0F, 15.0F}) {
    AddPair(Solid::Ellipsoid({3.2F, 3.2F, 14})
                .Painted(kBone)
                .Between({x, 0, 62 - x / 2 + breath},
                         {x * 1.6F, 0, 76 - x / 2 + breath}),
            creature);
  }
  for (const double bearing : {-130, -80, 80, 130}) {
    const double sway = Sin(cycle + Degrees(bearing));
    AddFeeler(Degrees(bearing), {0, 25, 20}, Degrees(15 + 8 * sway),
              Degrees(8 + 2 * sway), creature);
  }
  return creature;
}

}  // namespace eyebake::art
