// Starling's XML: a <TextureAtlas> of <SubTexture>s.

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "client/import/sheets/atlas_formats.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Takes offsets in rising order.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  int At(size_t offset) {
    for (; counted_ < std::min(offset, text_.size()); ++counted_)
      line_ += text_[counted_] == '\n';
    return line_;
  }

 private:
  std::string_view text_;
  size_t counted_ = 0;
  int line_ = 1;
};

// Some tools write fractions of a pixel.
absl::StatusOr<glm::vec2> ReadAttributes(pugi::xml_node node, const char* a,
                                         const char* b, int min, int max) {
  const std::optional<double> x =
      ParseNumber(Stripped(node.attribute(a).value()));
  const std::optional<double> y =
      ParseNumber(Stripped(node.attribute(b).value()));
  if (x && y && std::min(*x, *y) >= min && std::max(*x, *y) <= max)
    return glm::vec2(*x, *y);
  return InvalidArgument("needs {} and {}, numbers from {} to {}", a, b, min,
                         max);
}

absl::StatusOr<glm::ivec2> ReadPixels(pugi::xml_node node, const char* a,
                                      const char* b, int min, int max) {
  ASSIGN_OR_RETURN(const glm::vec2 pair, ReadAttributes(node, a, b, min, max));
  return glm::ivec2(std::lround(pair.x), std::lround(pair.y));
}

// `pivot` is that of the animation's frames so far, since Adobe Animate writes
// it for the first alone.
absl::StatusOr<SheetCell> ReadSubTexture(pugi::xml_node node,
                                         std::optional<glm::vec2>& pivot) {
  ASSIGN_OR_RETURN(const glm::ivec2 corner,
                   ReadPixels(node, "x", "y", 0, kMaxImageSide));
  ASSIGN_OR_RETURN(glm::ivec2 size,
                   ReadPixels(node, "width", "height", 0, kMaxFrameSide));
  // Unlike JSON, this format gives the size as it is stored.
  const bool rotated = node.attribute("rotated").as_bool();
  if (rotated) std::swap(size.x, size.y);
  glm::ivec2 canvas = size;
  glm::ivec2 frame{0};
  if (node.attribute("frameWidth").as_double() != 0) {
    ASSIGN_OR_RETURN(canvas, ReadPixels(node, "frameWidth", "frameHeight", 0,
                                        kMaxFrameSide));
    if (node.attribute("frameX") || node.attribute("frameY")) {
      ASSIGN_OR_RETURN(frame, ReadPixels(node, "frameX", "frameY",
                                         -kMaxFrameSide, kMaxFrameSide));
    }
  }
  if (node.attribute("pivotX") || node.attribute("pivotY")) {
    ASSIGN_OR_RETURN(
        pivot, ReadAttributes(node, "pivotX", "pivotY", -2 * kMaxFrameSide,
                              2 * kMaxFrameSide));
  }
  return SheetCell{.rect = {corner.x, corner.y, size.x, size.y},
                   .quarter_turns = rotated ? 1 : 0,
                   .canvas = {-frame.x, -frame.y, canvas.x, canvas.y},
                   .pivot = pivot.value_or(glm::vec2(canvas) / 2.0F)};
}

}  // namespace

absl::StatusOr<AtlasIndex> ParseAtlasXml(std::string_view text) {
  LineCounter lines(text);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    return InvalidArgument(
        "line {}: this is not whole XML ({}); export it again",
        lines.At(parsed.offset), parsed.description());
  }
  const pugi::xml_node root = document.child("TextureAtlas");
  AtlasIndex atlas;
  std::map<std::string, std::optional<glm::vec2>> pivots;
  for (const pugi::xml_node node : root.children("SubTexture")) {
    AtlasFrame frame{.name = node.attribute("name").value(),
                     .image = root.attribute("imagePath").value(),
                     .line = lines.At(node.offset_debug())};
    std::optional<glm::vec2>& pivot = pivots[NumberedName(frame.name).stem];
    const absl::StatusOr<SheetCell> cell = ReadSubTexture(node, pivot);
    if (!cell.ok()) {
      return InvalidArgument("line {}: the SubTexture {} {}", frame.line,
                             Quoted(frame.name), Message(cell.status()));
    }
    frame.cell = *cell;
    atlas.pivot_stated |= pivot.has_value();
    atlas.frames.push_back(std::move(frame));
  }
  if (atlas.frames.empty()) {
    return InvalidArgument(
        "line 1: there is no <SubTexture> in a <TextureAtlas>; export the "
        "atlas for Starling or Sparrow");
  }
  return atlas;
}

}  // namespace eyebake
