#include <algorithm>
#include <map>

#include "client/import/sheets/atlas_formats.h"
#include "client/text/json.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxTaggedFrames = 1 << 20;

absl::StatusOr<glm::ivec2> ReadPair(const JsonValue& frame,
                                    std::string_view member, std::string_view a,
                                    std::string_view b, int max) {
  const std::optional<int> first = frame[member][a].Integer(0, max);
  const std::optional<int> second = frame[member][b].Integer(0, max);
  if (first && second) return glm::ivec2(*first, *second);
  return InvalidArgument("\"{}\" needs {} and {}, whole numbers from 0 to {}",
                         member, a, b, max);
}

absl::StatusOr<SheetCell> ReadCell(const JsonValue& frame) {
  ASSIGN_OR_RETURN(const glm::ivec2 corner,
                   ReadPair(frame, "frame", "x", "y", kMaxImageSide));
  ASSIGN_OR_RETURN(const glm::ivec2 size,
                   ReadPair(frame, "frame", "w", "h", kMaxFrameSide));
  glm::ivec2 canvas = size;
  glm::ivec2 offset{0};
  if (!frame["sourceSize"].is_null()) {
    ASSIGN_OR_RETURN(canvas,
                     ReadPair(frame, "sourceSize", "w", "h", kMaxFrameSide));
  }
  if (!frame["spriteSourceSize"].is_null()) {
    ASSIGN_OR_RETURN(
        offset, ReadPair(frame, "spriteSourceSize", "x", "y", kMaxFrameSide));
  }
  const JsonValue& anchor =
      frame[frame["pivot"].is_null() ? "anchor" : "pivot"];
  const glm::dvec2 share(anchor["x"].Number().value_or(0.5),
                         anchor["y"].Number().value_or(0.5));
  constexpr double kFarthestShare = 8;
  if (std::max(std::abs(share.x), std::abs(share.y)) > kFarthestShare) {
    return InvalidArgument("its pivot must be in fractions of the canvas");
  }
  // Exporters round the fraction, which would blur a pivot on a pixel's edge.
  constexpr double kPivotSteps = 16;
  const glm::dvec2 pivot =
      glm::round(share * glm::dvec2(canvas) * kPivotSteps) / kPivotSteps;
  const JsonValue& rotated = frame["rotated"];
  return SheetCell{.rect = {corner.x, corner.y, size.x, size.y},
                   .rotated = rotated.flag || Lowercase(rotated.text) == "true",
                   .canvas = {offset.x, offset.y, canvas.x, canvas.y},
                   .pivot = pivot};
}

absl::Status ReadFrames(const JsonValue& frames, const std::string& image,
                        AtlasIndex& atlas) {
  constexpr int kMaxMs = 3'600'000;
  for (const JsonValue& item : frames.items) {
    const std::string& name =
        item.key.empty() ? item["filename"].text : item.key;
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
                            .ms = item["duration"].Integer(1, kMaxMs)});
  }
  return absl::OkStatus();
}

absl::Status ReadTags(const JsonValue& tags, AtlasIndex& atlas) {
  const int last = static_cast<int>(atlas.frames.size()) - 1;
  size_t tagged = 0;
  for (const JsonValue& item : tags.items) {
    const std::string direction = Lowercase(item["direction"].text);
    AtlasTag tag{.name = item["name"].text,
                 .reverse = direction.ends_with("reverse"),
                 .pingpong = direction.starts_with("pingpong"),
                 .loop = item["repeat"].Number().value_or(0) == 0};
    if (tag.name.empty()) tag.name = fmt::format("tag_{}", atlas.tags.size());
    const std::optional<int> from = item["from"].Integer(0, last);
    const std::optional<int> to = item["to"].Integer(from.value_or(0), last);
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

absl::Status ReadAnimations(const JsonValue& animations, AtlasIndex& atlas) {
  std::map<std::string_view, int> by_name;
  for (int i = 0; i < std::ssize(atlas.frames); ++i) {
    by_name.emplace(atlas.frames[i].name, i);
  }
  for (const JsonValue& animation : animations.items) {
    AtlasTag tag{.name = animation.key};
    for (const JsonValue& frame : animation.items) {
      if (!by_name.contains(frame.text)) {
        return InvalidArgument("the animation {} names {}, which is no frame",
                               Quoted(tag.name), Quoted(frame.text));
      }
      tag.frames.push_back(by_name[frame.text]);
    }
    if (!tag.frames.empty()) atlas.tags.push_back(std::move(tag));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<AtlasIndex> ParseAtlasJson(std::string_view text) {
  ASSIGN_OR_RETURN(const JsonValue root, ParseJson(text));
  const JsonValue& meta = root["meta"];
  AtlasIndex atlas;
  RETURN_IF_ERROR(ReadFrames(root["frames"], meta["image"].text, atlas));
  for (const JsonValue& sheet : root["textures"].items) {
    RETURN_IF_ERROR(ReadFrames(sheet["frames"], sheet["image"].text, atlas));
  }
  if (atlas.frames.empty()) {
    return InvalidArgument(
        "there are no \"frames\"; {}",
        root["frame_count"].is_null()
            ? "an atlas is TexturePacker or Aseprite JSON, or CSV"
            : "name an Animosity export with `sprite`, not `atlas`");
  }
  RETURN_IF_ERROR(ReadTags(meta["frameTags"], atlas));
  RETURN_IF_ERROR(ReadAnimations(root["animations"], atlas));
  atlas.scale = static_cast<float>(
      std::clamp(meta["scale"].Number().value_or(1), 0.01, 100.0));
  return atlas;
}

}  // namespace eyebake
