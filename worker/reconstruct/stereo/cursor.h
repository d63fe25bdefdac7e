// Walks a straight line through a grid, in fixed point.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_CURSOR_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_CURSOR_H_

#include <cstdint>

#include "common/geometry.h"

namespace eyebake {

template <int kAxes>
class Cursor {
 public:
  // Both are in the grid's cells.
  Cursor(glm::vec<kAxes, float> start, glm::vec<kAxes, float> step)
      : at_(start * kOne), step_(step * kOne) {}

  int64_t cell(int axis) const { return at_[axis] >> kBits; }
  void Advance() { at_ += step_; }

 private:
  static constexpr int kBits = 16;
  static constexpr float kOne = 1 << kBits;

  glm::vec<kAxes, int64_t> at_;
  glm::vec<kAxes, int64_t> step_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_CURSOR_H_
