#include "client/import/sheets/cut_out.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace eyebake {
namespace {

// Which pixels of the stored rectangle have their centres in the mesh. Empty if
// there is no mesh.
Image<uint8_t> MeshMask(const SheetCell& cell) {
  if (cell.mesh.empty()) return {};
  const Rect stored = StoredRect(cell);
  const glm::vec2 first_centre = glm::vec2(stored.x, stored.y) + 0.5F;
  Image<uint8_t> mask(stored.width, stored.height);
  for (const std::array<glm::vec2, 3>& triangle : cell.mesh) {
    for (int y = 0; y < mask.height(); ++y) {
      float left = static_cast<float>(mask.width());
      float right = -1;
      for (int i = 0; i < 3; ++i) {
        const glm::vec2 a = triangle[i] - first_centre - glm::vec2(0, y);
        const glm::vec2 b =
            triangle[(i + 1) % 3] - first_centre - glm::vec2(0, y);
        if ((a.y > 0) == (b.y > 0)) continue;
        const float x = a.x + (b.x - a.x) * a.y / (a.y - b.y);
        left = std::min(left, x);
        right = std::max(right, x);
      }
      const int last = std::min<int>(std::floor(right), mask.width() - 1);
      for (int x = std::max<int>(std::ceil(left), 0); x <= last; ++x) {
        mask(x, y) = 1;
      }
    }
  }
  return mask;
}

template <typename Pixel>
Image<Pixel> TurnedCounterclockwise(const Image<Pixel>& image) {
  Image<Pixel> turned(image.height(), image.width());
  for (int y = 0; y < turned.height(); ++y) {
    for (int x = 0; x < turned.width(); ++x) {
      turned(x, y) = image(turned.height() - 1 - y, x);
    }
  }
  return turned;
}

template <typename Pixel>
Image<Pixel> CutLayer(const Image<Pixel>& sheet, const SheetCell& cell,
                      const Image<uint8_t>& mask) {
  if (sheet.empty()) return {};
  Image<Pixel> part = sheet.Crop(StoredRect(cell));
  for (size_t i = 0; i < mask.pixels().size(); ++i) {
    if (mask.pixels()[i] == 0) part.pixels()[i] = {};
  }
  for (int i = 0; i < cell.quarter_turns; ++i) {
    part = TurnedCounterclockwise(part);
  }
  if (cell.canvas == Rect{0, 0, part.width(), part.height()}) return part;
  Image<Pixel> canvas(cell.canvas.width, cell.canvas.height);
  canvas.Paste(part, cell.canvas.x, cell.canvas.y);
  return canvas;
}

void Unpremultiply(Image<Rgba>& image) {
  for (Rgba& pixel : image.pixels()) {
    if (pixel.a == 0) continue;
    for (uint8_t* level : {&pixel.r, &pixel.g, &pixel.b}) {
      *level = std::min((*level * 255 + pixel.a / 2) / pixel.a, 255);
    }
  }
}

// Depth and the like do not blend: the layer that shows more gives them.
void DrawOver(const Frame& above, Blend blend, Frame& frame) {
  for (size_t i = 0; i < frame.color.pixels().size(); ++i) {
    const Rgba top = above.color.pixels()[i];
    Rgba& color = frame.color.pixels()[i];
    const bool covers = 255 * top.a > color.a * (255 - top.a);
    color = Composite(color, top, blend);
    if (!covers) continue;
    const auto take = [&](const auto& from, auto& to) {
      if (!to.empty()) to.pixels()[i] = from.pixels()[i];
    };
    take(above.depth, frame.depth);
    take(above.normal, frame.normal);
    take(above.team, frame.team);
    take(above.shadow, frame.shadow);
    for (size_t extra = 0; extra < frame.extras.size(); ++extra) {
      take(above.extras[extra].pixels, frame.extras[extra].pixels);
    }
  }
}

}  // namespace

Frame CutOut(const Frame& sheet, const SheetCell& cell) {
  const Image<uint8_t> mask = MeshMask(cell);
  Frame frame{.pivot = cell.pivot,
              .color = CutLayer(sheet.color, cell, mask),
              .depth = CutLayer(sheet.depth, cell, mask),
              .normal = CutLayer(sheet.normal, cell, mask),
              .team = CutLayer(sheet.team, cell, mask),
              .shadow = CutLayer(sheet.shadow, cell, mask)};
  for (const NamedLayer& extra : sheet.extras) {
    frame.extras.push_back({extra.name, CutLayer(extra.pixels, cell, mask)});
  }
  if (cell.premultiplied) Unpremultiply(frame.color);
  for (SheetCell overlay : cell.overlays) {
    overlay.canvas.width = cell.canvas.width;
    overlay.canvas.height = cell.canvas.height;
    DrawOver(CutOut(sheet, overlay), overlay.blend, frame);
  }
  return cell.mirrored ? Mirrored(std::move(frame)) : frame;
}

Image<uint8_t> CutOut(const Image<uint8_t>& indices, const SheetCell& cell) {
  if (!cell.overlays.empty() || !cell.mesh.empty() || cell.mirrored) return {};
  return CutLayer(indices, cell, {});
}

}  // namespace eyebake
