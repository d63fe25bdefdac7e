// What a view's pixels look like, in terms that hold while the unit turns.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_DESCRIPTORS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_DESCRIPTORS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "worker/model/view.h"
#include "worker/reconstruct/stereo/grid.h"

namespace eyebake {

// The light stays put while the unit turns, so a spot changes its brightness
// from view to view. Its colour relative to its surroundings changes far less,
// and its normal in unit space not at all.
using Descriptor = std::array<uint8_t, 8>;

inline int Difference(const Descriptor& a, const Descriptor& b) {
  int sum = 0;
  // Left as a loop, this becomes one vector instruction.
#pragma GCC unroll 1
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

// A view's descriptors, sampled so finely that the nearest one will do.
class DescriptorMap {
 public:
  // `cell` is the size of the smallest detail that is wanted, in pixels.
  DescriptorMap(const View& view, float cell);

  const Camera& camera() const { return camera_; }

  // Along a line of unit space. In perspective, it keeps to the chord of the
  // first steps.
  Cursor<2> Follow(glm::vec3 start, glm::vec3 step) const {
    constexpr float kChord = 16;
    const glm::vec2 from = camera_.FrameFromUnit(start);
    const glm::vec2 to = camera_.FrameFromUnit(start + step * kChord);
    return {from * per_pixel_ + pivot_, (to - from) * (per_pixel_ / kChord)};
  }
  // A line may stray a little past the frame, and then gets some descriptor
  // from its border.
  const Descriptor& At(const Cursor<2>& cursor) const {
    const size_t index = cursor.cell(1) * samples_.width() + cursor.cell(0);
    return samples_.pixels()[std::min(index, samples_.pixels().size() - 1)];
  }

  const Descriptor& At(glm::vec3 point) const {
    return At(
        Cursor<2>(glm::vec2(camera_.FrameFromUnit(point)) * per_pixel_ + pivot_,
                  glm::vec2(0)));
  }

 private:
  Camera camera_;
  // Samples to a pixel, and the pivot among them.
  float per_pixel_;
  glm::vec2 pivot_;
  Image<Descriptor> samples_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_DESCRIPTORS_H_
