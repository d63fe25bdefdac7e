#include "client/import/art/background.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "client/import/art/pixels.h"
#include "client/import/art/unmix.h"
#include "common/sprite.h"

namespace eyebake {
namespace {

constexpr int kLossyNoise = 24;

using Colors = std::vector<Rgba>;

Colors PixelsIn(const Image<Rgba>& image, const Rect& rect) {
  const Image<Rgba> part = image.Crop(rect);
  return {part.pixels().begin(), part.pixels().end()};
}

// The left, right, top and bottom, each one pixel thick.
std::array<Rect, 4> SidesOf(const Rect& rect) {
  const auto [x, y, width, height] = rect;
  return {{{x, y, 1, height},
           {x + width - 1, y, 1, height},
           {x, y, width, 1},
           {x, y + height - 1, width, 1}}};
}

Colors BorderOf(const Image<Rgba>& image, const Rect& rect) {
  Colors border;
  for (const Rect& side : SidesOf(rect)) {
    const Colors pixels = PixelsIn(image, side);
    border.insert(border.end(), pixels.begin(), pixels.end());
  }
  return border;
}

Colors CornersOf(const Image<Rgba>& image, const Rect& rect) {
  const int right = rect.x + rect.width - 1;
  const int bottom = rect.y + rect.height - 1;
  return {image(rect.x, rect.y), image(right, rect.y), image(rect.x, bottom),
          image(right, bottom)};
}

float ShareOf(Rgba color, std::span<const Rgba> pixels, int tolerance) {
  const auto matches = [&](Rgba pixel) {
    return IsNear(pixel, color, tolerance);
  };
  return static_cast<float>(std::ranges::count_if(pixels, matches)) /
         static_cast<float>(pixels.size());
}

// A background shows in at least this much of a cell. An outline does not.
constexpr float kLeastArea = 0.125F;
// A colour that has this much of a border surrounds what is inside.
constexpr float kSurrounds = 0.75F;

// What is left of an opaque cell inside thin lines along its sides.
Rect InsideGridLines(const Image<Rgba>& cell, const Colors& stated,
                     int tolerance) {
  constexpr int kSidesPerLine = 16;
  const Rect whole{0, 0, cell.width(), cell.height()};
  const int thickest = std::min(whole.width, whole.height) / kSidesPerLine;
  const Colors deep =
      BorderOf(cell, {thickest, thickest, whole.width - 2 * thickest,
                      whole.height - 2 * thickest});
  const Rgba ground = Commonest(deep, 1)[0];
  const auto is_ground = [&](Rgba color) {
    return IsNear(color, ground, tolerance);
  };
  if (ShareOf(ground, deep, tolerance) < kSurrounds ||
      ShareOf(ground, cell.pixels(), tolerance) < 2 * kLeastArea ||
      !(stated.empty() || std::ranges::any_of(stated, is_ground))) {
    return whole;
  }
  Rect inside = whole;
  const auto peels = [&](int side) {
    const Colors line = PixelsIn(cell, SidesOf(inside)[side]);
    // Where lines cross, either may lie on top.
    const Rgba color = line[line.size() / 2];
    return !is_ground(color) && ShareOf(color, line, tolerance) > 0.85F;
  };
  for (int i = 0; i < thickest; ++i) {
    if (peels(0)) ++inside.x, --inside.width;
    if (peels(1)) --inside.width;
    if (peels(2)) ++inside.y, --inside.height;
    if (peels(3)) --inside.height;
  }
  return inside;
}

// The other colour of a chequerboard, which has a good part of every side.
std::optional<Rgba> SecondKey(const Image<Rgba>& cell, Rgba first,
                              int tolerance) {
  const Rect whole{0, 0, cell.width(), cell.height()};
  Colors rest = BorderOf(cell, whole);
  std::erase_if(rest,
                [&](Rgba pixel) { return IsNear(pixel, first, tolerance); });
  if (rest.empty()) return std::nullopt;
  const Rgba second = Commonest(rest, 1)[0];
  for (const Rect& side : SidesOf(whole)) {
    const Colors line = PixelsIn(cell, side);
    if (std::min(ShareOf(first, line, tolerance),
                 ShareOf(second, line, tolerance)) < 1.0F / 3) {
      return std::nullopt;
    }
  }
  // A trimmed sprite may have as much of each side, but in one piece.
  const auto alternates = [&](const Rect& side) {
    const Colors line = PixelsIn(cell, side);
    int changes = 0;
    for (size_t i = 1; i < line.size(); ++i) {
      changes += IsNear(line[i - 1], first, tolerance) !=
                 IsNear(line[i], first, tolerance);
    }
    return changes > 2;
  };
  if (!std::ranges::all_of(SidesOf(whole), alternates)) return std::nullopt;
  return second;
}

Colors GuessKeys(const Image<Rgba>& cell, std::optional<Rgba> sheet_key,
                 int tolerance) {
  const Rect whole{0, 0, cell.width(), cell.height()};
  const Colors border = BorderOf(cell, whole);
  const Colors corners = CornersOf(cell, whole);
  const Rgba own = Commonest(border, 1)[0];
  if (const std::optional<Rgba> second = SecondKey(cell, own, tolerance)) {
    return {own, *second};
  }
  // As in an atlas, where the unit reaches every side, or a rounded box.
  const bool sheet_key_shows =
      sheet_key && ShareOf(*sheet_key, corners, tolerance) >= 0.5F;
  Colors keys;
  if (ShareOf(own, corners, tolerance) >= kSurrounds ||
      (ShareOf(own, border, tolerance) >=
           (sheet_key_shows ? kSurrounds : 0.5F) &&
       ShareOf(own, cell.pixels(), tolerance) >= kLeastArea)) {
    keys.push_back(own);
  }
  if (sheet_key && (keys.empty() || sheet_key_shows))
    keys.push_back(*sheet_key);
  return keys;
}

// Artists choose a colourful key because they do not paint with it. Black,
// white and grey they do paint with.
bool MayBePaint(Rgba key) {
  constexpr int kLeastKeyChroma = 48;
  return Brightness(key) - std::min({key.r, key.g, key.b}) < kLeastKeyChroma;
}

// A palette may have the key's colour twice, once for paint. The background's
// entry is then the one that has most of the border.
std::optional<uint8_t> KeyIndex(Rgba key, const Image<Rgba>& cell,
                                const Image<uint8_t>& indices) {
  std::map<uint8_t, int> on_border;
  for (int y = 0; y < indices.height(); ++y) {
    for (int x = 0; x < indices.width(); ++x) {
      if (cell(x, y) != key) continue;
      on_border[indices(x, y)] +=
          !cell.Contains(x - 1, y - 1) || !cell.Contains(x + 1, y + 1);
    }
  }
  if (on_border.size() < 2) return std::nullopt;
  const auto [index, count] = *std::ranges::max_element(
      on_border, {}, [](const auto& entry) { return entry.second; });
  return count > 0 ? std::optional(index) : std::nullopt;
}

// Told from the pixels, since a JPEG is often saved again as PNG.
bool IsNoisy(const Image<Rgba>& cell, const Colors& keys, int tolerance) {
  constexpr size_t kMostShades = 32;
  if (tolerance == 0) return false;
  std::set<std::array<uint8_t, 3>> shades;
  for (const Rgba pixel : cell.pixels()) {
    const auto is_near = [&](Rgba key) {
      return IsNear(pixel, key, tolerance);
    };
    if (std::ranges::none_of(keys, is_near)) continue;
    shades.insert({pixel.r, pixel.g, pixel.b});
    if (shades.size() > kMostShades) return true;
  }
  return false;
}

enum class Match : uint8_t { kNone, kIfOpen, kBackground };

// Turns each kIfOpen that is joined to the cell's edge into kBackground.
void FloodFromEdges(Image<Match>& matches) {
  Image<uint8_t> seen(matches.width(), matches.height());
  std::vector<glm::ivec2> pending;
  const auto visit = [&](int x, int y) {
    if (!matches.Contains(x, y) || matches(x, y) == Match::kNone ||
        std::exchange(seen(x, y), 1) != 0) {
      return;
    }
    matches(x, y) = Match::kBackground;
    pending.emplace_back(x, y);
  };
  for (int x = 0; x < matches.width(); ++x) {
    visit(x, 0);
    visit(x, matches.height() - 1);
  }
  for (int y = 0; y < matches.height(); ++y) {
    visit(0, y);
    visit(matches.width() - 1, y);
  }
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    visit(at.x - 1, at.y);
    visit(at.x + 1, at.y);
    visit(at.x, at.y - 1);
    visit(at.x, at.y + 1);
  }
}

// A cleared pixel keeps its key's colour. Says whether any match was kept.
bool ClearKeys(const Colors& keys, int tolerance,
               std::optional<bool> from_edges, const Image<uint8_t>& indices,
               Image<Rgba>& cell) {
  Image<Match> matches = MapPixels(cell, [](Rgba pixel) {
    return pixel.a == 0 ? Match::kBackground : Match::kNone;
  });
  Image<Rgba> cleared(cell.width(), cell.height());
  for (const Rgba key : keys) {
    const std::optional<uint8_t> index = KeyIndex(key, cell, indices);
    const Match match = from_edges.value_or(!index && MayBePaint(key))
                            ? Match::kIfOpen
                            : Match::kBackground;
    for (size_t i = 0; i < cell.pixels().size(); ++i) {
      const Rgba pixel = cell.pixels()[i];
      if (pixel.a == 0 || !IsNear(pixel, key, tolerance) ||
          (index && pixel == key && indices.pixels()[i] != index)) {
        continue;
      }
      matches.pixels()[i] = match;
      cleared.pixels()[i] = {key.r, key.g, key.b, 0};
    }
  }
  const auto any_in_doubt = [&] {
    return std::ranges::count(matches.pixels(), Match::kIfOpen) > 0;
  };
  if (any_in_doubt()) FloodFromEdges(matches);
  for (size_t i = 0; i < cell.pixels().size(); ++i) {
    if (matches.pixels()[i] == Match::kBackground) {
      cell.pixels()[i] = cleared.pixels()[i];
    }
  }
  return any_in_doubt();
}

}  // namespace

