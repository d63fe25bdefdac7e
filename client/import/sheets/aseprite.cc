// Aseprite names a frame "TITLE (LAYER) #TAG NUMBER.aseprite" by default, with
// the layer and the tag only if the export was split by them.

#include "client/import/sheets/aseprite.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "absl/strings/ascii.h"
#include "client/text/json_number.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxLayers = 256;
constexpr size_t kMaxTags = 4096;
constexpr size_t kMaxTaggedFrames = 1 << 20;
constexpr int kMaxNumber = 999'999;

bool IsAseprite(const Json& meta, const AtlasFrame& frame) {
  const std::string app = Lowercase(TextOf(meta, "app"));
  const std::string name = Lowercase(frame.name);
  return app.find("aseprite") != app.npos ||
         app.find("libresprite") != app.npos || name.ends_with(".aseprite") ||
         name.ends_with(".ase") || !Member(meta, "frameTags").is_null() ||
         !Member(meta, "layers").is_null() || !Member(meta, "slices").is_null();
}

// The last place where `word` stands with no letter or digit next to it.
size_t FindWord(std::string_view text, std::string_view word) {
  const auto joins = [&](size_t at) {
    return at < text.size() && absl::ascii_isalnum(text[at]);
  };
  for (size_t at = text.rfind(word); at != text.npos;
       at = at == 0 ? text.npos : text.rfind(word, at - 1)) {
    if (!joins(at - 1) && !joins(at + word.size())) return at;
  }
  return text.npos;
}

struct Layer {
  std::string name;
  std::string blend_mode;
  // By the frame's number: how many layers its cel is moved up.
  std::map<int, int> z_index;
};

// From the bottom up. An export need not list them.
std::vector<Layer> ListLayers(const Json& meta,
                              const std::vector<AtlasFrame>& frames) {
  std::vector<Layer> layers;
  for (const Json& item : Member(meta, "layers")) {
    Layer& layer = layers.emplace_back(
        Layer{TextOf(item, "name"), TextOf(item, "blendMode")});
    for (const Json& cel : Member(item, "cels")) {
      layer.z_index[IntegerOf(cel, "frame", 0, kMaxNumber).value_or(-1)] =
          IntegerOf(cel, "zIndex", -kMaxNumber, kMaxNumber).value_or(0);
    }
  }
  if (!layers.empty()) return layers;
  std::set<std::string> seen;
  for (const AtlasFrame& frame : frames) {
    const size_t open = frame.name.rfind(" (");
    const size_t close = frame.name.find(')', open);
    if (close == frame.name.npos) return {};
    const std::string name = frame.name.substr(open + 2, close - open - 2);
    if (seen.insert(name).second) layers.push_back({name});
  }
  return layers;
}

struct LayerMatch {
  int layer = 0;
  // The frame's name without the layer's.
  std::string rest;
};

// In brackets if it is there so, or else the longest that stands as a word.
std::optional<LayerMatch> FindLayer(const std::string& name,
                                    const std::vector<Layer>& layers,
                                    const std::set<std::string>& tags) {
  std::optional<LayerMatch> best;
  for (int i = 0; i < std::ssize(layers); ++i) {
    const std::string& word = layers[i].name;
    if (word.empty()) continue;
    const std::string bracketed = " (" + word + ")";
    if (const size_t at = name.rfind(bracketed); at != name.npos) {
      return LayerMatch{i, std::string(name).erase(at, bracketed.size())};
    }
    const size_t at = FindWord(name, word);
    if (at == name.npos || tags.contains(word) || LabelNumber(word)) continue;
    if (!best || name.size() - word.size() < best->rest.size())
      best = {i, std::string(name).erase(at, word.size())};
  }
  return best;
}

// One layer of one frame.
struct Cel {
  // Aseprite's order, from the bottom up.
  std::pair<int, int> height() const { return {layer + z_index, z_index}; }

  int layer = 0;
  int z_index = 0;
  SheetCell cell;
};

// The lowest cel, with the others as its overlays. Each layer's opacity is
// already in its pixels.
absl::StatusOr<SheetCell> Stack(std::vector<Cel> cels,
                                const std::vector<Layer>& layers) {
  std::ranges::stable_sort(cels, {}, &Cel::height);
  SheetCell stack = cels.front().cell;
  for (const Cel& cel : std::span(cels).subspan(1)) {
    const Layer& layer = layers[cel.layer];
    const std::optional<Blend> blend =
        BlendNamed(layer.blend_mode.empty() ? "normal" : layer.blend_mode);
    if (!blend) {
      return InvalidArgument(
          "the layer {} has the blend mode {}, which is not read; export the "
          "layers merged",
          Quoted(layer.name), Quoted(layer.blend_mode));
    }
    stack.overlays.emplace_back(cel.cell).blend = *blend;
  }
  return stack;
}

