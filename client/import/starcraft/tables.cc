#include "client/import/starcraft/tables.h"

#include <algorithm>
#include <climits>
#include <span>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A table is stored column by column.
struct Column {
  // Its number in `Dat+`.
  int number;
  // Its place and the bytes of a value in the classic form.
  size_t offset;
  size_t width;
};

struct ClassicForm {
  size_t bytes;
  size_t entries;
};

// By entry, then in the order of the columns asked for.
using Rows = std::vector<std::vector<uint32_t>>;

absl::Status ReadColumn(std::string_view bytes, const Column& column,
                        Rows& rows) {
  ByteReader reader(bytes, column.offset);
  for (std::vector<uint32_t>& row : rows) {
    uint64_t value = 0;
    reader.Take(column.width)
        .copy(reinterpret_cast<char*>(&value), column.width);
    row.push_back(static_cast<uint32_t>(value));
  }
  if (reader.ok()) return absl::OkStatus();
  return InvalidArgument("the table is cut short in column {}", column.number);
}

absl::StatusOr<Rows> ReadExtended(std::string_view bytes,
                                  std::span<const Column> wanted) {
  constexpr uint32_t kMaxEntries = 65536;
  constexpr size_t kCountsOffset = 8;
  ByteReader header(bytes, kCountsOffset);
  const auto entries = header.Read<uint32_t>();
  const auto column_count = header.Read<uint32_t>();
  if (entries > kMaxEntries) {
    return InvalidArgument("the table claims {} entries, and the limit is {}",
                           entries, kMaxEntries);
  }
  std::vector<Column> columns;
  while (header.ok() && columns.size() < column_count) {
    const int number = header.Read<uint16_t>();
    const size_t width = size_t{1} << (header.Read<uint16_t>() & 3);
    const size_t offset = header.Read<uint32_t>();
    if (offset + header.Read<uint32_t>() > bytes.size()) break;
    columns.push_back({number, offset, width});
  }
  if (!header.ok() || columns.size() < column_count) {
    return InvalidArgument("the table is cut short");
  }
  Rows rows(entries);
  for (const Column& column : wanted) {
    const auto found =
        std::ranges::find(columns, column.number, &Column::number);
    if (found == columns.end()) {
      return InvalidArgument("the table has no column {}", column.number);
    }
    RETURN_IF_ERROR(ReadColumn(bytes, *found, rows));
  }
  return rows;
}

absl::StatusOr<Rows> ReadTable(std::string_view bytes, ClassicForm classic,
                               std::span<const Column> wanted) {
  if (bytes.starts_with("Dat+")) return ReadExtended(bytes, wanted);
  if (bytes.size() != classic.bytes) {
    return InvalidArgument(
        "the table has {} bytes, but should have {} or start with Dat+",
        bytes.size(), classic.bytes);
  }
  Rows rows(classic.entries);
  for (const Column& column : wanted) {
    RETURN_IF_ERROR(ReadColumn(bytes, column, rows));
  }
  return rows;
}

int ToId(uint32_t value) {
  return static_cast<int>(std::min<uint32_t>(value, INT_MAX));
}

absl::StatusOr<std::vector<int>> ReadFirstColumn(std::string_view bytes,
                                                 ClassicForm classic) {
  constexpr Column kFirst[] = {{0, 0, 2}};
  ASSIGN_OR_RETURN(const Rows rows, ReadTable(bytes, classic, kFirst));
  std::vector<int> ids;
  for (const std::vector<uint32_t>& row : rows) ids.push_back(ToId(row[0]));
  return ids;
}

UnitKind KindOf(uint32_t movement, uint32_t flags) {
  constexpr uint32_t kIsBuilding = 0x1;
  constexpr uint32_t kIsFlyer = 0x4;
  constexpr uint32_t kIsTurret = 0x10;
  constexpr uint32_t kHovers = 0xC1;
  if (flags & kIsTurret) return UnitKind::kTurret;
  if (flags & kIsBuilding) return UnitKind::kBuilding;
  if (flags & kIsFlyer) return UnitKind::kFlyer;
  return movement == kHovers ? UnitKind::kHover : UnitKind::kGround;
}

}  // namespace

