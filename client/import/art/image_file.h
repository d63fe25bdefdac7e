// Reads an image file as a viewer shows it. Its contents tell the format.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_
#define EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/codecs/codec.h"
#include "common/image.h"

namespace eyebake {

// An image file in memory, not yet decoded. Errors name its path.
class ImageFile {
 public:
  // Checks the header, and suggests a near name if there is no such file.
  static absl::StatusOr<ImageFile> Open(const std::filesystem::path& path);
  static absl::StatusOr<ImageFile> FromBytes(std::string bytes,
                                             std::string name);

  glm::ivec2 size() const;
  // Its flat colours have come out noisy.
  bool lossy() const { return header_.lossy; }
  // How long each frame is shown; empty for a still image.
  const std::vector<int>& frame_ms() const { return header_.frame_ms; }
  bool loops() const { return header_.loops; }
  // What sprite tools note in a PNG; see ImageHeader.
  std::optional<glm::ivec2> origin() const { return header_.origin; }
  std::optional<glm::ivec2> cell() const { return header_.cell; }

  // One for a still image. Each is of size().
  absl::StatusOr<std::vector<Bitmap>> Frames(Samples samples) const;
  // Of the first frame.
  absl::StatusOr<Image<Rgba>> Colors() const;

 private:
  ImageFile(std::string bytes, std::string name, ImageHeader header);

  std::string bytes_;
  std::string name_;
  ImageHeader header_;
};

// Judged by the name's ending.
bool IsImagePath(const std::filesystem::path& path);

// NotFound, with the nearest name in that folder if there is one.
absl::Status NoSuchFile(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_IMAGE_FILE_H_
