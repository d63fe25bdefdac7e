// The feature transform of a set of pixels.

#ifndef EYEBAKE_WORKER_MODEL_NEAREST_H_
#define EYEBAKE_WORKER_MODEL_NEAREST_H_

#include <cstdint>

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

// For each pixel, the nearest one that is not 0 in `mask`, or very nearly so
// (Danielsson, 1980). If there is none, each pixel gets itself.
Image<glm::ivec2> NearestSet(const Image<uint8_t>& mask);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_NEAREST_H_
