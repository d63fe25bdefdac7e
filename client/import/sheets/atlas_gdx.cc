// libGDX's .atlas: a page is its image's name, its fields, and its regions. A
// region is a name and fields. A blank line ends the page.

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "client/import/sheets/atlas_formats.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A page's or a region's name and fields.
class Entry {
 public:
  Entry(std::string_view name, int line) : name_(name), line_(line) {}

  void Add(std::string_view key, std::string_view value) {
    fields_[Lowercase(Stripped(key))] = Lowercase(Stripped(value));
  }

  const std::string& name() const { return name_; }
  int line() const { return line_; }
  bool Has(const std::string& key) const { return fields_.contains(key); }
  std::string Text(const std::string& key) const {
    return Has(key) ? fields_.at(key) : "";
  }

  // The newer format has both pairs in the field `joined`; `half` says which.
  absl::StatusOr<glm::ivec2> Pair(const std::string& own,
                                  const std::string& joined, int half, int min,
                                  int max) const {
    const std::string& key = Has(own) ? own : joined;
    const std::vector<std::string> items = absl::StrSplit(Text(key), ',');
    const size_t count = Has(own) ? 2 : 4;
    const size_t first = Has(own) ? 0 : 2 * half;
    if (items.size() == count) {
      const auto x = WholeNumber(ParseNumber(Stripped(items[first])), min, max);
      const auto y =
          WholeNumber(ParseNumber(Stripped(items[first + 1])), min, max);
      if (x && y) return glm::ivec2(*x, *y);
    }
    return Fault(
        key, fmt::format("{} whole numbers from {} to {}", count, min, max));
  }

  absl::Status Fault(const std::string& key, std::string_view wanted) const {
    return InvalidArgument(
        "line {}: the region {} has {}, but needs {} there", line_,
        Quoted(name_),
        Has(key) ? Quoted(key + ": " + Text(key)) : "no " + Quoted(key),
        wanted);
  }

 private:
  std::string name_;
  int line_;
  std::map<std::string, std::string> fields_;
};

absl::StatusOr<int> QuarterTurns(const Entry& region) {
  // The format's degrees run counterclockwise.
  const std::map<std::string, int> turns = {
      {"", 0},   {"false", 0}, {"0", 0},  {"true", 3},
      {"90", 3}, {"180", 2},   {"270", 1}};
  const auto found = turns.find(region.Text("rotate"));
  if (found != turns.end()) return found->second;
  return region.Fault("rotate", "true, false, 0, 90, 180 or 270");
}

absl::StatusOr<AtlasFrame> ReadRegion(const Entry& page, const Entry& region) {
  ASSIGN_OR_RETURN(const glm::ivec2 corner,
                   region.Pair("xy", "bounds", 0, 0, kMaxImageSide));
  ASSIGN_OR_RETURN(const glm::ivec2 size,
                   region.Pair("size", "bounds", 1, 0, kMaxFrameSide));
  glm::ivec2 offset{0};
  glm::ivec2 canvas{0};
  if (region.Has("offset") || region.Has("offsets")) {
    ASSIGN_OR_RETURN(offset, region.Pair("offset", "offsets", 0, -kMaxFrameSide,
                                         kMaxFrameSide));
  }
  if (region.Has("orig") || region.Has("offsets")) {
    ASSIGN_OR_RETURN(canvas,
                     region.Pair("orig", "offsets", 1, 0, kMaxFrameSide));
  }
  if (canvas == glm::ivec2(0)) canvas = size;
  ASSIGN_OR_RETURN(const int turns, QuarterTurns(region));
  const int index = LabelNumber(region.Text("index")).value_or(-1);
  // The packer took the index off the end of the file's name.
  return AtlasFrame{.name = index < 0
                                ? region.name()
                                : fmt::format("{}_{}", region.name(), index),
                    .image = page.name(),
                    .line = region.line(),
                    .cell = {.rect = {corner.x, corner.y, size.x, size.y},
                             .quarter_turns = turns,
                             // The offset counts from the bottom.
                             .canvas = {offset.x, canvas.y - size.y - offset.y,
                                        canvas.x, canvas.y},
                             .pivot = glm::vec2(canvas) / 2.0F,
                             .premultiplied = page.Text("pma") == "true"}};
}

// Each page's own entry, followed by its regions'.
std::vector<std::vector<Entry>> ReadPages(std::string_view text) {
  std::vector<std::vector<Entry>> pages;
  bool in_page = false;
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = Stripped(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    const size_t colon = line.find(':');
    if (line.empty()) {
      in_page = false;
    } else if (colon == line.npos) {
      if (!std::exchange(in_page, true)) pages.emplace_back();
      pages.back().emplace_back(line, number);
    } else if (!pages.empty()) {
      pages.back().back().Add(line.substr(0, colon), line.substr(colon + 1));
    }
  }
  return pages;
}

}  // namespace

absl::StatusOr<AtlasIndex> ParseAtlasGdx(std::string_view text) {
  AtlasIndex atlas;
  for (const std::vector<Entry>& page : ReadPages(text)) {
    for (size_t i = 1; i < page.size(); ++i) {
      ASSIGN_OR_RETURN(atlas.frames.emplace_back(),
                       ReadRegion(page[0], page[i]));
    }
  }
  if (atlas.frames.empty()) {
    return InvalidArgument(
        "line 1: there are no regions; a libGDX atlas names an image, and then "
        "each region with its bounds");
  }
  // The file lists them as they were packed.
  SortByNumber(atlas.frames);
  return atlas;
}

}  // namespace eyebake
