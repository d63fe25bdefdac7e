// Triangles to draw training art from.

#ifndef EYEBAKE_TRAIN_SOUP_H_
#define EYEBAKE_TRAIN_SOUP_H_

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <random>
#include <utility>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

struct Soup {
  struct Triangle {
    std::array<glm::vec3, 3> points;
    std::array<glm::vec2, 3> uvs{};
    // From 0 to 1. It multiplies the texture, if there is one.
    glm::vec3 color{1};
    int texture = -1;
  };

  std::pair<glm::vec3, glm::vec3> Bounds() const {
    std::pair box(triangles[0].points[0], triangles[0].points[0]);
    for (const Triangle& triangle : triangles) {
      for (const glm::vec3 point : triangle.points)
        box = {glm::min(box.first, point), glm::max(box.second, point)};
    }
    return box;
  }

  void Move(auto place) {
    for (Triangle& triangle : triangles) {
      for (glm::vec3& point : triangle.points) point = place(point);
    }
  }

  std::vector<Triangle> triangles;
  std::vector<Image<Rgba>> textures;
};

// A prism of so many `sides` along the last of `axes`, which are its half
// sizes. Its far end is `taper` times as wide as its near one, along each of
// the others.
void AddPrism(glm::vec3 centre, const glm::mat3& axes, int sides,
              glm::vec2 taper, glm::vec3 color, Soup& soup);

inline glm::mat3 Upright(glm::vec3 half_size) {
  return {half_size.x, 0, 0, 0, half_size.y, 0, 0, 0, half_size.z};
}

// A stream of choices that its seed alone decides.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F;
  }
  glm::vec3 InCube(float low, float high) {
    return {Between(low, high), Between(low, high), Between(low, high)};
  }
  size_t Below(size_t count) { return engine_() % count; }
  bool Happens(float share) { return Between(0, 1) < share; }

 private:
  std::mt19937 engine_;
};

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_SOUP_H_
