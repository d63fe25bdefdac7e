#include "worker/assemble/sheet.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "common/png.h"
#include "common/sprite.h"
#include "common/status.h"
#include "common/stopwatch.h"

namespace eyebake {
namespace {

// Gives each clear pixel the colour of its most opaque neighbour.
void BleedEdges(Image<Rgba>& image) {
  Image<uint8_t> strongest(image.width(), image.height());
  for (int y = 1; y + 1 < image.height(); ++y) {
    for (int x = 1; x + 1 < image.width(); ++x) {
      const Rgba pixel = image(x, y);
      if (pixel.a == 0) continue;
      for (int j = y - 1; j <= y + 1; ++j) {
        for (int i = x - 1; i <= x + 1; ++i) {
          if (image(i, j).a != 0 || strongest(i, j) >= pixel.a) continue;
          strongest(i, j) = pixel.a;
          image(i, j) = {pixel.r, pixel.g, pixel.b, 0};
        }
      }
    }
  }
}

Cutout CutOut(const Frame& frame, int index, float axis_offset) {
  Cutout cutout{index, CoveredBounds(frame.color)};
  if (cutout.covered.empty()) return cutout;
  // A wild pivot then fails the size check, and does not overflow.
  constexpr float kFarthest = kMaxImageSide;
  const glm::vec2 pivot = glm::clamp(frame.pivot + glm::vec2(axis_offset, 0),
                                     -kFarthest, kFarthest);
  cutout.offset = glm::ivec2(cutout.covered.x, cutout.covered.y) -
                  glm::ivec2(glm::floor(pivot + 0.5F));
  ForEachLayer(frame, [&](const auto& layer) {
    const std::string_view bytes(
        reinterpret_cast<const char*>(layer.pixels().data()),
        layer.pixels().size_bytes());
    cutout.hash =
        31 * cutout.hash + std::hash<std::string_view>()(bytes) + layer.width();
  });
  return cutout;
}

Image<Rgba> CutColors(const std::string& layer, const Frame& frame, Rect part) {
  if (layer == "normal") return frame.normal.Crop(part);
  if (layer == kColorLayer) {
    Image<Rgba> color = frame.color.Crop(part);
    BleedEdges(color);
    return color;
  }
  const auto extra = std::ranges::find(frame.extras, layer, &NamedLayer::name);
  return extra == frame.extras.end() ? Image<Rgba>() : extra->pixels.Crop(part);
}

// `cut` gives a rectangle of a frame's layer.
template <typename Pixel>
absl::StatusOr<Image<Pixel>> DrawStrip(const FrameGrid& grid,
                                       const std::string& layer,
                                       glm::ivec2 size,
                                       std::span<const PlacedCutout> placed,
                                       const auto& cut) {
  Image<Pixel> strip(size.x, size.y);
  std::optional<size_t> held;
  std::vector<Frame> frames;
  for (const auto& [pose, cutout, corner] : placed) {
    const auto [x, y, width, height] = cutout->covered;
    if (cutout->covered.empty()) continue;
    if (std::exchange(held, pose) != pose) {
      ASSIGN_OR_RETURN(frames, grid.read(pose, [&](std::string_view name) {
        return name == layer;
      }));
    }
    strip.Paste(cut(frames.at(cutout->frame),
                    Rect{x - 1, y - 1, width + 2, height + 2}),
                corner.x - 1, corner.y - 1);
  }
  return strip;
}

}  // namespace

absl::StatusOr<FrameGrid> FrameGrid::Scan(size_t poses, Reader read,
                                          std::vector<Degrees> headings,
                                          float axis_offset) {
  FrameGrid grid{std::move(read), std::move(headings)};
  const bool as_given = !grid.headings.empty();
  std::vector<std::map<Degrees, Cutout>> stored(as_given ? 0 : poses);
  std::set<Degrees> any_has;
  std::set<std::string> extras;
  grid.layers = {kColorLayer, "depth", "normal"};
  bool has_team = false;
  for (size_t pose = 0; pose < poses; ++pose) {
    ASSIGN_OR_RETURN(const std::vector<Frame> frames, grid.read(pose, nullptr));
    std::vector<Cutout>& row = grid.rows.emplace_back(grid.headings.size());
    for (int i = 0; i < std::ssize(frames); ++i) {
      const Frame& frame = frames[i];
      const Cutout& cutout = (as_given ? row[i] : stored[pose][frame.heading]) =
          CutOut(frame, i, axis_offset);
      grid.cell = glm::max(
          grid.cell,
          2 * (glm::max(-cutout.offset, cutout.offset + cutout.size()) + 1));
      any_has.insert(frame.heading);
      has_team |= !frame.team.empty();
      for (const NamedLayer& extra : frame.extras) extras.insert(extra.name);
    }
  }
  if (has_team) grid.layers.emplace_back("team");
  grid.layers.insert(grid.layers.end(), extras.begin(), extras.end());
  if (!as_given) grid.headings.assign(any_has.begin(), any_has.end());
  for (size_t pose = 0; pose < stored.size(); ++pose) {
    if (stored[pose].empty()) continue;
    for (const Degrees heading : grid.headings) {
      const auto apart = [heading](const auto& entry) {
        return Apart(heading, entry.first);
      };
      grid.rows[pose].push_back(
          std::ranges::min_element(stored[pose], {}, apart)->second);
    }
  }
  return grid;
}

absl::Status WriteLayer(
    const FrameGrid& grid, const std::string& layer, glm::ivec2 strip_size,
    int strips, const std::function<std::vector<PlacedCutout>(int)>& strip,
    const ByteSink& sink) {
  const StageTimer timer("sheets");
  const auto write = [&]<typename Pixel>(Pixel, const auto& cut) {
    return WritePngStrips<Pixel>(
        strips,
        [&](int i) {
          return DrawStrip<Pixel>(grid, layer, strip_size, strip(i), cut);
        },
        sink);
  };
  if (layer == "depth")
    return write(uint16_t(), [](const Frame& frame, Rect part) {
      return frame.depth.Crop(part);
    });
  if (layer == "team")
    return write(uint8_t(), [](const Frame& frame, Rect part) {
      return frame.team.Crop(part);
    });
  return write(Rgba(), std::bind_front(CutColors, layer));
}

absl::Status CheckSheetFits(const FrameGrid& grid) {
  if (grid.headings.empty()) return InvalidArgument("there are no frames");
  return CheckSheetSize(grid.cell, grid.headings.size(), grid.rows.size());
}

absl::Status WriteSheet(const FrameGrid& grid, const std::string& layer,
                        const ByteSink& sink) {
  const auto row = [&](size_t pose) {
    std::vector<PlacedCutout> placed;
    glm::ivec2 pivot = grid.cell / 2;
    for (const Cutout& cutout : grid.rows[pose]) {
      placed.push_back({pose, &cutout, pivot + cutout.offset});
      pivot.x += grid.cell.x;
    }
    return placed;
  };
  return WriteLayer(grid, layer,
                    grid.cell * glm::ivec2(grid.headings.size(), 1),
                    static_cast<int>(grid.rows.size()), row, sink);
}

}  // namespace eyebake
