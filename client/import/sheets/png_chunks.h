// What sprite tools note in a PNG beside its pixels.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_PNG_CHUNKS_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_PNG_CHUNKS_H_

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

struct PngChunks {
  // Doom's grAb chunk: the sprite's origin, from the top left corner.
  std::optional<glm::ivec2> origin;
  // OpenRA's text chunks FrameSize and FrameAmount.
  std::optional<glm::ivec2> frame_size;
  std::optional<int> frame_count;
};

// A file of another format has none.
absl::StatusOr<PngChunks> ParsePngChunks(std::string_view bytes);
// Errors name the path.
absl::StatusOr<PngChunks> ReadPngChunks(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_PNG_CHUNKS_H_
