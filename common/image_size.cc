#include "common/image_size.h"

#include "common/image.h"
#include "common/status.h"

namespace eyebake {

absl::Status CheckImageSize(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) {
    return InvalidArgument("the image claims to be {} x {}; save it again",
                           width, height);
  }
  if (width <= kMaxImageSide && height <= kMaxImageSide &&
      width * height <= kMaxImagePixels) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "the image is {} x {}, and the limit is {} a side and {} pixels; split "
      "it",
      width, height, kMaxImageSide, kMaxImagePixels);
}

}  // namespace eyebake