// Leaves the atlas as it is unless it was split by layers.
absl::Status StackLayers(const Json& meta, AtlasIndex& atlas) {
  const std::vector<Layer> layers = ListLayers(meta, atlas.frames);
  if (layers.size() > kMaxLayers)
    return InvalidArgument("there are over {} layers; export them merged",
                           kMaxLayers);
  std::set<std::string> tags;
  for (const Json& tag : Member(meta, "frameTags"))
    tags.insert(TextOf(tag, "name"));
  // By the whole frame's name.
  std::map<std::string, std::vector<Cel>> cels;
  std::vector<AtlasFrame> whole;
  std::set<int> used;
  for (const AtlasFrame& frame : atlas.frames) {
    const std::optional<LayerMatch> match = FindLayer(frame.name, layers, tags);
    if (!match) return absl::OkStatus();
    used.insert(match->layer);
    const std::map<int, int>& moves = layers[match->layer].z_index;
    const auto move = moves.find(NumberedName(match->rest).number.value_or(0));
    std::vector<Cel>& own = cels[match->rest];
    if (own.empty()) {
      whole.push_back(
          {.name = match->rest, .image = frame.image, .ms = frame.ms});
    }
    if (own.size() == kMaxLayers) return absl::OkStatus();
    own.push_back(
        {match->layer, move == moves.end() ? 0 : move->second, frame.cell});
  }
  if (used.size() < 2) return absl::OkStatus();
  for (AtlasFrame& frame : whole) {
    ASSIGN_OR_RETURN(frame.cell, Stack(std::move(cels[frame.name]), layers));
  }
  // The bottom layer may lack the cels that were empty.
  SortByNumber(whole);
  atlas.pieces = std::exchange(atlas.frames, std::move(whole));
  return absl::OkStatus();
}

// Only if the names are those of one run, with rising numbers.
void NumberFrames(std::vector<AtlasFrame>& frames) {
  const std::string stem = NumberedName(frames.front().name).stem;
  std::vector<int> numbers;
  for (const AtlasFrame& frame : frames) {
    const NumberedName name(frame.name);
    if (name.stem != stem || !name.number ||
        (!numbers.empty() && *name.number <= numbers.back()))
      return;
    numbers.push_back(*name.number);
  }
  for (size_t i = 0; i < frames.size(); ++i) frames[i].number = numbers[i];
}

// By tag: the frames that have "#TAG" in their names.
std::map<std::string, std::vector<int>> FramesByNamedTag(
    const std::vector<AtlasFrame>& frames) {
  std::map<std::string, std::vector<int>> tagged;
  for (int i = 0; i < std::ssize(frames); ++i) {
    std::string_view name = frames[i].name;
    const size_t mark = name.find(" #");
    if (mark == name.npos) return {};
    name.remove_prefix(mark + 2);
    name = name.substr(0, name.rfind('.'));
    // A tag of one frame has no number.
    const size_t space = name.rfind(' ');
    if (space != name.npos && LabelNumber(name.substr(space + 1)))
      name = name.substr(0, space);
    tagged[std::string(name)].push_back(i);
  }
  return tagged;
}

// The list has every tag of the timeline, also those that were not exported.
// Their ends count the exported frames if they can, since Aseprite moves them
// when it drops empty ones.
absl::Status ReadTags(const Json& tags, AtlasIndex& atlas) {
  if (tags.size() > kMaxTags)
    return InvalidArgument("there are over {} tags", kMaxTags);
  const int count = static_cast<int>(atlas.frames.size());
  const auto named = FramesByNamedTag(atlas.frames);
  const bool by_name = std::ranges::any_of(tags, [&](const Json& item) {
    return named.contains(TextOf(item, "name"));
  });
  const bool by_number = atlas.frames.front().number &&
                         (!atlas.pieces.empty() ||
                          std::ranges::any_of(tags, [&](const Json& item) {
                            return NumberOf(item, "to") >= count;
                          }));
  std::vector<int> places;
  for (int i = 0; i < count; ++i)
    places.push_back(by_number ? *atlas.frames[i].number : i);
  size_t tagged = 0;
  for (const Json& item : tags) {
    const std::string direction = Lowercase(TextOf(item, "direction"));
    AtlasTag tag{
        .name = TextOf(item, "name"),
        .reverse = direction.ends_with("reverse"),
        .pingpong = direction.starts_with("pingpong"),
        .repeat = IntegerOf(item, "repeat", 0, kMaxNumber).value_or(0)};
    if (tag.name.empty()) tag.name = fmt::format("tag_{}", atlas.tags.size());
    // A tag whose frames were all dropped ends before it starts.
    const std::optional<int> from =
        IntegerOf(item, "from", -kMaxNumber, kMaxNumber);
    const std::optional<int> to =
        IntegerOf(item, "to", -kMaxNumber, kMaxNumber);
    if (!from || !to) {
      return InvalidArgument(
          "the tag {} needs \"from\" and \"to\", the numbers of frames",
          Quoted(tag.name));
    }
    if (by_name && named.contains(tag.name)) tag.frames = named.at(tag.name);
    for (auto at = std::ranges::lower_bound(places, *from);
         !by_name && at != places.end() && *at <= *to; ++at) {
      tag.frames.push_back(static_cast<int>(at - places.begin()));
    }
    if ((tagged += tag.frames.size()) > kMaxTaggedFrames) {
      return InvalidArgument("the tags cover over {} frames", kMaxTaggedFrames);
    }
    if (!tag.frames.empty()) atlas.tags.push_back(std::move(tag));
  }
  return absl::OkStatus();
}

