#include "client/import/turret_offsets.h"

#include <map>
#include <span>

#include "client/import/art/image_file.h"
#include "client/import/art/name_pattern.h"
#include "client/roster/paths.h"
#include "client/text/csv.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/status.h"
#include "formats/lo.h"

namespace eyebake {
namespace {

constexpr int64_t kMaxFileBytes = 16 << 20;

using Points = std::vector<glm::vec2>;

absl::StatusOr<Points> ReadLo(std::string_view bytes, const Art& art) {
  ASSIGN_OR_RETURN(const OverlayPoints frames, ParseLo(bytes));
  if (std::ssize(frames) < art.directions) {
    return InvalidArgument("there are {} frames for {} directions",
                           frames.size(), art.directions);
  }
  Points points;
  for (const std::vector<glm::ivec2>& frame : frames) {
    const bool used = frame.front() != kUnusedOverlayPoint;
    points.push_back(used ? glm::vec2(frame.front()) * art.scale
                          : glm::vec2(0));
  }
  return points;
}

absl::StatusOr<Points> ReadCsv(std::string bytes, const Art& art) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::move(bytes)));
  ASSIGN_OR_RETURN(Points points, ParseOffsetCsv(text));
  const int rows = static_cast<int>(points.size());
  const int frames =
      art.poses.back().source_frame + art.DirectionsOf(art.poses.back());
  if (rows == frames) return points;
  if (std::ranges::any_of(art.poses, [&](const Art::Pose& pose) {
        return pose.turns && art.DirectionsOf(pose) != art.directions;
      })) {
    return InvalidArgument(
        "there are {} rows; the sheets differ in directions, so give one per "
        "frame ({})",
        rows, frames);
  }
  if (rows == art.directions) return points;
  if (art.mirror && art.directions > 2 && rows == 2 * (art.directions - 1)) {
    points.resize(art.directions);
    return points;
  }
  return InvalidArgument(
      "there are {} rows; give one per stored direction ({}), or one per frame "
      "({})",
      rows, art.directions, frames);
}

// Rows whose numbers count them, from 0 or 1, go by those. Others keep their
// order: the numbers may be headings, or start anew with each pose.
Points InNumberedOrder(const Points& points,
                       std::span<const std::optional<int>> numbers) {
  std::map<int, glm::vec2> numbered;
  for (size_t i = 0; i < points.size(); ++i) {
    if (numbers[i]) numbered[*numbers[i]] = points[i];
  }
  if (points.empty() || numbered.size() < points.size() ||
      numbered.rbegin()->first > std::ssize(points)) {
    return points;
  }
  Points ordered;
  for (const auto& [number, point] : numbered) ordered.push_back(point);
  return ordered;
}

// Where the points end before a pose does, those of the first pose serve.
OffsetTable Tabulate(const Points& points, const Art& art) {
  OffsetTable table;
  for (const Art::Pose& pose : art.poses) {
    const int count = art.DirectionsOf(pose);
    const bool listed = pose.source_frame + count <= std::ssize(points);
    const auto first = points.begin() + (listed ? pose.source_frame : 0);
    table.emplace_back(first, first + count);
  }
  return table;
}

}  // namespace

std::optional<OffsetTable> ReadTurretOffsets(const Art& art, ImportLog& log) {
  if (art.turret_offsets.empty()) {
    return Tabulate(Points(art.directions, glm::vec2(0)), art);
  }
  const std::filesystem::path& path = art.turret_offsets;
  absl::StatusOr<std::string> bytes =
      IsFile(path) ? ReadFile(path, kMaxFileBytes) : NoSuchFile(path);
  if (!bytes.ok()) return log.Refuse("turret_offsets", bytes.status());
  const absl::StatusOr<Points> points =
      Lowercase(path.extension().native()).starts_with(".lo")
          ? ReadLo(*bytes, art)
          : ReadCsv(*std::move(bytes), art);
  if (!points.ok()) return log.Refuse(ProblemIn(path, points.status()));
  return Tabulate(*points, art);
}

absl::StatusOr<Points> ParseOffsetCsv(std::string_view text) {
  ASSIGN_OR_RETURN(CsvReader csv, CsvReader::Open(text, {"x", "y"}));
  const std::optional<int> direction = csv.Column("direction");
  Points points;
  std::vector<std::optional<int>> numbers;
  while (csv.Next()) {
    numbers.push_back(direction ? LabelNumber(csv.Cell(*direction))
                                : std::nullopt);
    ASSIGN_OR_RETURN(const double x, csv.Number(*csv.Column("x")));
    ASSIGN_OR_RETURN(const double y, csv.Number(*csv.Column("y")));
    if (std::max(std::abs(x), std::abs(y)) > kMaxFrameSide) {
      return InvalidArgument("line {}: an offset may be {} pixels at most",
                             csv.line(), kMaxFrameSide);
    }
    points.emplace_back(x, y);
  }
  RETURN_IF_ERROR(csv.status());
  return InNumberedOrder(points, numbers);
}

}  // namespace eyebake
