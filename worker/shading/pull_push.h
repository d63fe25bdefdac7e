// Colour for surface that no frame drew: that of the surface around it.

#ifndef EYEBAKE_WORKER_SHADING_PULL_PUSH_H_
#define EYEBAKE_WORKER_SHADING_PULL_PUSH_H_

#include <span>
#include <vector>

#include "worker/shading/view_sampler.h"

namespace eyebake {

// The art's colours, spread through space by a pyramid of ever coarser grids
// (Gortler and others' pull-push, 1996). It is smooth, so nothing streaks, and
// it moves with the unit, so nothing flickers.
class PullPush {
 public:
  // The box holds the shape. The first `layers` layers are spread.
  PullPush(std::span<const ViewSampler> samplers, int layers, glm::vec3 low,
           glm::vec3 high);

  // Adds the values at `point`, times `weight`, to `sum`.
  void Add(glm::vec3 point, float weight, Texel sum) const;

 private:
  struct Grid {
    int Index(glm::ivec3 cell) const {
      return (cell.z * size.y + cell.y) * size.x + cell.x;
    }

    glm::ivec3 size{0};
    std::vector<float> counts;
    // Per cell, the sum of each layer.
    std::vector<glm::vec4> sums;
  };

  Grid MakeGrid(glm::ivec3 size) const;
  Grid Halve(const Grid& fine) const;
  // Gives each cell that has too few pixels the rest from the coarser grids.
  void TopUp(int level);
  // `at` is in the cells of that level.
  void AddFrom(int level, glm::vec3 at, float weight, Texel sum) const;

  int layers_;
  glm::vec3 low_;
  float cells_per_pixel_;
  std::vector<Grid> grids_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_PULL_PUSH_H_