std::optional<glm::ivec2> PairOf(const Json& object, std::string_view a,
                                 std::string_view b) {
  const auto x = IntegerOf(object, a, -kMaxImageSide, kMaxImageSide);
  const auto y = IntegerOf(object, b, -kMaxImageSide, kMaxImageSide);
  if (!x || !y) return std::nullopt;
  return glm::ivec2(*x, *y);
}

// By the frame from which each holds. Of several slices that have pivots, one
// that is named so wins, or else the first.
std::map<int, glm::ivec2> SlicePivots(const Json& slices) {
  std::map<int, glm::ivec2> chosen;
  for (const Json& slice : slices) {
    std::map<int, glm::ivec2> pivots;
    for (const Json& key : Member(slice, "keys")) {
      const auto corner = PairOf(Member(key, "bounds"), "x", "y");
      const auto pivot = PairOf(Member(key, "pivot"), "x", "y");
      if (corner && pivot)
        pivots[IntegerOf(key, "frame", 0, kMaxNumber).value_or(0)] =
            *corner + *pivot;
    }
    const std::string name = Lowercase(TextOf(slice, "name"));
    if (!pivots.empty() && (name == "pivot" || name == "origin")) return pivots;
    if (chosen.empty()) chosen = std::move(pivots);
  }
  return chosen;
}

absl::Status ApplySlicePivots(const Json& slices, AtlasIndex& atlas) {
  const std::map<int, glm::ivec2> pivots = SlicePivots(slices);
  if (pivots.empty()) return absl::OkStatus();
  const auto apply = [&](int number, SheetCell& cell) {
    auto key = pivots.upper_bound(number);
    if (key != pivots.begin()) --key;
    cell.pivot = glm::vec2(key->second) - cell.origin;
  };
  for (const auto& [number, pivot] : pivots) {
    if (std::max(std::abs(pivot.x), std::abs(pivot.y)) <= 2 * kMaxFrameSide)
      continue;
    return InvalidArgument(
        "a slice's pivot lies at ({}, {}), far outside any frame", pivot.x,
        pivot.y);
  }
  for (int i = 0; i < std::ssize(atlas.frames); ++i)
    apply(atlas.frames[i].number.value_or(i), atlas.frames[i].cell);
  for (AtlasFrame& piece : atlas.pieces)
    apply(NumberedName(piece.name).number.value_or(0), piece.cell);
  atlas.pivot_stated = true;
  return absl::OkStatus();
}

// One picture may hold all the sprites, each marked by a slice.
void AddSlicesAsPieces(const Json& slices, AtlasIndex& atlas) {
  const AtlasFrame& whole = atlas.frames.front();
  const Rect& rect = whole.cell.rect;
  for (const Json& slice : slices) {
    const Json& keys = Member(slice, "keys");
    if (!keys.is_array() || keys.empty()) continue;
    const auto corner = PairOf(Member(keys[0], "bounds"), "x", "y");
    const auto size = PairOf(Member(keys[0], "bounds"), "w", "h");
    if (!corner || !size || std::max(size->x, size->y) > kMaxFrameSide)
      continue;
    // Trimming may have taken a part of it.
    const glm::ivec2 start =
        *corner - glm::ivec2(whole.cell.canvas.x, whole.cell.canvas.y);
    const glm::ivec2 low = glm::max(start, 0);
    const glm::ivec2 kept =
        glm::min(start + *size, {rect.width, rect.height}) - low;
    if (std::min(kept.x, kept.y) <= 0) continue;
    const auto pivot = PairOf(Member(keys[0], "pivot"), "x", "y");
    atlas.pieces.push_back(
        {.name = TextOf(slice, "name"),
         .image = whole.image,
         .cell = {
             .rect = {rect.x + low.x, rect.y + low.y, kept.x, kept.y},
             .canvas = {low.x - start.x, low.y - start.y, size->x, size->y},
             .pivot = pivot ? glm::vec2(*pivot) : glm::vec2(*size) / 2.0F}});
  }
}

}  // namespace

absl::Status ApplyAsepriteMeta(const Json& meta, AtlasIndex& atlas) {
  if (!IsAseprite(meta, atlas.frames.front())) return absl::OkStatus();
  RETURN_IF_ERROR(StackLayers(meta, atlas));
  NumberFrames(atlas.frames);
  RETURN_IF_ERROR(ReadTags(Member(meta, "frameTags"), atlas));
  const Json& slices = Member(meta, "slices");
  RETURN_IF_ERROR(ApplySlicePivots(slices, atlas));
  if (atlas.frames.size() == 1 && atlas.pieces.empty())
    AddSlicesAsPieces(slices, atlas);
  return absl::OkStatus();
}

}  // namespace eyebake
