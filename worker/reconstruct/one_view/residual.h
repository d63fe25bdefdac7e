// What some blocks leave unexplained, and what one more would gain.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_RESIDUAL_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_RESIDUAL_H_

#include <glm/mat3x2.hpp>
#include <span>
#include <vector>

#include "worker/reconstruct/one_view/block.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// A block gains for each cell that the prior would fill and each pixel of the
// outline, and loses for the others. Gains are in cells.
class Residual {
 public:
  // `logits` are the prior's. The grid must outlive this.
  Residual(const View& view, const SiteGrid& grid, const Field& logits);

  // Takes away what the blocks explain, in place of any earlier ones.
  void Explain(std::span<const Block> blocks);

  float Gain(const Block& block) const;

  // Small blocks where one may be wanted: in the likeliest open space, and on
  // the ray of the widest bare part of the outline.
  std::vector<Block> Seeds() const;

  const SiteGrid& grid() const { return grid_; }

 private:
  float VolumeGain(const Block& block) const;
  float Integral(int z, glm::vec2 low, glm::vec2 high) const;
  glm::vec2 Project(glm::vec3 point) const;
  // Calls `visit(row, left, right)` for each row of the block's outline.
  void ForEachRow(const Block& block, auto visit) const;

  const SiteGrid& grid_;
  Field weights_;
  // The picture is sampled a few times to a cell. These take grid space there.
  glm::mat<3, 2, float> projection_;
  glm::vec2 origin_;
  glm::vec3 ray_;
  Image<float> worth_;
  // What is left of those, summed over each level's area and along each row.
  std::vector<Image<float>> levels_;
  Image<float> rows_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_RESIDUAL_H_
