#include "common/sprite.h"

#include <algorithm>

#include "common/status.h"

namespace eyebake {

Rect CoveredBounds(const Image<Rgba>& image) {
  int left = image.width();
  int right = 0;
  int top = image.height();
  int bottom = 0;
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> row = image.row(y);
    int first = 0;
    int last = image.width();
    while (first < last && row[first].a == 0) ++first;
    while (first < last && row[last - 1].a == 0) --last;
    if (first == last) continue;
    left = std::min(left, first);
    right = std::max(right, last);
    top = std::min(top, y);
    bottom = y + 1;
  }
  if (bottom == 0) return {};
  return {left, top, right - left, bottom - top};
}

Frame Trimmed(const Frame& frame) {
  Frame trimmed{.heading = frame.heading, .source_frame = frame.source_frame};
  const Rect covered = CoveredBounds(frame.color);
  if (covered.empty()) return trimmed;

  Rect kept{std::max(covered.x - 1, 0), std::max(covered.y - 1, 0)};
  kept.width =
      std::min(covered.x + covered.width + 1, frame.color.width()) - kept.x;
  kept.height =
      std::min(covered.y + covered.height + 1, frame.color.height()) - kept.y;
  const auto cut = [&]<typename Pixel>(const Image<Pixel>& layer) {
    if (layer.empty()) return Image<Pixel>();
    Image<Pixel> part = layer.Crop(kept);
    for (int y = 0; y < kept.height; ++y) {
      const Rgba* color = &frame.color(kept.x, kept.y + y);
      for (Pixel& pixel : part.row(y))
        pixel = color++->a != 0 ? pixel : Pixel{};
    }
    return part;
  };
  trimmed.pivot = frame.pivot - glm::vec2(kept.x, kept.y);
  trimmed.color = cut(frame.color);
  trimmed.depth = cut(frame.depth);
  trimmed.normal = cut(frame.normal);
  trimmed.team = cut(frame.team);
  trimmed.shadow = cut(frame.shadow);
  for (const NamedLayer& extra : frame.extras) {
    trimmed.extras.push_back({extra.name, cut(extra.pixels)});
  }
  return trimmed;
}

Frame Mirrored(Frame frame) {
  frame.heading = Wrapped(-frame.heading);
  frame.pivot.x = static_cast<float>(frame.color.width()) - frame.pivot.x;
  ForEachLayer(frame, [](auto& layer) {
    for (int y = 0; y < layer.height(); ++y) std::ranges::reverse(layer.row(y));
  });
  for (Rgba& normal : frame.normal.pixels()) {
    if (normal != Rgba{}) normal.r = 255 - normal.r;
  }
  return frame;
}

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
