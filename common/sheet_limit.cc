#include "common/sheet_limit.h"

#include <algorithm>

#include "common/status.h"

namespace eyebake {

absl::Status CheckSheetSize(glm::ivec2 cell, size_t directions, size_t poses) {
  const int64_t width = cell.x * static_cast<int64_t>(directions);
  const int64_t height = cell.y * static_cast<int64_t>(poses);
  if (std::max(width, height) <= kMaxImageSide &&
      width * height <= kMaxImagePixels) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "{} poses in {} directions at {} x {} px need a sheet of {} x {} px, "
      "and the limit is {} px a side and {} million in all",
      poses, directions, cell.x, cell.y, width, height, kMaxImageSide,
      kMaxImagePixels / 1'000'000);
}

}  // namespace eyebake
