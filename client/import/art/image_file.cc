#include "client/import/art/image_file.h"

#include <algorithm>

#include "client/import/art/art.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {
namespace {

const Codec& CodecOf(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return kPngCodec;
  if (bytes.starts_with("RIFF")) return kWebpCodec;
  if (bytes.starts_with("GIF8")) return kGifCodec;
  if (bytes.starts_with("DDS ")) return kDdsCodec;
  return kMagickCodec;
}

absl::StatusOr<ImageHeader> ReadHeader(std::string_view bytes) {
  if (bytes.empty()) return InvalidArgument("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    return InvalidArgument("this is a Git LFS pointer; run `git lfs pull`");
  }
  return CodecOf(bytes).read_header(bytes);
}

bool Transposes(Orientation orientation) {
  return orientation >= Orientation::kLeftTop;
}

template <typename Pixel>
void TurnUpright(Orientation orientation, Image<Pixel>& image) {
  using enum Orientation;
  if (orientation == kTopLeft) return;
  const bool half_turn =
      orientation == kBottomRight || orientation == kRightBottom;
  const bool flips_x =
      half_turn || orientation == kTopRight || orientation == kLeftBottom;
  const bool flips_y =
      half_turn || orientation == kBottomLeft || orientation == kRightTop;
  const int width = image.width();
  const int height = image.height();
  const bool transposes = Transposes(orientation);
  Image<Pixel> upright(transposes ? height : width,
                       transposes ? width : height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      (transposes ? upright(y, x) : upright(x, y)) =
          image(flips_x ? width - 1 - x : x, flips_y ? height - 1 - y : y);
    }
  }
  image = std::move(upright);
}

uint16_t LevelOf(Rgba pixel) { return pixel.a == 0 ? 0 : pixel.r * 257; }

}  // namespace

absl::StatusOr<ImageFile> ImageFile::Open(const std::filesystem::path& path) {
  if (!IsFile(path)) return NoSuchFile(path);
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  return FromBytes(std::move(bytes), path);
}

absl::StatusOr<ImageFile> ImageFile::FromBytes(std::string bytes,
                                               std::string name) {
  ASSIGN_OR_RETURN(ImageHeader header, InFile(ReadHeader(bytes), name));
  if (header.frame_ms.size() == 1) header.frame_ms.clear();
  return ImageFile(std::move(bytes), std::move(name), std::move(header));
}

ImageFile::ImageFile(std::string bytes, std::string name, ImageHeader header)
    : bytes_(std::move(bytes)),
      name_(std::move(name)),
      header_(std::move(header)) {}

glm::ivec2 ImageFile::size() const {
  const glm::ivec2 stored = header_.size;
  return Transposes(header_.orientation) ? glm::ivec2(stored.y, stored.x)
                                         : stored;
}

absl::StatusOr<std::vector<Bitmap>> ImageFile::Frames(Samples samples) const {
  ASSIGN_OR_RETURN(std::vector<Bitmap> frames,
                   InFile(CodecOf(bytes_).decode(bytes_, samples), name_));
  for (Bitmap& frame : frames) {
    if (samples == Samples::kLevels && frame.levels.empty()) {
      frame.levels = MapPixels(frame.colors, LevelOf);
    }
    TurnUpright(header_.orientation, frame.colors);
    TurnUpright(header_.orientation, frame.indices);
    TurnUpright(header_.orientation, frame.levels);
  }
  return frames;
}

absl::StatusOr<Image<Rgba>> ImageFile::Colors() const {
  ASSIGN_OR_RETURN(std::vector<Bitmap> frames, Frames(Samples::kColors));
  return std::move(frames.front().colors);
}

bool IsImagePath(const std::filesystem::path& path) {
  constexpr std::string_view kEndings[] = {".apng", ".bmp", ".dds",  ".gif",
                                           ".jpeg", ".jpg", ".pcx",  ".png",
                                           ".tga",  ".tif", ".tiff", ".webp"};
  return std::ranges::count(kEndings, Lowercase(path.extension().native())) > 0;
}

absl::Status NoSuchFile(const std::filesystem::path& path) {
  if (IsFolder(path)) {
    return NotFound("{}: this is a folder, not a file", path.native());
  }
  return NotFound(
      "{}: no such file{}", path.native(),
      DidYouMean(path.filename().native(), NamesIn(path.parent_path())));
}

}  // namespace eyebake
