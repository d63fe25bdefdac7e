#include <algorithm>
#include <map>

#include "client/import/sheets/atlas_formats.h"
#include "client/text/json_number.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxTaggedFrames = 1 << 20;

absl::StatusOr<glm::ivec2> ReadPair(const Json& frame, std::string_view member,
                                    std::string_view a, std::string_view b,
                                    int max) {
  const std::optional<int> first = IntegerOf(Member(frame, member), a, 0, max);
  const std::optional<int> second = IntegerOf(Member(frame, member), b, 0, max);
  if (first && second) return glm::ivec2(*first, *second);
  return InvalidArgument("\"{}\" needs {} and {}, whole numbers from 0 to {}",
                         member, a, b, max);
}

absl::StatusOr<SheetCell> ReadCell(const Json& frame) {
  ASSIGN_OR_RETURN(const glm::ivec2 corner,
                   ReadPair(frame, "frame", "x", "y", kMaxImageSide));
  ASSIGN_OR_RETURN(const glm::ivec2 size,
                   ReadPair(frame, "frame", "w", "h", kMaxFrameSide));
  glm::ivec2 canvas = size;
  glm::ivec2 offset{0};
  if (!Member(frame, "sourceSize").is_null()) {
    ASSIGN_OR_RETURN(canvas,
                     ReadPair(frame, "sourceSize", "w", "h", kMaxFrameSide));
  }
  if (!Member(frame, "spriteSourceSize").is_null()) {
    ASSIGN_OR_RETURN(
        offset, ReadPair(frame, "spriteSourceSize", "x", "y", kMaxFrameSide));
  }
  const Json& anchor =
      Member(frame, Member(frame, "pivot").is_null() ? "anchor" : "pivot");
  const glm::dvec2 share(NumberOf(anchor, "x").value_or(0.5),
                         NumberOf(anchor, "y").value_or(0.5));
  constexpr double kFarthestShare = 8;
  if (std::max(std::abs(share.x), std::abs(share.y)) > kFarthestShare) {
    return InvalidArgument("its pivot must be in fractions of the canvas");
  }
  // Exporters round the fraction, which would blur a pivot on a pixel's edge.
  constexpr double kPivotSteps = 16;
  const glm::dvec2 pivot =
      glm::round(share * glm::dvec2(canvas) * kPivotSteps) / kPivotSteps;
  return SheetCell{.rect = {corner.x, corner.y, size.x, size.y},
                   .rotated = Member(frame, "rotated") == true ||
                              Lowercase(TextOf(frame, "rotated")) == "true",
                   .canvas = {offset.x, offset.y, canvas.x, canvas.y},
                   .pivot = pivot};
}

absl::Status ReadFrames(const Json& frames, const std::string& image,
                        AtlasIndex& atlas) {
  constexpr int kMaxMs = 3'600'000;
  for (const auto& [key, item] : frames.items()) {
    const std::string name =
        frames.is_object() ? key : TextOf(item, "filename");
    const absl::StatusOr<SheetCell> cell = ReadCell(item);
    if (!cell.ok()) {
      return Annotate(
          cell.status(),
          fmt::format("frame {} {}", atlas.frames.size(), Quoted(name)));
    }
    const glm::vec2 canvas(cell->canvas.width, cell->canvas.height);
    atlas.pivot_stated = atlas.pivot_stated || cell->pivot != canvas / 2.0F;
    atlas.frames.push_back({.name = name,
                            .image = image,
                            .cell = *cell,
                            .ms = IntegerOf(item, "duration", 1, kMaxMs)});
  }
  return absl::OkStatus();
}

absl::Status ReadTags(const Json& tags, AtlasIndex& atlas) {
  const int last = static_cast<int>(atlas.frames.size()) - 1;
  size_t tagged = 0;
  for (const Json& item : tags) {
    const std::string direction = Lowercase(TextOf(item, "direction"));
    AtlasTag tag{.name = TextOf(item, "name"),
                 .reverse = direction.ends_with("reverse"),
                 .pingpong = direction.starts_with("pingpong"),
                 .loop = NumberOf(item, "repeat").value_or(0) == 0};
    if (tag.name.empty()) tag.name = fmt::format("tag_{}", atlas.tags.size());
    const std::optional<int> from = IntegerOf(item, "from", 0, last);
    const std::optional<int> to = IntegerOf(item, "to", from.value_or(0), last);
    if (!from || !to) {
      return InvalidArgument("the tag {} must run within frames 0 to {}",
                             Quoted(tag.name), last);
    }
    for (int frame = *from; frame <= *to; ++frame) tag.frames.push_back(frame);
    if ((tagged += tag.frames.size()) > kMaxTaggedFrames) {
      return InvalidArgument("the tags cover over {} frames", kMaxTaggedFrames);
    }
    atlas.tags.push_back(std::move(tag));
  }
  return absl::OkStatus();
}

absl::Status ReadAnimations(const Json& animations, AtlasIndex& atlas) {
  std::map<std::string_view, int> by_name;
  for (int i = 0; i < std::ssize(atlas.frames); ++i) {
    by_name.emplace(atlas.frames[i].name, i);
  }
  for (const auto& [name, frames] : animations.items()) {
    AtlasTag tag{.name = name};
    for (const Json& item : frames) {
      const std::string frame =
          item.is_string() ? item.get<std::string>() : JsonText(item);
      if (!by_name.contains(frame)) {
        return InvalidArgument("the animation {} names {}, which is no frame",
                               Quoted(tag.name), Quoted(frame));
      }
      tag.frames.push_back(by_name[frame]);
    }
    if (!tag.frames.empty()) atlas.tags.push_back(std::move(tag));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<AtlasIndex> ParseAtlasJson(std::string_view text) {
  ASSIGN_OR_RETURN(const Json root, ParseJson(text));
  const Json& meta = Member(root, "meta");
  AtlasIndex atlas;
  RETURN_IF_ERROR(
      ReadFrames(Member(root, "frames"), TextOf(meta, "image"), atlas));
  for (const Json& sheet : Member(root, "textures")) {
    RETURN_IF_ERROR(
        ReadFrames(Member(sheet, "frames"), TextOf(sheet, "image"), atlas));
  }
  if (atlas.frames.empty()) {
    return InvalidArgument(
        "there are no \"frames\"; {}",
        Member(root, "frame_count").is_null()
            ? "an atlas is TexturePacker or Aseprite JSON, or CSV"
            : "name an Animosity export with `sprite`, not `atlas`");
  }
  RETURN_IF_ERROR(ReadTags(Member(meta, "frameTags"), atlas));
  RETURN_IF_ERROR(ReadAnimations(Member(root, "animations"), atlas));
  atlas.scale = static_cast<float>(
      std::clamp(NumberOf(meta, "scale").value_or(1), 0.01, 100.0));
  return atlas;
}

}  // namespace eyebake
