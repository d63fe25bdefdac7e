#include "formats/anim.h"

#include <algorithm>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::string_view kMagic = "ANIM";
constexpr int kLayerSlots = 10;
constexpr size_t kLayerNameBytes = 32;
constexpr uint8_t kManyEntries = 1;
constexpr uint8_t kOneEntry = 2;
// Entries past these follow the one before them.
constexpr size_t kOffsetSlots = 999;
constexpr uint32_t kUnusedSlot = 0xFFFFFFFF;
constexpr uint16_t kNoReference = 0xFFFF;
constexpr size_t kEntryBytes = 12;
constexpr size_t kTextureRecordBytes = 12;
constexpr size_t kFrameBytes = 16;

template <typename T>
glm::ivec2 ReadPair(ByteReader& reader) {
  return {reader.Read<T>(), reader.Read<T>()};
}

void AppendPair(glm::ivec2 pair, std::string& out) {
  AppendBytes<uint16_t>(pair.x, out);
  AppendBytes<uint16_t>(pair.y, out);
}

class EntryReader {
 public:
  EntryReader(std::string_view bytes, size_t layer_count)
      : bytes_(bytes), layer_count_(layer_count) {}

  // Where the last entry ended.
  size_t end() const { return end_; }

  absl::StatusOr<AnimEntry> Read(size_t offset) {
    ByteReader reader(bytes_, offset);
    const auto frame_count = reader.Read<uint16_t>();
    const auto reference = reader.Read<uint16_t>();
    AnimEntry entry{.canvas = ReadPair<uint16_t>(reader)};
    ByteReader frames(bytes_, reader.Read<uint32_t>());
    if (!reader.ok()) return InvalidArgument("its header is cut off");
    end_ = reader.offset();
    if (frame_count == 0) {
      if (reference != kNoReference) entry.reference = reference;
      return entry;
    }
    while (entry.textures.size() < layer_count_) {
      ASSIGN_OR_RETURN(entry.textures.emplace_back(), ReadTexture(reader));
    }
    RETURN_IF_ERROR(Claim(frames, frame_count * kFrameBytes, "frame table"));
    entry.frames.resize(frame_count);
    for (AnimFrame& frame : entry.frames) {
      const glm::ivec2 corner = ReadPair<uint16_t>(frames);
      frame.offset = ReadPair<int16_t>(frames);
      const glm::ivec2 size = ReadPair<uint16_t>(frames);
      frame.rect = {corner.x, corner.y, size.x, size.y};
      frame.flags = frames.Read<uint32_t>();
    }
    end_ = frames.offset();
    return entry;
  }

 private:
  absl::StatusOr<AnimTexture> ReadTexture(ByteReader& reader) {
    const auto offset = reader.Read<uint32_t>();
    const auto length = reader.Read<uint32_t>();
    const glm::ivec2 size = ReadPair<uint16_t>(reader);
    if (!reader.ok()) return InvalidArgument("its layer records are cut off");
    if (offset == 0) return AnimTexture{};
    RETURN_IF_ERROR(Claim(ByteReader(bytes_, offset), length, "texture"));
    return AnimTexture{bytes_.substr(offset, length), size};
  }

  // Entries may share data, but not so much that copies would fill the memory.
  absl::Status Claim(const ByteReader& at, size_t length,
                     std::string_view what) {
    constexpr size_t kMaxSharing = 8;
    if (!at.ok() || at.remaining() < length) {
      return InvalidArgument("its {} at byte {} is cut off", what, at.offset());
    }
    claimed_ += length;
    if (claimed_ <= kMaxSharing * bytes_.size()) return absl::OkStatus();
    return InvalidArgument("its data overlaps that of too many others");
  }

  std::string_view bytes_;
  size_t layer_count_;
  size_t end_ = 0;
  size_t claimed_ = 0;
};

