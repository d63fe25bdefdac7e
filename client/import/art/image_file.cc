#include "client/import/art/image_file.h"

#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "client/import/art/art.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/bytes.h"
#include "common/files.h"
#include "common/image.h"
#include "common/png.h"
#include "common/status.h"
#include "formats/dds.h"

namespace eyebake {
namespace {

absl::Status CutShort() {
  return InvalidArgument("the image is cut short; save or copy it again");
}

absl::StatusOr<glm::ivec2> MeasurePng(std::string_view bytes) {
  constexpr size_t kSizeOffset = 16;
  ByteReader header(bytes, kSizeOffset);
  const uint32_t width = __builtin_bswap32(header.Read<uint32_t>());
  const uint32_t height = __builtin_bswap32(header.Read<uint32_t>());
  if (!header.ok()) return CutShort();
  RETURN_IF_ERROR(CheckImageSize(width, height));
  if (bytes.rfind("IEND") == std::string_view::npos) return CutShort();
  return glm::ivec2(width, height);
}

// TGA has no signature, but its second and third bytes take few values.
bool IsBmpJpegOrTga(std::string_view bytes) {
  constexpr std::string_view kTgaTypes = "\x01\x02\x03\x09\x0A\x0B";
  return bytes.starts_with("BM") || bytes.starts_with("\xFF\xD8") ||
         (bytes.size() > 2 && (bytes[1] == 0 || bytes[1] == 1) &&
          kTgaTypes.find(bytes[2]) != std::string_view::npos);
}

absl::StatusOr<glm::ivec2> MeasureWithStb(std::string_view bytes) {
  // None of these formats packs tighter.
  constexpr int64_t kMaxPixelsPerByte = 512;
  if (bytes.empty()) return InvalidArgument("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    return InvalidArgument("this is a Git LFS pointer; run `git lfs pull`");
  }
  glm::ivec2 size{0};
  if (!IsBmpJpegOrTga(bytes) ||
      !stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                             static_cast<int>(bytes.size()), &size.x, &size.y,
                             nullptr)) {
    return InvalidArgument(
        "this is not a whole PNG, BMP, TGA, JPEG or DDS file");
  }
  // A BMP that is stored from the top has a negative height.
  const int64_t height = std::abs(int64_t{size.y});
  RETURN_IF_ERROR(CheckImageSize(size.x, height));
  if (size.x * height > std::ssize(bytes) * kMaxPixelsPerByte) {
    return CutShort();
  }
  return glm::ivec2(size.x, height);
}

// stb_image reads zeros past the end without a word. Feeding it the file and
// watching how far it reads shows whether it went there.
struct WatchedBytes {
  static int Read(void* self, char* out, int wanted) {
    auto& [rest, overran] = *static_cast<WatchedBytes*>(self);
    const size_t count = rest.copy(out, wanted);
    rest.remove_prefix(count);
    // It fills its own buffer this many bytes at a time, and may get fewer.
    constexpr int kBufferBytes = 128;
    overran = overran || count == 0 ||
              (static_cast<int>(count) < wanted && wanted != kBufferBytes);
    return static_cast<int>(count);
  }
  static void Skip(void* self, int count) {
    std::string_view& rest = static_cast<WatchedBytes*>(self)->rest;
    rest.remove_prefix(std::min<size_t>(count, rest.size()));
  }
  static int AtEnd(void* self) {
    return static_cast<WatchedBytes*>(self)->rest.empty();
  }

  std::string_view rest;
  bool overran = false;
};

absl::StatusOr<Image<Rgba>> DecodeWithStb(std::string_view bytes) {
  constexpr stbi_io_callbacks kCallbacks = {
      WatchedBytes::Read, WatchedBytes::Skip, WatchedBytes::AtEnd};
  WatchedBytes source{bytes};
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kCallbacks, &source, &width, &height, nullptr,
                               STBI_rgb_alpha),
      stbi_image_free);
  if (source.overran) return CutShort();
  if (!pixels) {
    return InvalidArgument("the image cannot be decoded; save it as PNG");
  }
  Image<Rgba> image(width, height);
  std::memcpy(&image(0, 0).r, pixels.get(), image.pixels().size_bytes());
  return image;
}

}  // namespace

absl::StatusOr<ImageFile> ImageFile::Open(const std::filesystem::path& path) {
  if (!IsFile(path)) return NoSuchFile(path);
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  return FromBytes(std::move(bytes), path);
}

absl::StatusOr<ImageFile> ImageFile::FromBytes(std::string bytes,
                                               std::string name) {
  ImageFile file(std::move(bytes), std::move(name));
  ASSIGN_OR_RETURN(file.size_, InFile(file.Measure(), file.name_));
  return file;
}

ImageFile::ImageFile(std::string bytes, std::string name)
    : bytes_(std::move(bytes)), name_(std::move(name)) {
  if (bytes_.starts_with("\x89PNG")) format_ = Format::kPng;
  if (bytes_.starts_with("DDS ")) format_ = Format::kDds;
  if (bytes_.starts_with("\xFF\xD8")) format_ = Format::kJpeg;
}

absl::StatusOr<glm::ivec2> ImageFile::Measure() const {
  if (format_ == Format::kPng) return MeasurePng(bytes_);
  if (format_ == Format::kDds) return MeasureDds(bytes_);
  return MeasureWithStb(bytes_);
}

absl::StatusOr<Image<Rgba>> ImageFile::Colors() const {
  if (format_ == Format::kPng) return InFile(DecodePng(bytes_), name_);
  if (format_ == Format::kDds) return InFile(DecodeDds(bytes_), name_);
  return InFile(DecodeWithStb(bytes_), name_);
}

absl::StatusOr<Image<uint16_t>> ImageFile::Levels() const {
  if (format_ == Format::kPng) return InFile(DecodePngLevels(bytes_), name_);
  ASSIGN_OR_RETURN(const Image<Rgba> colors, Colors());
  return MapPixels(colors, [](Rgba pixel) -> uint16_t {
    return pixel.a == 0 ? 0 : pixel.r * 257;
  });
}

absl::StatusOr<Image<uint8_t>> ImageFile::PaletteIndices() const {
  return InFile(DecodePngIndices(bytes_), name_);
}

bool IsImagePath(const std::filesystem::path& path) {
  constexpr std::string_view kEndings[] = {".png", ".bmp",  ".tga",
                                           ".jpg", ".jpeg", ".dds"};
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
