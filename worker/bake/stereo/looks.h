// What a view's pixels look like, in terms that hold while the unit turns.

#ifndef EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_
#define EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "worker/bake/stereo/cursor.h"
#include "worker/bake/view.h"

namespace eyebake {

// The light stays put while the unit turns, so a spot changes its brightness
// from view to view. Its colour relative to its surroundings changes far less,
// and its normal in unit space not at all.
using Look = std::array<uint8_t, 8>;

inline int Difference(const Look& a, const Look& b) {
  int sum = 0;
  // Left as a loop, this becomes one vector instruction.
#pragma GCC unroll 1
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

// A view's looks, sampled so finely that the nearest one will do.
class Looks {
 public:
  // `cell` is the size of the smallest detail that is wanted, in pixels.
  Looks(const View& view, float cell);

  const Camera& camera() const { return camera_; }

  // Along a line of unit space.
  Cursor<2> Follow(glm::vec3 start, glm::vec3 step) const {
    return {glm::vec2(camera_.FrameFromUnit(start)) * per_pixel_ + pivot_,
            glm::vec2(camera_.FrameFromUnit(step)) * per_pixel_};
  }

  // A line may stray a little past the frame, and then gets some look from its
  // border.
  const Look& At(const Cursor<2>& cursor) const {
    const size_t index = cursor.cell(1) * samples_.width() + cursor.cell(0);
    return samples_.pixels()[std::min(index, samples_.pixels().size() - 1)];
  }

 private:
  Camera camera_;
  // Samples to a pixel, and the pivot among them.
  float per_pixel_;
  glm::vec2 pivot_;
  Image<Look> samples_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_
