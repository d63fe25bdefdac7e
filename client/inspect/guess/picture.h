// An image as `init` looks at it: with its background cleared.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/guess/boxes.h"
#include "common/image.h"

namespace eyebake {

struct Picture {
  glm::ivec2 size() const { return {image.width(), image.height()}; }
  int frames() const { return 1 + static_cast<int>(later.size()); }

  Image<Rgba> image;
  // The other frames of an animated file.
  std::vector<Image<Rgba>> later;
  // The file's, with any gaps between its `boxes`, which `image` lacks.
  glm::ivec2 stored_size{0};
  // The file has no transparency, and no boxes.
  bool opaque = false;
  // The colour that was cleared.
  std::optional<Rgba> key;
  // If the file states it, or draws it.
  std::optional<glm::ivec2> cell;
  std::optional<Boxes> boxes;
};

absl::StatusOr<Picture> LoadPicture(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_
