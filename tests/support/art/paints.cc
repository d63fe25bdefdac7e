#include "tests/support/art/paints.h"

#include <cmath>
#include <utility>

namespace eyebake::art {

Material Shaded(Material material, float brightness) {
  material.color *= brightness;
  return material;
}

bool OnLine(float value, float period, float width) {
  return std::abs(value - period * std::round(value / period)) < width / 2;
}

Pattern Plated(const Material& material, glm::vec3 size) {
  return [=](glm::vec3 point, glm::vec3 normal) {
    const glm::vec3 place = point + size / 2.0F;
    for (int axis = 0; axis < 3; ++axis) {
      const bool crosses_face = std::abs(normal[axis]) < 0.85F;
      if (crosses_face && OnLine(place[axis], size[axis], 0.9F)) {
        return Shaded(material, 0.55F);
      }
    }
    const glm::ivec3 plate = glm::abs(glm::round(point / size));
    const int shade = (plate.x * 3 + plate.y * 2 + plate.z * 4) % 5;
    return Shaded(material, 1 - 0.035F * static_cast<float>(shade));
  };
}

Pattern Banded(Pattern pattern, glm::vec3 axis, float from, float to) {
  return [=, pattern = std::move(pattern)](glm::vec3 point, glm::vec3 normal) {
    const float along = glm::dot(point, axis);
    return along >= from && along <= to ? kTeam : pattern(point, normal);
  };
}

Pattern Striped(const Material& first, const Material& second, glm::vec3 axis,
                float period) {
  return [=](glm::vec3 point, glm::vec3) {
    return OnLine(glm::dot(point, axis), period, period / 2) ? first : second;
  };
}

Pattern Grille(glm::vec3 axis) {
  return Striped(kSoot, Shaded(kSteel, 0.7F), axis, 3.5F);
}

Pattern Hazard() {
  return Striped({.color = {0.95F, 0.74F, 0.14F}}, kSoot, {1, 1, 1}, 8);
}

Pattern Glazed(glm::vec3 tint, glm::vec2 pane) {
  return [=](glm::vec3 point, glm::vec3 normal) {
    if (OnLine(point.x + pane.x / 2, pane.x, 1.3F) ||
        OnLine(point.y + pane.y / 2, pane.y, 1.3F)) {
      return kGunmetal;
    }
    const float sky = glm::smoothstep(0.1F, 0.9F, normal.z);
    return Material{.color = tint * (0.65F + 0.45F * sky), .gloss = 1};
  };
}

Pattern Cored(const Material& core, float radius, const Material& rim) {
  return [=](glm::vec3 point, glm::vec3) {
    return glm::length(glm::vec2(point)) < radius ? core : rim;
  };
}

}  // namespace eyebake::art
