// What a view's pixels look like, in terms that hold while the unit turns.

#ifndef EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_
#define EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "worker/bake/view.h"

namespace eyebake {

// The light stays put while the unit turns, so a spot changes its brightness
// from view to view. Its colour relative to its surroundings changes far less,
// and its normal in unit space not at all.
using Look = std::array<uint8_t, 8>;

inline int Difference(const Look& a, const Look& b) {
  int sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

// A view's looks, sampled so finely that the nearest one will do.
class Looks {
 public:
  // `cell` is the size of the smallest detail that is wanted, in pixels.
  Looks(const View& view, float cell);

  const Camera& camera() const { return camera_; }

  // Points and steps of unit space, in samples.
  glm::vec2 Locate(glm::vec3 point) const { return Step(point) + pivot_; }
  glm::vec2 Step(glm::vec3 step) const {
    return glm::vec2(camera_.FrameFromUnit(step)) / pitch_;
  }

  const Look& At(glm::vec2 spot) const {
    return samples_(
        std::clamp(static_cast<int>(spot.x), 0, samples_.width() - 1),
        std::clamp(static_cast<int>(spot.y), 0, samples_.height() - 1));
  }

 private:
  Camera camera_;
  float pitch_;
  glm::vec2 pivot_;
  Image<Look> samples_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_STEREO_LOOKS_H_
