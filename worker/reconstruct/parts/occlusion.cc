#include "worker/reconstruct/parts/occlusion.h"

#include <tbb/parallel_for.h>

#include <utility>

#include "worker/reconstruct/parts/ray_votes.h"

namespace eyebake {
namespace {

// Gives the `hidden` pixels the colours around them, ring by ring.
void Inpaint(Mask hidden, Frame& frame) {
  Mask known = Without(SolidMask(frame.color), hidden);
  for (bool grew = true; std::exchange(grew, false);) {
    const Mask before = known;
    ForEachPixel(hidden, [&](int x, int y) {
      if (!hidden(x, y)) return;
      glm::vec4 sum(0);
      ForEachAround(before, x, y, 1, [&](int u, int v) {
        if (before(u, v))
          sum += glm::vec4(glm::vec3(Channels(frame.color(u, v))), 1);
      });
      if (sum.a == 0) return;
      frame.color(x, y) = ToPixel({glm::vec3(sum) / sum.a, 255});
      if (!frame.depth.empty()) frame.depth(x, y) = 0;
      hidden(x, y) = 0;
      known(x, y) = 1;
      grew = true;
    });
  }
}

}  // namespace

void RemoveOccluders(std::span<const Mask> occluders,
                     std::span<const int> distinct,
                     const Calibration& calibration, std::span<Frame> frames) {
  RayVotes votes(calibration);
  for (const int index : distinct) {
    votes.Add(frames[index],
              Without(SolidMask(frames[index].color), occluders[index]));
  }
  tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
    Frame& frame = frames[i];
    const Mask& occluder = occluders[i];
    const Mask hidden = MaskWhere(occluder, [&](int x, int y) {
      return occluder(x, y) && votes.MeetsMarked(frame, {x, y});
    });
    ForEachPixel(occluder, [&](int x, int y) {
      if (occluder(x, y) && !hidden(x, y)) frame.color(x, y) = {};
    });
    Inpaint(hidden, frame);
    frame = Trimmed(frame);
  });
}

}  // namespace eyebake
