#include <algorithm>
#include <map>
#include <set>

#include "client/import/sheets/aseprite.h"
#include "client/import/sheets/atlas_formats.h"
#include "client/text/json_number.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxTriangles = 1024;

absl::StatusOr<glm::ivec2> ReadPair(const Json& frame, std::string_view member,
                                    std::string_view a, std::string_view b,
                                    int max, int min = 0) {
  const std::optional<int> first =
      IntegerOf(Member(frame, member), a, min, max);
  const std::optional<int> second =
      IntegerOf(Member(frame, member), b, min, max);
  if (first && second) return glm::ivec2(*first, *second);
  return InvalidArgument("\"{}\" needs {} and {}, whole numbers from {} to {}",
                         member, a, b, min, max);
}

std::optional<glm::vec2> VertexAt(const Json& vertices, const Json& index) {
  if (!index.is_number_unsigned() || index.get<size_t>() >= vertices.size())
    return std::nullopt;
  const Json& pair = vertices[index.get<size_t>()];
  const auto is_coordinate = [](const Json& value) {
    return value.is_number() && std::abs(value.get<double>()) <= kMaxImageSide;
  };
  if (!pair.is_array() || pair.size() != 2 || !is_coordinate(pair[0]) ||
      !is_coordinate(pair[1]))
    return std::nullopt;
  return glm::vec2(pair[0].get<float>(), pair[1].get<float>());
}

// Polygon packing lets a neighbour reach into the frame's rectangle.
absl::Status ReadMesh(const Json& frame, SheetCell& cell) {
  const Json& vertices = Member(frame, "verticesUV");
  const Json& triangles = Member(frame, "triangles");
  if (!vertices.is_array()) return absl::OkStatus();
  const auto fault = [] {
    return InvalidArgument(
        "\"triangles\" must list up to {} triples of indices into "
        "\"verticesUV\"",
        kMaxTriangles);
  };
  if (triangles.size() > kMaxTriangles) return fault();
  for (const Json& triangle : triangles) {
    if (!triangle.is_array() || triangle.size() != 3) return fault();
    std::array<glm::vec2, 3>& corners = cell.mesh.emplace_back();
    for (size_t i = 0; i < corners.size(); ++i) {
      const std::optional<glm::vec2> vertex = VertexAt(vertices, triangle[i]);
      if (!vertex) return fault();
      corners[i] = *vertex;
    }
  }
  return absl::OkStatus();
}

// Aseprite counts its inner padding into "frame", and nowhere else.
void RemoveInnerPadding(const Json& frame, Rect& rect) {
  const auto size =
      ReadPair(frame, "spriteSourceSize", "w", "h", kMaxFrameSide);
  if (!size.ok()) return;
  const int padding = (rect.width - size->x) / 2;
  if (padding <= 0 ||
      *size + 2 * padding != glm::ivec2(rect.width, rect.height))
    return;
  rect = {rect.x + padding, rect.y + padding, size->x, size->y};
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
    ASSIGN_OR_RETURN(offset, ReadPair(frame, "spriteSourceSize", "x", "y",
                                      kMaxFrameSide, -kMaxFrameSide));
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
  const bool rotated = Member(frame, "rotated") == true ||
                       Lowercase(TextOf(frame, "rotated")) == "true";
  SheetCell cell{.rect = {corner.x, corner.y, size.x, size.y},
                 .quarter_turns = rotated ? 1 : 0,
                 .canvas = {offset.x, offset.y, canvas.x, canvas.y},
                 .pivot = pivot};
  RemoveInnerPadding(frame, cell.rect);
  RETURN_IF_ERROR(ReadMesh(frame, cell));
  return cell;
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

// TexturePacker's "crop, keep position" shrinks the canvas to the rectangle,
// and still says where that lay in the picture that it came from.
void RestoreCroppedPositions(AtlasIndex& atlas) {
  glm::ivec2 low(kMaxFrameSide);
  glm::ivec2 high(0);
  std::vector<SheetCell*> cropped;
  bool moved = false;
  for (AtlasFrame& frame : atlas.frames) {
    const auto [x, y, width, height] = frame.cell.canvas;
    if (width != frame.cell.rect.width || height != frame.cell.rect.height)
      continue;
    cropped.push_back(&frame.cell);
    moved |= x != 0 || y != 0;
    low = glm::min(low, {x, y});
    high = glm::max(high, {x + width, y + height});
  }
  if (!moved) return;
  for (SheetCell* cell : cropped) {
    cell->origin = {std::exchange(cell->canvas.x, 0),
                    std::exchange(cell->canvas.y, 0)};
    // That picture's size is lost, so the middle of all frames stands in.
    if (!atlas.pivot_stated)
      cell->pivot = glm::vec2(low + high) / 2.0F - cell->origin;
    AddRoom(*cell);
  }
}

// A packer fills its pages as frames fit, so a run of numbered frames may be
// spread over several. Pages that each hold whole runs are left in their order.
void SortPages(std::vector<AtlasFrame>& frames) {
  std::map<std::string, std::set<std::string>> pages_of_run;
  std::set<std::string> runs;
  std::string last;
  for (const AtlasFrame& frame : frames) {
    const std::string stem = NumberedName(frame.name).stem;
    pages_of_run[stem].insert(frame.image);
    if (std::exchange(last, stem) == stem) runs.insert(stem);
  }
  if (std::ranges::any_of(runs, [&](const std::string& stem) {
        return pages_of_run[stem].size() > 1;
      })) {
    SortByName(frames);
  }
}

std::vector<std::string> NameList(const Json& list) {
  std::vector<std::string> names;
  for (const Json& item : list) {
    names.push_back(item.is_string() ? item.get<std::string>()
                                     : JsonText(item));
  }
  return names;
}

}  // namespace

absl::StatusOr<AtlasIndex> ParseAtlasJson(std::string_view text) {
  ASSIGN_OR_RETURN(const Json root, ParseJson(text));
  const Json& meta = Member(root, "meta");
  AtlasIndex atlas;
  RETURN_IF_ERROR(
      ReadFrames(Member(root, "frames"), TextOf(meta, "image"), atlas));
  std::optional<double> scale = NumberOf(meta, "scale");
  const Json& pages = Member(root, "textures");
  for (const Json& sheet : pages) {
    if (!scale) scale = NumberOf(sheet, "scale");
    RETURN_IF_ERROR(
        ReadFrames(Member(sheet, "frames"), TextOf(sheet, "image"), atlas));
  }
  if (atlas.frames.empty()) {
    return InvalidArgument(
        "there are no \"frames\"; {}",
        Member(root, "frame_count").is_null()
            ? "export the atlas from TexturePacker or Aseprite"
            : "name an Animosity export with `sprite`, not `atlas`");
  }
  if (pages.size() > 1) SortPages(atlas.frames);
  RestoreCroppedPositions(atlas);
  RETURN_IF_ERROR(ApplyAsepriteMeta(meta, atlas));
  for (const auto& [name, frames] : Member(root, "animations").items()) {
    if (!frames.empty())
      atlas.tags.push_back({.name = name, .frame_names = NameList(frames)});
  }
  atlas.related = NameList(Member(meta, "related_multi_packs"));
  atlas.scale = static_cast<float>(std::clamp(scale.value_or(1), 0.01, 100.0));
  return atlas;
}

}  // namespace eyebake
