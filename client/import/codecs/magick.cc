// The formats that GraphicsMagick reads for us.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "client/import/codecs/codec.h"
#include "common/bytes.h"
#include "common/status.h"

// It needs <cstdio> first.
#include <magick/api.h>

namespace eyebake {
namespace {

// Linked by `next`.
using MagickImages = std::unique_ptr<::Image, decltype(&DestroyImageList)>;

struct Exception : ExceptionInfo {
  Exception() { GetExceptionInfo(this); }
  Exception(const Exception&) = delete;
  ~Exception() { DestroyExceptionInfo(this); }
};

void StartOnce() {
  [[maybe_unused]] static const bool started = [] {
    constexpr std::string_view kFormats[] = {"BMP", "GIF", "JPEG",
                                             "PCX", "TGA", "TIFF"};
    Exception exception;
    InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, &exception);
    // Some of its other readers run programs, or open the files and addresses
    // that a picture names.
    MagickInfo** const coders = GetMagickInfoArray(&exception);
    for (MagickInfo** coder = coders; *coder != nullptr; ++coder) {
      const std::string name = (*coder)->name;
      if (std::ranges::count(kFormats, name) == 0) {
        UnregisterMagickInfo(name.c_str());
      }
    }
    MagickFree(coders);
    SetMagickResourceLimit(PixelsResource, kMaxImagePixels);
    SetMagickResourceLimit(MemoryResource, 16 * kMaxImagePixels);
    SetMagickResourceLimit(DiskResource, 0);
    SetMagickResourceLimit(MapResource, 0);
    // Units are imported in parallel already.
    SetMagickResourceLimit(ThreadsResource, 1);
    return true;
  }();
}

bool Is(const ::Image& image, std::string_view format) {
  return image.magick == format;
}

absl::Status Refusal(const Exception& exception) {
  const std::string reason = exception.reason ? exception.reason : "";
  if (exception.severity == ResourceLimitError) {
    return InvalidArgument(
        "the image is too large: the limit is {} a side and {} pixels; split "
        "it",
        kMaxImageSide, kMaxImagePixels);
  }
  return InvalidArgument(
      "this is not a whole PNG, BMP, DDS, GIF, JPEG, PCX, TGA, TIFF or WebP "
      "file ({}); it may be cut short, so save or copy it again",
      reason);
}

enum class Extent { kHeader, kFirstImage };

absl::StatusOr<MagickImages> Read(std::string_view bytes, Extent extent) {
  StartOnce();
  const std::unique_ptr<ImageInfo, decltype(&DestroyImageInfo)> options(
      CloneImageInfo(nullptr), DestroyImageInfo);
  // The name counts only if no signature is found, and TGA alone has none.
  std::snprintf(options->filename, sizeof(options->filename), "image.tga");
  // A TIFF's further pages are no animation.
  options->subrange = 1;
  Exception exception;
  MagickImages images(
      (extent == Extent::kHeader ? PingBlob : BlobToImage)(
          options.get(), bytes.data(), bytes.size(), &exception),
      DestroyImageList);
  if (!images || exception.severity >= ErrorException) {
    return Refusal(exception);
  }
  // libjpeg only warns, and makes the rest up.
  if (exception.reason && strcasestr(exception.reason, "premature end")) {
    return ImageCutShort();
  }
  return images;
}

Orientation OrientationOf(int value) {
  return value >= 1 && value <= 8 ? Orientation{value} : Orientation::kTopLeft;
}

Orientation ExifOrientationOf(const ::Image& image) {
  const ImageAttribute* tag = GetImageAttribute(&image, "EXIF:Orientation");
  return OrientationOf(tag && tag->value ? std::atoi(tag->value) : 0);
}

// GraphicsMagick heeds neither of these parts of a TGA's descriptor.
constexpr size_t kTgaDescriptor = 17;
constexpr char kTgaAlphaBits = 0x0F;
constexpr char kTgaRightToLeft = 0x10;

Orientation OrientationOf(const ::Image& image, std::string_view bytes) {
  if (Is(image, "JPEG")) return ExifOrientationOf(image);
  if (!Is(image, "TGA")) return OrientationOf(image.orientation);
  return (bytes[kTgaDescriptor] & kTgaRightToLeft) != 0 ? Orientation::kTopRight
                                                        : Orientation::kTopLeft;
}

// Programs that know no alpha pad a pixel to 16 or 32 bits with zeros. Others
// store alpha there without saying so.
void IgnorePadding(const ::Image& image, std::string_view bytes,
                   Image<Rgba>& colors) {
  const bool may_be_padding =
      Is(image, "BMP") ||
      (Is(image, "TGA") && (bytes[kTgaDescriptor] & kTgaAlphaBits) <= 1);
  if (may_be_padding && std::ranges::none_of(colors.pixels(), &Rgba::a)) {
    for (Rgba& pixel : colors.pixels()) pixel.a = 255;
  }
}

// GraphicsMagick takes the memory for a progressive JPEG even to read its
// header, so its size is checked first.
absl::Status CheckJpegClaim(std::string_view bytes) {
  constexpr uint8_t kStartOfScan = 0xDA;
  ByteReader file(bytes);
  const auto read_big16 = [&]() -> int {
    return __builtin_bswap16(file.Read<uint16_t>());
  };
  // As libjpeg does, this passes over stray bytes between the segments.
  for (uint8_t last = 0; file.ok();) {
    const auto marker = file.Read<uint8_t>();
    const bool has_segment =
        marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    if (std::exchange(last, marker) != 0xFF || !has_segment) continue;
    if (marker == kStartOfScan) break;
    const int length = read_big16();
    // Of C0 to CF, these three start no frame.
    if (marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
      // The samples' precision.
      file.Take(1);
      const int height = read_big16();
      const int width = read_big16();
      return file.ok() ? CheckClaim(width, height, 1, std::ssize(bytes))
                       : ImageCutShort();
    }
    file.Take(std::max(length - 2, 0));
  }
  return absl::OkStatus();
}

absl::StatusOr<ImageHeader> MagickHeader(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8")) RETURN_IF_ERROR(CheckJpegClaim(bytes));
  ASSIGN_OR_RETURN(const MagickImages first, Read(bytes, Extent::kHeader));
  RETURN_IF_ERROR(
      CheckClaim(first->columns, first->rows, 1, std::ssize(bytes)));
  return ImageHeader{.size = {first->columns, first->rows},
                     .orientation = OrientationOf(*first, bytes),
                     .lossy = first->compression == JPEGCompression};
}

// A TIFF's palette may hold a level as 256 v, and not as 257 v.
uint8_t HighByte(Quantum level) { return ScaleQuantumToShort(level) >> 8; }

absl::StatusOr<Bitmap> ToBitmap(::Image& image, Samples samples) {
  if (const bool is_rgb = IsRGBCompatibleColorspace(image.colorspace);
      !is_rgb) {
    TransformColorspace(&image, RGBColorspace);
  }
  const int width = static_cast<int>(image.columns);
  const int height = static_cast<int>(image.rows);
  Bitmap bitmap{.colors = {width, height}};
  if (image.storage_class == PseudoClass && image.colors <= 256) {
    bitmap.indices = {width, height};
  }
  if (samples == Samples::kLevels && image.depth > 8)
    bitmap.levels = {width, height};
  Exception exception;
  for (int y = 0; y < height; ++y) {
    const PixelPacket* row =
        AcquireImagePixels(&image, 0, y, width, 1, &exception);
    if (row == nullptr) return Refusal(exception);
    const IndexPacket* indices = AccessImmutableIndexes(&image);
    for (int x = 0; x < width; ++x) {
      const PixelPacket pixel = row[x];
      const uint8_t alpha = image.matte ? 255 - HighByte(pixel.opacity) : 255;
      bitmap.colors(x, y) = {HighByte(pixel.red), HighByte(pixel.green),
                             HighByte(pixel.blue), alpha};
      if (!bitmap.indices.empty()) bitmap.indices(x, y) = indices[x];
      if (!bitmap.levels.empty() && alpha != 0) {
        bitmap.levels(x, y) = ScaleQuantumToShort(pixel.red);
      }
    }
  }
  return bitmap;
}

absl::StatusOr<std::vector<Bitmap>> DecodeMagickBitmaps(std::string_view bytes,
                                                        Samples samples) {
  ASSIGN_OR_RETURN(const MagickImages images, Read(bytes, Extent::kFirstImage));
  std::vector<Bitmap> frames(1);
  ASSIGN_OR_RETURN(frames[0], ToBitmap(*images, samples));
  IgnorePadding(*images, bytes, frames[0].colors);
  return frames;
}

}  // namespace

const Codec kMagickCodec = {MagickHeader, DecodeMagickBitmaps};

Orientation ExifOrientation(std::string_view exif) {
  using std::string_view_literals::operator""sv;
  StartOnce();
  const MagickImages holder(AllocateImage(nullptr), DestroyImageList);
  const std::string profile = std::string("Exif\0\0"sv).append(exif);
  SetImageProfile(holder.get(), "EXIF",
                  reinterpret_cast<const unsigned char*>(profile.data()),
                  profile.size());
  return ExifOrientationOf(*holder);
}

}  // namespace eyebake
