#include "worker/export/sheet.h"

#include <algorithm>
#include <set>

#include "common/png.h"
#include "common/sheet_limit.h"
#include "common/status.h"
#include "common/stopwatch.h"

namespace eyebake {
namespace {

constexpr char kDepthLayer[] = "depth";
constexpr char kNormalLayer[] = "normal";
constexpr char kTeamLayer[] = "team";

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

// `cut` gives a rectangle of a frame's layer.
template <typename Pixel, typename Cut>
std::string EncodeStrips(glm::ivec2 size,
                         std::span<const std::vector<PlacedCutout>> strips,
                         const Cut& cut) {
  return EncodePngStrips<Pixel>(strips.size(), [&](int index) {
    Image<Pixel> strip(size.x, size.y);
    for (const auto& [cutout, corner] : strips[index]) {
      const Rect& covered = cutout->covered;
      if (covered.empty()) continue;
      const Rect ringed{covered.x - 1, covered.y - 1, covered.width + 2,
                        covered.height + 2};
      strip.Paste(cut(*cutout->frame, ringed), corner.x - 1, corner.y - 1);
    }
    return strip;
  });
}

template <typename Pixel>
std::string EncodeMember(Image<Pixel> Frame::*layer, glm::ivec2 size,
                         std::span<const std::vector<PlacedCutout>> strips) {
  return EncodeStrips<Pixel>(size, strips, [=](const Frame& frame, Rect part) {
    return (frame.*layer).Crop(part);
  });
}

Image<Rgba> CutColor(const std::string& layer, const Frame& frame, Rect part) {
  if (layer == kColorLayer) {
    Image<Rgba> color = frame.color.Crop(part);
    BleedEdges(color);
    return color;
  }
  const auto extra = std::ranges::find(frame.extras, layer, &NamedLayer::name);
  return extra == frame.extras.end() ? Image<Rgba>() : extra->pixels.Crop(part);
}

}  // namespace

Cutout::Cutout(const Frame& frame, float axis_offset)
    : frame(&frame), covered(CoveredBounds(frame.color)) {
  if (covered.empty()) return;
  // A wild pivot then fails the size check, and does not overflow.
  constexpr float kFarthest = kMaxImageSide;
  const glm::vec2 pivot = glm::clamp(frame.pivot + glm::vec2(axis_offset, 0),
                                     -kFarthest, kFarthest);
  offset =
      glm::ivec2(covered.x, covered.y) - glm::ivec2(glm::floor(pivot + 0.5F));
}

glm::ivec2 FrameGrid::Cell() const {
  glm::ivec2 reach(0);
  for (const std::vector<Cutout>& row : rows) {
    for (const Cutout& cutout : row) {
      reach = glm::max(reach,
                       glm::max(-cutout.offset, cutout.offset + cutout.size()));
    }
  }
  return 2 * (reach + 1);
}

std::vector<std::string> FrameGrid::Layers() const {
  std::set<std::string> found;
  for (const std::vector<Cutout>& row : rows) {
    for (const Cutout& cutout : row) {
      if (cutout.frame == nullptr) continue;
      if (!cutout.frame->team.empty()) found.insert(kTeamLayer);
      for (const NamedLayer& extra : cutout.frame->extras) {
        found.insert(extra.name);
      }
    }
  }
  std::vector<std::string> layers = {kColorLayer, kDepthLayer, kNormalLayer};
  if (found.erase(kTeamLayer) > 0) layers.emplace_back(kTeamLayer);
  layers.insert(layers.end(), found.begin(), found.end());
  return layers;
}

std::string EncodeLayer(const std::string& layer, glm::ivec2 strip_size,
                        std::span<const std::vector<PlacedCutout>> strips) {
  const StageTimer timer("sheets");
  if (layer == kDepthLayer) {
    return EncodeMember(&Frame::depth, strip_size, strips);
  }
  if (layer == kNormalLayer) {
    return EncodeMember(&Frame::normal, strip_size, strips);
  }
  if (layer == kTeamLayer)
    return EncodeMember(&Frame::team, strip_size, strips);
  return EncodeStrips<Rgba>(strip_size, strips,
                            [&](const Frame& frame, Rect part) {
                              return CutColor(layer, frame, part);
                            });
}

absl::Status CheckSheetFits(const FrameGrid& grid) {
  if (grid.headings.empty() || grid.rows.empty())
    return InvalidArgument("there are no frames");
  return CheckSheetSize(grid.Cell(), grid.headings.size(), grid.rows.size());
}

std::string EncodeSheet(const FrameGrid& grid, const std::string& layer) {
  const glm::ivec2 cell = grid.Cell();
  std::vector<std::vector<PlacedCutout>> strips;
  for (const std::vector<Cutout>& row : grid.rows) {
    std::vector<PlacedCutout>& strip = strips.emplace_back();
    glm::ivec2 pivot = cell / 2;
    for (const Cutout& cutout : row) {
      strip.push_back({&cutout, pivot + cutout.offset});
      pivot.x += cell.x;
    }
  }
  return EncodeLayer(layer, cell * glm::ivec2(grid.headings.size(), 1), strips);
}

}  // namespace eyebake
