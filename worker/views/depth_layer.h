// Faults of a depth layer that show without any camera.

#ifndef EYEBAKE_WORKER_VIEWS_DEPTH_LAYER_H_
#define EYEBAKE_WORKER_VIEWS_DEPTH_LAYER_H_

#include <cstdint>
#include <span>

#include "common/sprite.h"

namespace eyebake {

// These levels say only that the true one lies beyond all the others.
inline constexpr uint16_t kClippedLow = 1;
inline constexpr uint16_t kClippedHigh = UINT16_MAX;

inline bool IsMeasured(uint16_t level) {
  return level > kClippedLow && level < kClippedHigh;
}

// Marks the depth that piles up at an end of its range, as when the unit stuck
// out of what the renderer could store. False if there is none.
bool MarkClippedDepth(std::span<Frame> frames);

// Takes out the depth of partly covered pixels, if it was blended with the
// background's.
void DropBlendedDepth(std::span<Frame> frames);

inline constexpr float kMostGamma = 4;

// Raises each level, as a share of the full range, to the power `gamma`.
void ApplyGamma(float gamma, Image<uint16_t>& depth);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_DEPTH_LAYER_H_
