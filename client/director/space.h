// Units and cameras as geometry.

#ifndef EYEBAKE_CLIENT_DIRECTOR_SPACE_H_
#define EYEBAKE_CLIENT_DIRECTOR_SPACE_H_

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "client/director/director.h"

namespace eyebake {

inline glm::vec3 ToGlm(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 FromGlm(glm::vec3 v) { return {v.x, v.y, v.z}; }

// Both visible and alive.
inline bool OnStage(const Unit& unit) {
  return unit.visible && unit.health > 0;
}

// `v` at length 1, or `fallback` if it has no direction.
template <typename Vector>
Vector DirectionOr(Vector v, Vector fallback) {
  const float length = glm::length(v);
  return length > 1e-6f ? v / length : fallback;
}

// The way that a heading in degrees points.
inline glm::vec2 Facing(float heading) {
  return {std::sin(glm::radians(heading)), std::cos(glm::radians(heading))};
}

// A quarter turn clockwise, seen from above.
inline glm::vec2 RightOf(glm::vec2 forward) { return {forward.y, -forward.x}; }

struct Ball {
  glm::vec3 center{0};
  float radius = 1;
};

// A unit of no size still gets a ball that floats can tell from a point.
inline Ball BallOf(const Unit& unit) {
  const glm::vec3 foot = ToGlm(unit.position);
  const float radius = std::max(unit.size, 0.01f + 1e-5f * glm::length(foot));
  return {foot + glm::vec3(0, 0, radius), radius};
}

// What a camera has in its picture.
struct Frustum {
  Frustum(const CameraPose& camera, float aspect)
      : eye(ToGlm(camera.position)),
        forward(DirectionOr(ToGlm(camera.target) - eye, {0, 1, 0})),
        right(RightOf(DirectionOr(glm::vec2(forward), {0, 1})), 0),
        up(glm::cross(right, forward)),
        half(glm::vec2(aspect, 1) * std::tan(glm::radians(camera.fov) / 2)) {}

  // The ball's share of the picture's height, or 0 unless its centre is within
  // `inset` of the way to the picture's edges.
  float Span(const Ball& ball, float inset) const {
    const glm::vec3 offset = ball.center - eye;
    const glm::vec2 extent = half * glm::dot(offset, forward);
    const bool framed = std::abs(glm::dot(offset, right)) < inset * extent.x &&
                        std::abs(glm::dot(offset, up)) < inset * extent.y;
    return framed ? ball.radius / extent.y : 0;
  }

  // Whether any of the ball may be in the picture.
  bool Touches(const Ball& ball) const {
    const glm::vec3 offset = ball.center - eye;
    const glm::vec2 extent = half * glm::dot(offset, forward) +
                             ball.radius * glm::sqrt(1.0f + half * half);
    return std::abs(glm::dot(offset, right)) < extent.x &&
           std::abs(glm::dot(offset, up)) < extent.y;
  }

  glm::vec3 eye;
  glm::vec3 forward;
  glm::vec3 right;
  glm::vec3 up;
  // Half the picture's width and height at a depth of 1.
  glm::vec2 half;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_SPACE_H_