absl::StatusOr<std::vector<UnitRecord>> ParseUnitsDat(std::string_view bytes) {
  constexpr size_t kBytesBeforeBroodWar = 19192;
  constexpr uint32_t kNoUnit = 228;
  constexpr uint32_t kRegenerates = 0x80;
  constexpr uint32_t kOrganic = 0x10000;
  constexpr uint32_t kMechanical = 0x40000000;
  const bool old = bytes.size() == kBytesBeforeBroodWar;
  // Flingy, turret, movement, flags.
  const Column columns[] = {
      {0, 0, 1}, {1, 228, 2}, {10, 4296, 1}, {22, old ? 6576U : 7032U, 4}};
  ASSIGN_OR_RETURN(
      const Rows rows,
      ReadTable(bytes, {old ? kBytesBeforeBroodWar : 19876, 228}, columns));
  std::vector<UnitRecord> units;
  for (const std::vector<uint32_t>& row : rows) {
    units.push_back({.flingy = ToId(row[0]),
                     .kind = KindOf(row[2], row[3]),
                     .flesh = (row[3] & (kOrganic | kMechanical)) == kOrganic,
                     .regenerates = (row[3] & kRegenerates) != 0});
    if (row[1] != kNoUnit) units.back().turret = ToId(row[1]);
  }
  return units;
}

absl::StatusOr<std::vector<int>> ParseFlingyDat(std::string_view bytes) {
  constexpr size_t kBytesPerEntry = 15;
  constexpr size_t kEntriesBeforeBroodWar = 184;
  const size_t entries = bytes.size() == kEntriesBeforeBroodWar * kBytesPerEntry
                             ? kEntriesBeforeBroodWar
                             : 209;
  return ReadFirstColumn(bytes, {entries * kBytesPerEntry, entries});
}

absl::StatusOr<std::vector<int>> ParseSpritesDat(std::string_view bytes) {
  // The first 130 entries take 4 bytes each, and the rest 7.
  constexpr size_t kShortEntries = 130;
  constexpr size_t kShortBytes = 520;
  if (bytes.size() < kShortBytes || (bytes.size() - kShortBytes) % 7 != 0) {
    return ReadFirstColumn(bytes, {3229, 517});
  }
  return ReadFirstColumn(
      bytes, {bytes.size(), kShortEntries + (bytes.size() - kShortBytes) / 7});
}

absl::StatusOr<std::vector<ImageRecord>> ParseImagesDat(
    std::string_view bytes) {
  constexpr Column kColumns[] = {
      {0, 0, 4}, {11, 25974, 4}, {1, 3996, 1}, {5, 7992, 1}, {7, 9990, 4}};
  ASSIGN_OR_RETURN(const Rows rows, ReadTable(bytes, {37962, 999}, kColumns));
  std::vector<ImageRecord> images;
  for (const std::vector<uint32_t>& row : rows) {
    images.push_back({.grp_name = ToId(row[0]),
                      .turret_offsets_name = ToId(row[1]),
                      .turns = row[2] != 0,
                      .draw_function = ToId(row[3]),
                      .script = ToId(row[4])});
  }
  return images;
}

absl::StatusOr<std::vector<ImageRelation>> ParseImagesRel(
    std::string_view bytes) {
  constexpr size_t kRecordBytes = 8;
  constexpr uint32_t kShadowOrGlow = 0x8 | 0x10;
  constexpr uint32_t kUsesOthersFile = 0x200;
  if (bytes.size() % kRecordBytes != 0) {
    return InvalidArgument("the table has {} bytes, not {} for each image",
                           bytes.size(), kRecordBytes);
  }
  ByteReader reader(bytes);
  std::vector<ImageRelation> relations(bytes.size() / kRecordBytes);
  for (ImageRelation& relation : relations) {
    const auto type = reader.Read<uint32_t>();
    const auto other = reader.Read<int32_t>();
    if (type & kUsesOthersFile && other >= 0) relation.file_of = other;
    relation.is_shadow_or_glow = type & kShadowOrGlow;
  }
  return relations;
}

absl::StatusOr<std::vector<std::string>> ParseTbl(std::string_view bytes) {
  constexpr size_t kMaxPathBytes = 260;
  ByteReader table(bytes);
  const auto count = table.Read<uint16_t>();
  std::vector<std::string> strings;
  while (table.ok() && strings.size() < count) {
    const size_t offset =
        std::min<size_t>(table.Read<uint16_t>(), bytes.size());
    const std::string_view text = bytes.substr(offset, kMaxPathBytes);
    if (text.find('\0') == std::string_view::npos) break;
    strings.emplace_back(text.data());
  }
  if (table.ok() && strings.size() == count) return strings;
  return InvalidArgument("the table is cut short or damaged at string {}",
                         strings.size() + 1);
}

}  // namespace eyebake
