// The limits that decoders check before they take memory.

#ifndef EYEBAKE_COMMON_IMAGE_SIZE_H_
#define EYEBAKE_COMMON_IMAGE_SIZE_H_

#include <cstdint>

#include "absl/status/status.h"

namespace eyebake {

// InvalidArgument for an image that is empty or over the limits of image.h.
absl::Status CheckImageSize(int64_t width, int64_t height);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_IMAGE_SIZE_H_
