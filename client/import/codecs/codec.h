// What the readers of image formats have in common.

#ifndef EYEBAKE_CLIENT_IMPORT_CODECS_CODEC_H_
#define EYEBAKE_CLIENT_IMPORT_CODECS_CODEC_H_

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/image.h"

namespace eyebake {

// EXIF's values: the sides on which a viewer puts the first row and column.
enum class Orientation {
  kTopLeft = 1,
  kTopRight,
  kBottomRight,
  kBottomLeft,
  kLeftTop,
  kRightTop,
  kRightBottom,
  kLeftBottom,
};

struct ImageHeader {
  // As stored, before the orientation.
  glm::ivec2 size{0};
  Orientation orientation = Orientation::kTopLeft;
  bool lossy = false;
  // How long each frame is shown. A still image has one frame, or none listed.
  std::vector<int> frame_ms;
  bool loops = true;
  // Doom's grAb chunk: the sprite's origin, from the top left corner.
  std::optional<glm::ivec2> origin;
  // OpenRA's text chunk FrameSize: the cell of the sheet's grid.
  std::optional<glm::ivec2> cell;
};

// A still image, or one whole frame of an animation.
struct Bitmap {
  Image<Rgba> colors;
  // Empty without a palette, and in an animation.
  Image<uint8_t> indices;
  // The first channel on a 16-bit scale; 0 where the pixel is transparent.
  Image<uint16_t> levels;
};

// What a caller will read of a Bitmap. A codec may leave the rest empty, and
// `levels` too if `colors` holds all that there is to them.
enum class Samples { kColors, kLevels };

// Both give InvalidArgument for a file that is damaged or too large, and are
// thread-safe. `decode` takes only what `read_header` has accepted.
struct Codec {
  absl::StatusOr<ImageHeader> (*read_header)(std::string_view bytes);
  absl::StatusOr<std::vector<Bitmap>> (*decode)(std::string_view bytes,
                                                Samples samples);
};

// With APNG.
extern const Codec kPngCodec;
extern const Codec kWebpCodec;
extern const Codec kDdsCodec;
extern const Codec kGifCodec;
// BMP, JPEG, PCX, TGA and TIFF. It refuses what is none of them.
extern const Codec kMagickCodec;

// Of an EXIF block that starts with its TIFF header. Upright if it is damaged.
Orientation ExifOrientation(std::string_view exif);

// InvalidArgument if that many frames pass the limits of image.h, or are more
// than a file of this size could hold.
absl::Status CheckClaim(int64_t width, int64_t height, int64_t frames,
                        int64_t file_bytes);

absl::Status ImageCutShort();

// As browsers do, a delay too short to be meant becomes 100 ms.
int ShownMs(int64_t stored_ms);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CODECS_CODEC_H_
