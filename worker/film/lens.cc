#include "worker/film/lens.h"

#include <cmath>

namespace eyebake {
namespace {

constexpr float kFarthest = 1e6f;

glm::vec3 NormalizedOr(glm::vec3 v, glm::vec3 fallback) {
  return glm::dot(v, v) > 1e-12f ? v / glm::length(v) : fallback;
}

}  // namespace

Lens::Lens(const FilmCamera& camera, int width, int height)
    : width_(width),
      height_(height),
      center_(glm::vec2(width, height) / 2.0f),
      focal_(static_cast<float>(center_.y * Cos(Degrees(camera.fov / 2)) /
                                Sin(Degrees(camera.fov / 2)))),
      eye_(camera.position),
      forward_(NormalizedOr(camera.target - camera.position, {0, 1, 0})),
      right_(NormalizedOr({forward_.y, -forward_.x, 0}, {1, 0, 0})),
      up_(glm::cross(right_, forward_)) {}

bool Lens::Touches(glm::vec3 center, float radius) const {
  const glm::vec3 offset = center - eye_;
  const glm::vec2 half = center_ / focal_;
  const glm::vec2 extent =
      half * Depth(center) + radius * glm::sqrt(1.0f + half * half);
  return std::abs(glm::dot(offset, right_)) < extent.x &&
         std::abs(glm::dot(offset, up_)) < extent.y;
}

std::optional<PlaneRow> Lens::Meet(int row, float above) const {
  const float y = static_cast<float>(row) + 0.5f;
  const float depth = above / Rise(y);
  const bool in_sight = depth > 0 && depth < kFarthest;
  if (!in_sight) return std::nullopt;
  const float across = depth / focal_;
  const float along = across * depth / std::abs(above);
  const glm::vec3 offset = depth * forward_ + across * (center_.y - y) * up_ +
                           across * (0.5f - center_.x) * right_;
  return PlaneRow{.depth = depth,
                  .start = glm::dvec2(eye_) + glm::dvec2(offset),
                  .step = glm::dvec2(across * right_),
                  .footprint = Footprint(across, along)};
}

}  // namespace eyebake
