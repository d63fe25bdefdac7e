#include "client/import/starcraft/grp.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "common/bytes.h"
#include "common/image.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr uint32_t kIsWide = 0x80000000;

// Nothing says so but the size of the file.
bool IsUncompressed(const Grp& grp, size_t file_size) {
  std::map<size_t, size_t> sizes;
  for (const auto& [rect, offset] : grp.frames) {
    sizes[offset & ~kIsWide] =
        size_t{1} * (rect.width + (offset & kIsWide ? 256 : 0)) * rect.height;
  }
  size_t end = sizes.begin()->first;
  for (const auto& [offset, size] : sizes) end += size;
  return end == file_size;
}

// `Side` is the type of the canvas's width and height.
template <typename Side>
absl::StatusOr<Grp> ReadFrameTable(std::string_view bytes) {
  constexpr size_t kRecordBytes = 8;
  ByteReader reader(bytes);
  const auto count = reader.Read<uint16_t>();
  Grp grp{.canvas = {reader.Read<Side>(), reader.Read<Side>()}};
  if (count == 0 || reader.remaining() < count * kRecordBytes) {
    return InvalidArgument(
        "not a whole GRP file: it claims {} frames in {} bytes", count,
        bytes.size());
  }
  grp.frames.resize(count);
  for (auto& [rect, offset] : grp.frames) {
    rect = {reader.Read<uint8_t>(), reader.Read<uint8_t>(),
            reader.Read<uint8_t>(), reader.Read<uint8_t>()};
    offset = reader.Read<uint32_t>();
  }
  grp.compressed = !IsUncompressed(grp, bytes.size());
  for (auto& [rect, offset] : grp.frames) {
    if (grp.compressed || !(offset & kIsWide)) continue;
    rect.width += 256;
    offset &= ~kIsWide;
  }
  return grp;
}

void DecodeRow(ByteReader& reader, std::span<uint8_t> row) {
  constexpr int kSkip = 0x80;
  constexpr int kRepeat = 0x40;
  while (!row.empty() && reader.ok()) {
    const int code = reader.Read<uint8_t>();
    const size_t count = code & (code >= kSkip ? kSkip - 1 : kRepeat - 1);
    const std::span<uint8_t> run = row.first(std::min(count, row.size()));
    if (code < kRepeat) {
      std::ranges::copy(reader.Take(run.size()), run.begin());
    } else if (code < kSkip) {
      std::ranges::fill(run, reader.Read<uint8_t>());
    }
    row = row.subspan(run.size());
  }
}

absl::StatusOr<Palette> ParseJasc(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string skipped;
  words >> skipped >> skipped >> skipped;
  Palette palette;
  for (Rgba& color : palette) {
    for (uint8_t* channel : {&color.r, &color.g, &color.b}) {
      int level = 0;
      if (!(words >> level) || level < 0 || level > 255) {
        return InvalidArgument(
            "colour {} of 256 is not three numbers up to 255",
            &color - palette.data());
      }
      *channel = level;
    }
    color.a = 255;
  }
  return palette;
}

}  // namespace

absl::StatusOr<Grp> ParseGrp(std::string_view bytes) {
  absl::StatusOr<Grp> grp = ReadFrameTable<uint16_t>(bytes);
  if (grp.ok() && !grp->compressed) return grp;
  // WarCraft I's are uncompressed, with a shorter header.
  absl::StatusOr<Grp> older = ReadFrameTable<uint8_t>(bytes);
  return older.ok() && !older->compressed ? older : grp;
}

absl::StatusOr<Image<uint8_t>> DecodeGrpFrame(std::string_view bytes,
                                              const Grp& grp, int number) {
  const auto& [rect, offset] = grp.frames[number];
  Image<uint8_t> indices(rect.width, rect.height);
  ByteReader data(bytes, offset);
  for (int y = 0; y < rect.height && !rect.empty(); ++y) {
    ByteReader runs(bytes, grp.compressed ? offset + data.Read<uint16_t>() : 0);
    if (grp.compressed) {
      DecodeRow(runs, indices.row(y));
    } else {
      std::ranges::copy(data.Take(rect.width), indices.row(y).begin());
    }
    if (!data.ok() || !runs.ok()) {
      return InvalidArgument("the GRP file is cut short in frame {}", number);
    }
  }
  return indices;
}

absl::StatusOr<Palette> ParsePalette(std::string_view bytes) {
  constexpr size_t kColors = Palette().size();
  constexpr size_t kRiffHeaderBytes = 24;
  if (bytes.starts_with("JASC-PAL")) return ParseJasc(bytes);
  const bool riff = bytes.starts_with("RIFF");
  const size_t step = riff ? 4 : bytes.size() / kColors;
  ByteReader reader(bytes, riff ? kRiffHeaderBytes : 0);
  if (riff ? reader.remaining() < kColors * step
           : bytes.size() != 3 * kColors && bytes.size() != 4 * kColors) {
    return InvalidArgument(
        "not a palette of 256 colours: it has {} bytes, where a .pal has 768 "
        "or 1048 and a .wpe 1024",
        bytes.size());
  }
  Palette palette;
  for (Rgba& color : palette) {
    color = {reader.Read<uint8_t>(), reader.Read<uint8_t>(),
             reader.Read<uint8_t>(), 255};
    reader.Take(step - 3);
  }
  return palette;
}

Frame PaintGrpFrame(const Image<uint8_t>& indices, const Palette& palette) {
  constexpr int kFirstTeamIndex = 8;
  constexpr std::array<uint8_t, 8> kTeamLevels = {255, 222, 189, 156,
                                                  124, 91,  58,  25};
  const auto is_team = [&](int index) {
    return index >= kFirstTeamIndex &&
           index < kFirstTeamIndex + std::ssize(kTeamLevels);
  };
  const auto paint = [&](int index) {
    if (!is_team(index)) return index == 0 ? Rgba{} : palette[index];
    const uint8_t level = kTeamLevels[index - kFirstTeamIndex];
    return Rgba{level, level, level, 255};
  };
  const auto mask = [&](int index) -> uint8_t {
    return is_team(index) ? 255 : 0;
  };
  return {.color = MapPixels(indices, paint), .team = MapPixels(indices, mask)};
}

}  // namespace eyebake
