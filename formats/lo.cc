#include "formats/lo.h"

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {

absl::StatusOr<OverlayPoints> ParseLo(std::string_view bytes) {
  constexpr uint32_t kMaxFrames = 16384;
  constexpr uint32_t kMaxPoints = 256;
  ByteReader table(bytes);
  const auto frame_count = table.Read<uint32_t>();
  const auto point_count = table.Read<uint32_t>();
  if (frame_count == 0 || frame_count > kMaxFrames || point_count == 0 ||
      point_count > kMaxPoints) {
    return InvalidArgument(
        "not an LO file: it claims {} frames of {} points, and the limits are "
        "{} and {}",
        frame_count, point_count, kMaxFrames, kMaxPoints);
  }
  OverlayPoints frames;
  while (frames.size() < frame_count) {
    ByteReader points(bytes, table.Read<uint32_t>());
    for (glm::ivec2& point : frames.emplace_back(point_count)) {
      point = {points.Read<int8_t>(), points.Read<int8_t>()};
    }
    if (!table.ok() || !points.ok()) {
      return InvalidArgument("the LO file is cut short at frame {}",
                             frames.size() - 1);
    }
  }
  return frames;
}

std::string WriteLo(const OverlayPoints& frames) {
  const size_t point_count = frames.empty() ? 0 : frames.front().size();
  std::string out;
  AppendBytes<uint32_t>(frames.size(), out);
  AppendBytes<uint32_t>(point_count, out);
  const size_t first_list = out.size() + sizeof(uint32_t) * frames.size();
  for (size_t i = 0; i < frames.size(); ++i) {
    AppendBytes<uint32_t>(first_list + 2 * point_count * i, out);
  }
  for (const std::vector<glm::ivec2>& points : frames) {
    for (const glm::ivec2 point : points) {
      AppendBytes<int8_t>(point.x, out);
      AppendBytes<int8_t>(point.y, out);
    }
  }
  return out;
}

}  // namespace eyebake