std::optional<Rgba> CornerColor(const Image<Rgba>& image, bool lossy) {
  const Colors corners =
      CornersOf(image, {0, 0, image.width(), image.height()});
  for (const Rgba corner : corners) {
    if (corner.a == 255 &&
        ShareOf(corner, corners, lossy ? kLossyNoise : 0) >= kSurrounds) {
      return corner;
    }
  }
  return std::nullopt;
}

ClearedBackground ClearBackground(const PixelKeys& stated,
                                  const BackgroundClues& clues,
                                  Image<Rgba>& cell) {
  Colors keys = stated.color_keys;
  const int tolerance =
      stated.key_tolerance.value_or(clues.lossy ? kLossyNoise : 0);
  if (!clues.opaque) {
    // Beside true transparency, a key marks something like a shadow.
    if (keys.empty()) return {};
    ClearKeys(keys, tolerance, stated.key_from_edges.value_or(false), {}, cell);
    return {.keyed = true};
  }
  // An atlas puts a trimmed frame on a clear canvas.
  Rect area = CoveredBounds(cell);
  if (area.empty()) return {.keyed = true};
  const Rect inside = InsideGridLines(cell.Crop(area), keys, tolerance);
  area = {area.x + inside.x, area.y + inside.y, inside.width, inside.height};
  Image<Rgba> part = cell.Crop(area);
  if (keys.empty()) keys = GuessKeys(part, clues.sheet_corners, tolerance);
  if (keys.empty()) return {};
  const bool noisy = IsNoisy(part, keys, tolerance);
  const bool kept = ClearKeys(
      keys, tolerance, stated.key_from_edges,
      clues.indices.empty() ? clues.indices : clues.indices.Crop(area), part);
  // Anything larger is a whole sheet, of which `init` needs only the outlines.
  if (std::ssize(part.pixels()) <= kMaxFrameSide * kMaxFrameSide) {
    UnmixEdges(noisy, part);
  }
  std::ranges::fill(cell.pixels(), Rgba{});
  cell.Paste(part, area.x, area.y);
  return {.keyed = true, .kept_enclosed = kept && !stated.key_from_edges};
}

}  // namespace eyebake
