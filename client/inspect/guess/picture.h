// An image as `init` looks at it: the first frame, with its background cleared.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>

#include "absl/status/statusor.h"
#include "common/image.h"

namespace eyebake {

struct Picture {
  glm::ivec2 size() const { return {image.width(), image.height()}; }

  Image<Rgba> image;
  // The file has no transparency.
  bool opaque = false;
  // The colour that was cleared.
  std::optional<Rgba> key;
  // If the file states it.
  std::optional<glm::ivec2> cell;
};

absl::StatusOr<Picture> LoadPicture(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_PICTURE_H_
