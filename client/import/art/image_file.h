// Reads PNG, BMP, TGA, JPEG and DDS, told apart by their contents.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_
#define EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_

#include <filesystem>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/image.h"

namespace eyebake {

// An image file in memory, not yet decoded. Errors name its path.
class ImageFile {
 public:
  // Checks the header, and suggests a near name if there is no such file.
  static absl::StatusOr<ImageFile> Open(const std::filesystem::path& path);
  static absl::StatusOr<ImageFile> FromBytes(std::string bytes,
                                             std::string name);

  glm::ivec2 size() const { return size_; }
  // Its flat colours have come out noisy.
  bool lossy() const { return format_ == Format::kJpeg; }

  absl::StatusOr<Image<Rgba>> Colors() const;
  // The first channel on a 16-bit scale; 0 where the pixel is transparent.
  absl::StatusOr<Image<uint16_t>> Levels() const;
  absl::StatusOr<Image<uint8_t>> PaletteIndices() const;

 private:
  enum class Format { kPng, kDds, kJpeg, kBmpOrTga };

  ImageFile(std::string bytes, std::string name);
  absl::StatusOr<glm::ivec2> Measure() const;

  std::string bytes_;
  std::string name_;
  Format format_ = Format::kBmpOrTga;
  glm::ivec2 size_{0};
};

// Judged by the name's ending.
bool IsImagePath(const std::filesystem::path& path);

// NotFound, with the nearest name in that folder if there is one.
absl::Status NoSuchFile(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_
