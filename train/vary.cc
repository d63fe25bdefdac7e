#include "train/vary.h"

#include <algorithm>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <vector>

namespace eyebake {
namespace {

glm::mat3 Along(glm::vec3 direction, glm::vec3 half_size) {
  const glm::vec3 z = glm::normalize(direction);
  const glm::vec3 x = glm::normalize(glm::cross(
      z, std::abs(z.z) > 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1)));
  return {x * half_size.x, glm::cross(z, x) * half_size.y, z * half_size.z};
}

void Normalize(Soup& soup) {
  const auto [low, high] = soup.Bounds();
  const glm::vec3 centre = (low + high) / 2.0F;
  const float size = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  soup.Move([&](glm::vec3 point) { return (point - centre) / size; });
}

// Of some points taken by chance, the one that `merit` likes best.
glm::vec3 Likely(const Soup& soup, int tries, Random& chance, auto merit) {
  std::vector<glm::vec3> points;
  for (int i = 0; i < tries; ++i)
    points.push_back(
        soup.triangles[chance.Below(soup.triangles.size())].points[0]);
  return std::ranges::max(points, {}, merit);
}

// A sword, spear, gun or shield, in what may be a hand.
void Arm(Random& chance, Soup& soup) {
  const glm::vec3 hand = Likely(soup, 12, chance, [](glm::vec3 p) {
    return glm::length(glm::vec2(p)) - std::abs(p.z - 0.05F) / 2;
  });
  const glm::vec3 color = chance.InCube(0.4F, 0.8F);
  const glm::vec3 aim = chance.InCube(-1, 1) + glm::vec3(0, 0.4F, 0.5F);
  if (chance.Happens(0.25F)) {
    const glm::vec3 size{chance.Between(0.08F, 0.16F),
                         chance.Between(0.1F, 0.25F), 0.012F};
    return AddPrism(hand, Along({aim.x, aim.y, 0.1F}, size), 8, glm::vec2(0.9F),
                    color, soup);
  }
  const glm::vec3 size{chance.Between(0.007F, 0.018F),
                       chance.Between(0.008F, 0.035F),
                       chance.Between(0.15F, 0.5F)};
  const glm::mat3 axes = Along(aim, size);
  const glm::vec3 centre = hand + axes[2] * chance.Between(0.3F, 0.95F);
  AddPrism(centre, axes, 6, glm::vec2(chance.Between(0.5F, 1)), color, soup);
  if (chance.Happens(0.25F))
    AddPrism(centre + axes[2] * 0.9F, Along(aim, chance.InCube(0.01F, 0.08F)),
             4, glm::vec2(1), color * 0.6F, soup);
}

// A turret, a crate or an aerial.
void Equip(Random& chance, Soup& soup) {
  glm::vec3 at =
      Likely(soup, 15, chance, [](glm::vec3 p) { return p.z - std::abs(p.x); });
  const glm::vec3 color = chance.InCube(0.2F, 0.8F);
  if (chance.Happens(0.3F)) {
    const float length = chance.Between(0.06F, 0.25F);
    return AddPrism(at + glm::vec3(0, 0, length),
                    Along({0, 0, 1}, {0.009F, 0.009F, length}), 6, glm::vec2(1),
                    color, soup);
  }
  if (chance.Happens(0.7F)) at.x = 0;
  const glm::vec3 size = chance.InCube(0.04F, 0.14F);
  at.z += size.z / 2;
  AddPrism(at, Along({0, 0, 1}, size), chance.Happens(0.6F) ? 4 : 10,
           glm::vec2(chance.Between(0.6F, 1)), color, soup);
  if (chance.Happens(0.4F)) return;
  const float bore = chance.Between(0.008F, 0.03F);
  const glm::mat3 barrel = Along({0, 1, chance.Happens(0.7F) ? 0 : 0.5F},
                                 {bore, bore, chance.Between(0.1F, 0.3F)});
  AddPrism(at + barrel[2], barrel, 8, glm::vec2(1), color * 0.6F, soup);
}

}  // namespace

Soup InventVehicle(Random& chance) {
  Soup soup;
  const glm::vec3 color = chance.InCube(0.2F, 0.9F);
  const glm::vec3 hull{chance.Between(0.14F, 0.36F), 0.5F,
                       chance.Between(0.04F, 0.22F)};
  AddPrism({0, 0, 0}, Upright(hull), 4, glm::vec2(chance.Between(0.8F, 1.05F)),
           color, soup);
  for (size_t i = chance.Below(3); i > 0; --i) {
    const glm::vec3 size{hull.x * chance.Between(0.5F, 1),
                         chance.Between(0.1F, 0.35F),
                         chance.Between(0.04F, 0.14F)};
    AddPrism(
        {0, chance.Between(-1, 1) * (0.45F - size.y), hull.z + size.z * 0.9F},
        Upright(size), 4, glm::vec2(chance.Between(0.7F, 1)),
        color * chance.Between(0.6F, 1), soup);
  }
  const float radius = chance.Between(0.05F, 0.15F);
  const float width = chance.Between(0.03F, 0.08F);
  const glm::vec3 axle{hull.x + width * chance.Between(-0.8F, 1), 0,
                       -hull.z - radius * chance.Between(-0.3F, 0.4F)};
  const int wheels = 1 + static_cast<int>(chance.Below(3));
  for (const float side : {-1.0F, 1.0F}) {
    for (int i = 0; i < wheels; ++i) {
      // One long wheel is a track.
      const float y = wheels == 1 ? 0 : 0.64F * i / (wheels - 1) - 0.32F;
      const glm::mat3 axes(0, wheels == 1 ? 0.48F : radius, 0, 0, 0, radius,
                           width, 0, 0);
      AddPrism({axle.x * side, y, axle.z}, axes, wheels == 1 ? 4 : 12,
               glm::vec2(1), glm::vec3(0.2F), soup);
    }
  }
  return soup;
}

void Vary(std::string_view kind, Random& chance, Soup& soup) {
  const bool is_figure = kind == "humanoid";
  const glm::vec3 stretch =
      chance.InCube(0.82F, 1.2F) * glm::vec3(1, 1, is_figure ? 1.1F : 1);
  soup.Move([&](glm::vec3 point) { return point * stretch; });
  Normalize(soup);
  // The model's own axis of symmetry stays the turning axis.
  const bool is_armed =
      is_figure || (kind == "creature" && chance.Happens(0.25F));
  for (size_t i = is_armed ? chance.Below(3) : 0; i > 0; --i) Arm(chance, soup);
  if (kind != "vehicle" && kind != "ship") return;
  for (size_t i = chance.Below(5) / 2; i > 0; --i) Equip(chance, soup);
}

}  // namespace eyebake
