// Cuts a surface into pieces that can each be laid flat in a texture.

#ifndef EYEBAKE_WORKER_EXPORT_CHARTS_H_
#define EYEBAKE_WORKER_EXPORT_CHARTS_H_

#include <cstdint>
#include <vector>

#include "worker/export/simplify.h"

namespace eyebake {

// Connected triangles that do not hide one another, seen along one axis.
struct Chart {
  struct Texel {
    glm::ivec2 place;
    // The point of the surface that lies nearest its centre, and its triangle.
    glm::vec3 point;
    uint32_t triangle;
  };

  // Where a point of unit space falls, in texels; a centre is at +0.5.
  glm::vec2 Project(glm::vec3 point) const {
    return {glm::dot(right, point), glm::dot(down, point)};
  }

  glm::vec3 right{0};
  glm::vec3 down{0};
  std::vector<uint32_t> triangles;
  // All that bilinear filtering reads for those triangles, and their bounds.
  std::vector<Texel> texels;
  glm::ivec2 low{0};
  glm::ivec2 size{0};
};

// Every triangle is in one chart. `density` is in texels per pixel.
std::vector<Chart> CutCharts(const Triangles& surface, float density);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_CHARTS_H_
