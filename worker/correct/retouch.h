// Makes the eye frames that an artist has painted a pose's most trusted views.

#ifndef EYEBAKE_WORKER_CORRECT_RETOUCH_H_
#define EYEBAKE_WORKER_CORRECT_RETOUCH_H_

#include <span>

#include "absl/status/status.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// The cells were painted at the tilt of `settings`, and at its scale unless
// they clearly show another. Their outlines cut and grow the shape, and where
// their colours differ from what is drawn, they come before the art's.
absl::Status Retouch(std::span<const Frame> cells, const DrawSettings& settings,
                     Reconstruction& result);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CORRECT_RETOUCH_H_
