// Predicts a pose's IoU with the true picture from eye level.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_QUALITY_H_
#define EYEBAKE_WORKER_RECONSTRUCT_QUALITY_H_

#include <span>
#include <string>

#include "worker/reconstruct/solid.h"

namespace eyebake {

// Under this, a pose is seldom fit to ship.
inline constexpr float kLeastQuality = 0.8F;

float ExpectedIou(const Solid& solid, std::span<const View> views,
                  bool mirrored);

// The likeliest cause of a low one, and what would help.
std::string LowQualityWarning(const Solid& solid, std::span<const View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_QUALITY_H_