void AppendEntry(const AnimEntry& entry, std::string& out) {
  const size_t first_texture =
      out.size() + kEntryBytes + kTextureRecordBytes * entry.textures.size();
  size_t frame_table = first_texture;
  for (const AnimTexture& texture : entry.textures) {
    frame_table += texture.bytes.size();
  }
  AppendBytes<uint16_t>(entry.frames.size(), out);
  AppendBytes<uint16_t>(entry.reference.value_or(kNoReference), out);
  AppendPair(entry.canvas, out);
  AppendBytes<uint32_t>(entry.frames.empty() ? 0 : frame_table, out);
  size_t offset = first_texture;
  for (const AnimTexture& texture : entry.textures) {
    AppendBytes<uint32_t>(texture.bytes.empty() ? 0 : offset, out);
    AppendBytes<uint32_t>(texture.bytes.size(), out);
    AppendPair(texture.size, out);
    offset += texture.bytes.size();
  }
  for (const AnimTexture& texture : entry.textures) out += texture.bytes;
  for (const AnimFrame& frame : entry.frames) {
    AppendPair({frame.rect.x, frame.rect.y}, out);
    AppendPair(frame.offset, out);
    AppendPair({frame.rect.width, frame.rect.height}, out);
    AppendBytes<uint32_t>(frame.flags, out);
  }
}

}  // namespace

std::optional<int> AnimFile::EntryOf(int image_id) const {
  int index = holds_many ? image_id : 0;
  if (index < std::ssize(entries)) {
    index = entries[index].reference.value_or(index);
  }
  if (index >= std::ssize(entries) || entries[index].frames.empty()) {
    return std::nullopt;
  }
  return index;
}

absl::StatusOr<AnimFile> ParseAnim(std::string_view bytes) {
  ByteReader header(bytes);
  if (header.Take(kMagic.size()) != kMagic) {
    return InvalidArgument("not an .anim file: it does not start with ANIM");
  }
  AnimFile file{.scale = header.Read<uint8_t>()};
  const auto kind = header.Read<uint8_t>();
  header.Take(2);
  const auto layer_count = header.Read<uint16_t>();
  const auto entry_count = header.Read<uint16_t>();
  for (int slot = 0; slot < kLayerSlots; ++slot) {
    const std::string_view name = header.Take(kLayerNameBytes);
    if (slot < layer_count) {
      file.layers.emplace_back(name.substr(0, name.find('\0')));
    }
  }
  file.holds_many = kind == kManyEntries;
  ByteReader slots(header.Take(file.holds_many ? 4 * kOffsetSlots : 0));
  if (!header.ok()) return InvalidArgument("the .anim file is cut short");
  if ((file.scale != 1 && file.scale != 2 && file.scale != 4) ||
      (kind != kOneEntry && kind != kManyEntries) ||
      layer_count > kLayerSlots) {
    return InvalidArgument(
        "the .anim header is of no known form: scale {}, kind {}, {} layers",
        file.scale, kind, layer_count);
  }
  EntryReader reader(bytes, layer_count);
  for (size_t i = 0; i < (file.holds_many ? entry_count : 1); ++i) {
    const size_t offset = !file.holds_many   ? header.offset()
                          : i < kOffsetSlots ? slots.Read<uint32_t>()
                                             : reader.end();
    absl::StatusOr<AnimEntry> entry =
        offset == kUnusedSlot ? AnimEntry{} : reader.Read(offset);
    if (!entry.ok()) {
      return InvalidArgument("entry {} is damaged: {}; extract the file again",
                             i, Message(entry.status()));
    }
    file.entries.push_back(*std::move(entry));
  }
  return file;
}

std::string WriteAnim(const AnimFile& file) {
  std::string out(kMagic);
  AppendBytes<uint8_t>(file.scale, out);
  AppendBytes<uint8_t>(file.holds_many ? kManyEntries : kOneEntry, out);
  AppendBytes<uint16_t>(0, out);
  AppendBytes<uint16_t>(file.layers.size(), out);
  AppendBytes<uint16_t>(file.entries.size(), out);
  for (int slot = 0; slot < kLayerSlots; ++slot) {
    std::string name = slot < std::ssize(file.layers) ? file.layers[slot] : "";
    name.resize(kLayerNameBytes);
    out += name;
  }
  const size_t slots = out.size();
  if (file.holds_many) out.append(4 * kOffsetSlots, '\xFF');
  for (size_t i = 0; i < file.entries.size(); ++i) {
    const AnimEntry& entry = file.entries[i];
    if (file.holds_many && i < kOffsetSlots) {
      if (entry.frames.empty() && !entry.reference) continue;
      const auto offset = static_cast<uint32_t>(out.size());
      std::memcpy(&out[slots + 4 * i], &offset, sizeof offset);
    }
    AppendEntry(entry, out);
  }
  return out;
}

}  // namespace eyebake
