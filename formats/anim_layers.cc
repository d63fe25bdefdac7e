#include "formats/anim_layers.h"

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>

#include "common/image.h"
#include "formats/texture.h"

namespace eyebake {
namespace {

constexpr Rgba kBlack{0, 0, 0, 255};

Rgba Opaque(Rgba pixel) { return {pixel.r, pixel.g, pixel.b, 255}; }

// The file holds x in red and y in alpha.
Rgba UnpackNormal(Rgba packed) {
  const glm::vec2 xy = glm::vec2(packed.r, packed.a) / 127.5F - 1.0F;
  const float z = std::sqrt(std::max(1 - glm::dot(xy, xy), 0.0F));
  return {packed.r, packed.a,
          static_cast<uint8_t>(std::lround((z + 1) * 127.5F)), 255};
}

// A block has but two colours to mix, so those of its clear pixels must not
// pull them away from the unit's. Alpha is left if it is the coverage.
void SmearOverClearPixels(const Image<Rgba>& color, bool alpha_is_data,
                          Image<Rgba>& layer) {
  for (int top = 0; top < layer.height(); top += kBlockSide) {
    for (int left = 0; left < layer.width(); left += kBlockSide) {
      const auto for_each_pixel = [&](auto visit) {
        for (int y = top; y < std::min(top + kBlockSide, layer.height()); ++y) {
          for (int x = left; x < std::min(left + kBlockSide, layer.width());
               ++x) {
            visit(layer(x, y), color(x, y).a != 0);
          }
        }
      };
      glm::ivec4 sum(0);
      int count = 0;
      for_each_pixel([&](Rgba pixel, bool covered) {
        if (covered) sum += glm::ivec4(pixel.r, pixel.g, pixel.b, pixel.a);
        count += covered;
      });
      const glm::vec<4, uint8_t> mean(sum / std::max(count, 1));
      for_each_pixel([&](Rgba& pixel, bool covered) {
        if (covered) return;
        pixel = {mean.r, mean.g, mean.b, alpha_is_data ? mean.a : uint8_t{0}};
      });
    }
  }
}

template <typename Pixel>
Image<Pixel> OrFilled(const Image<Pixel>& layer, const Frame& frame,
                      Pixel fill) {
  if (!layer.empty()) return layer;
  return {frame.color.width(), frame.color.height(), fill};
}

Image<Rgba> Extra(const Frame& frame, std::string_view name) {
  const auto found = std::ranges::find(frame.extras, name, &NamedLayer::name);
  return found == frame.extras.end() ? Image<Rgba>() : found->pixels;
}

template <typename Pixel, typename Convert>
void SetAlpha(const Image<Pixel>& source, Convert convert, Image<Rgba>& layer) {
  for (size_t i = 0; i < source.pixels().size(); ++i) {
    layer.pixels()[i].a = convert(source.pixels()[i]);
  }
}

std::optional<Image<Rgba>> PackLayer(const Frame& frame,
                                     std::string_view layer) {
  if (layer == "diffuse") return frame.color;
  if (layer == "bright") {
    Image<Rgba> bright = Extra(frame, layer);
    if (bright.empty()) return frame.color;
    SetAlpha(
        frame.color, [](Rgba pixel) { return pixel.a; }, bright);
    return bright;
  }
  if (layer == "emissive" || layer == "specular") {
    return MapPixels(OrFilled(Extra(frame, layer), frame, kBlack), Opaque);
  }
  if (layer == "teamcolor") {
    return MapPixels(OrFilled<uint8_t>(frame.team, frame, 0), [](uint8_t mask) {
      return Rgba{mask, mask, mask, 255};
    });
  }
  if (layer == "normal") {
    return MapPixels(OrFilled(frame.normal, frame, Rgba{128, 128, 255, 255}),
                     [](Rgba normal) {
                       return Rgba{normal.r, 0, 0, normal.g};
                     });
  }
  if (layer != "ao_depth") return std::nullopt;
  Image<Rgba> packed =
      MapPixels(OrFilled(Extra(frame, "ao"), frame, Rgba{255, 255, 255, 255}),
                [](Rgba open) {
                  return Rgba{0, open.g, 0, 0};
                });
  SetAlpha(
      frame.depth, [](uint16_t level) { return level >> 8; }, packed);
  return packed;
}

}  // namespace

Frame FrameFromAnimLayers(const AnimLayers& layers, glm::vec2 pivot) {
  Frame frame{.pivot = pivot + 1.0F};
  for (const auto& [name, image] : layers) {
    if (name == "diffuse") {
      frame.color = image;
    } else if (name == "teamcolor") {
      // In red from DDS, and in alpha from Animosity's export of a bitmap.
      frame.team = MapPixels(image, [](Rgba p) { return std::min(p.r, p.a); });
    } else if (name == "normal") {
      frame.normal = MapPixels(image, UnpackNormal);
    } else if (name == "ao_depth") {
      frame.depth =
          MapPixels(image, [](Rgba p) -> uint16_t { return p.a * 257; });
      frame.extras.push_back({"ao", MapPixels(image, [](Rgba p) {
                                return Rgba{p.g, p.g, p.g, 255};
                              })});
    } else if (name == "bright" || name == "emissive" || name == "specular") {
      frame.extras.push_back({name, MapPixels(image, Opaque)});
    }
  }
  ForEachLayer(frame, [](auto& layer) {
    if (layer.empty()) return;
    layer = layer.Crop({-1, -1, layer.width() + 2, layer.height() + 2});
  });
  return frame;
}

bool HasCoverage(std::string_view layer) {
  return layer == "diffuse" || layer == "bright";
}

std::optional<Image<Rgba>> AnimLayerOfFrame(const Frame& frame,
                                            std::string_view layer) {
  std::optional<Image<Rgba>> packed = PackLayer(frame, layer);
  if (packed && layer != "teamcolor") {
    SmearOverClearPixels(frame.color, !HasCoverage(layer), *packed);
  }
  return packed;
}

}  // namespace eyebake
