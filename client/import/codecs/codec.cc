#include "client/import/codecs/codec.h"

#include <algorithm>

#include "common/image_size.h"
#include "common/status.h"
#include "formats/dds.h"

namespace eyebake {
namespace {

absl::StatusOr<ImageHeader> ReadDdsHeader(std::string_view bytes) {
  ASSIGN_OR_RETURN(const glm::ivec2 size, MeasureDds(bytes));
  return ImageHeader{.size = size};
}

absl::StatusOr<std::vector<Bitmap>> DecodeDdsFrames(std::string_view bytes,
                                                    Samples /*samples*/) {
  std::vector<Bitmap> frames(1);
  ASSIGN_OR_RETURN(frames[0].colors, DecodeDds(bytes));
  return frames;
}

}  // namespace

const Codec kDdsCodec = {ReadDdsHeader, DecodeDdsFrames};

absl::Status CheckClaim(int64_t width, int64_t height, int64_t frames,
                        int64_t file_bytes) {
  // Deflate at one bit a pixel. Formats that pack tighter do so only when the
  // picture is blank, and a small blank picture is let through.
  constexpr int64_t kMaxPixelsPerByte = 8 * 1032;
  constexpr int64_t kSmallPixels = 1 << 22;
  RETURN_IF_ERROR(CheckImageSize(width, height));
  const int64_t pixels = width * height * frames;
  if (pixels > kMaxImagePixels) {
    return InvalidArgument(
        "it has {} frames of {} x {}, and the limit is {} pixels in all; split "
        "it",
        frames, width, height, kMaxImagePixels);
  }
  if (pixels > kSmallPixels + kMaxPixelsPerByte * file_bytes) {
    return ImageCutShort();
  }
  return absl::OkStatus();
}

absl::Status ImageCutShort() {
  return InvalidArgument("the image is cut short; save or copy it again");
}

int ShownMs(int64_t stored_ms) {
  constexpr int kShortestMs = 11;
  constexpr int kUsualMs = 100;
  constexpr int64_t kHourMs = 3'600'000;
  return stored_ms < kShortestMs
             ? kUsualMs
             : static_cast<int>(std::min(stored_ms, kHourMs));
}

}  // namespace eyebake
