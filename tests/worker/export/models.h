// Models whose shape and colours are known.

#ifndef EYEBAKE_TESTS_WORKER_EXPORT_MODELS_H_
#define EYEBAKE_TESTS_WORKER_EXPORT_MODELS_H_

#include <algorithm>
#include <utility>

#include "worker/model/model.h"

namespace eyebake {

inline constexpr Rgba kGrey{128, 128, 128, 255};

inline PaintedVolume GreyModel(Volume volume) {
  return {std::move(volume), [](glm::vec3, glm::vec3) { return Paint{kGrey}; }};
}

inline Volume BallVolume(float radius, float voxel = 1) {
  return Volume::FromDistance(
      voxel, glm::vec3(-radius), glm::vec3(radius),
      [=](glm::vec3 point) { return glm::length(point) - radius; });
}

inline Volume BoxVolume(glm::vec3 low, glm::vec3 high) {
  return Volume::FromDistance(1, low, high, [=](glm::vec3 point) {
    const glm::vec3 beyond = glm::max(low - point, point - high);
    return std::max({beyond.x, beyond.y, beyond.z});
  });
}

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_WORKER_EXPORT_MODELS_H_
