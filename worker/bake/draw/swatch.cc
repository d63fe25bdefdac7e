#include "worker/bake/draw/swatch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "worker/bake/draw/raster.h"

namespace eyebake {
namespace {

constexpr float kOffUnit = -std::numeric_limits<float>::infinity();
constexpr int kBleed = 2;
constexpr int kMargin = kBleed + 2;
// Fainter pixels often hold some of the background that the art was cut from.
constexpr int kLeastAlpha = 64;
// Keys' cubic; -0.5 is Catmull-Rom.
constexpr float kCubic = -0.6f;
// A view that lacks more of its depth takes the model's.
constexpr float kMostUnknown = 0.1f;

std::array<float, 4> CubicWeights(float t) {
  const float s = 1 - t;
  const float first = kCubic * t * s * s;
  const float last = kCubic * s * t * t;
  const float third = t * t * (3 - 2 * t) - first;
  return {first, 1 - first - third - last, third, last};
}

Rgba UnitNormal(Rgba code, const Camera& camera) {
  const glm::vec3 seen(code.r - 127.5f, 127.5f - code.g, 127.5f - code.b);
  const glm::ivec3 unit =
      glm::clamp(camera.UnitFromFrame(seen) + 128.5f, 0.0f, 255.0f);
  return {static_cast<uint8_t>(unit.x), static_cast<uint8_t>(unit.y),
          static_cast<uint8_t>(unit.z), 255};
}

bool LacksDepth(const View& view) {
  if (view.depth.empty()) return true;
  int covered = 0;
  int unknown = 0;
  for (size_t i = 0; i < view.depth.pixels().size(); ++i) {
    if (view.frame.color.pixels()[i].a < 255) continue;
    ++covered;
    unknown += std::isnan(view.depth.pixels()[i]);
  }
  return unknown >= kMostUnknown * covered;
}

}  // namespace

Layers::Layers(std::span<const View> views) : normal(!views.empty()) {
  for (const View& view : views) {
    team = team || !view.frame.team.empty();
    normal = normal && !view.frame.normal.empty();
    for (const NamedLayer& extra : view.frame.extras) {
      if (std::ranges::count(extras, extra.name) == 0)
        extras.push_back(extra.name);
    }
  }
}

Swatch::Swatch(const View& view, const Layers& layers, const Skin& skin)
    : camera_(view.camera), pivot_(view.frame.pivot + float{kMargin}) {
  ReadLayers(view.frame, layers);
  ReadDepth(view, skin);
  Bleed();
}

void Swatch::ReadLayers(const Frame& frame, const Layers& layers) {
  const Rect padded{-kMargin, -kMargin, frame.color.width() + 2 * kMargin,
                    frame.color.height() + 2 * kMargin};
  Image<Rgba>& color = layers_.emplace_back(frame.color.Crop(padded));
  const Image<uint8_t> team = frame.team.Crop(padded);
  solid_ = Image<uint8_t>(padded.width, padded.height);
  for (size_t i = 0; i < color.pixels().size(); ++i) {
    solid_.pixels()[i] = color.pixels()[i].a >= kLeastAlpha;
    color.pixels()[i].a = team.pixels()[i];
  }
  for (const std::string& name : layers.extras) {
    const auto extra = std::ranges::find(frame.extras, name, &NamedLayer::name);
    layers_.push_back(extra == frame.extras.end()
                          ? Image<Rgba>(padded.width, padded.height)
                          : extra->pixels.Crop(padded));
  }
  if (!layers.normal) return;
  const std::span<Rgba> normals =
      layers_.emplace_back(frame.normal.Crop(padded)).pixels();
  for (size_t i = 0; i < normals.size(); ++i) {
    if (solid_.pixels()[i] != 0) normals[i] = UnitNormal(normals[i], camera_);
  }
}

void Swatch::ReadDepth(const View& view, const Skin& skin) {
  depth_ = Image<float>(solid_.width(), solid_.height(), kOffUnit);
  if (LacksDepth(view)) {
    const Raster model = Rasterize(skin, camera_, 1, glm::fract(pivot_));
    const glm::ivec2 corner = glm::round(pivot_ - model.pivot);
    depth_.Paste(model.depth, corner.x, corner.y);
  } else {
    depth_.Paste(view.depth, kMargin, kMargin);
  }
  for (size_t i = 0; i < depth_.pixels().size(); ++i) {
    float& w = depth_.pixels()[i];
    if (!std::isfinite(w) || solid_.pixels()[i] == 0) w = kOffUnit;
  }
}

// Each round gives a ring of pixels the values of a neighbour. A pixel that
// lacks only its depth keeps its own colour.
void Swatch::Bleed() {
  struct Copy {
    int to;
    int from;
  };
  const int width = depth_.width();
  const std::span<float> depth = depth_.pixels();
  std::vector<Copy> ring;
  for (int round = 0; round < kBleed; ++round) {
    ring.clear();
    for (int i = width; i + width < std::ssize(depth); ++i) {
      if (depth[i] != kOffUnit) continue;
      for (const int from : {i - width, i + width, i - 1, i + 1}) {
        if (depth[from] == kOffUnit) continue;
        ring.push_back({i, from});
        break;
      }
    }
    for (const auto [to, from] : ring) {
      depth[to] = depth[from];
      if (solid_.pixels()[to] != 0) continue;
      for (Image<Rgba>& layer : layers_)
        layer.pixels()[to] = layer.pixels()[from];
    }
  }
  for (size_t i = 0; i < depth.size(); ++i) {
    if (depth[i] == kOffUnit) solid_.pixels()[i] = 0;
  }
}

Swatch::Spot Swatch::Find(glm::vec3 point) const {
  const glm::vec3 seen = camera_.FrameFromUnit(point);
  const glm::vec2 at = glm::vec2(seen) + pivot_ - 0.5f;
  if (!(at.x >= 1 && at.y >= 1 && at.x < depth_.width() - 2 &&
        at.y < depth_.height() - 2)) {
    return {.behind = -kOffUnit};
  }
  const glm::ivec2 pixel = at;
  const glm::vec2 share = at - glm::vec2(pixel);
  const int column = pixel.x + (share.x > 0.5f);
  const float shown =
      std::max(depth_(column, pixel.y), depth_(column, pixel.y + 1));
  return {pixel, share, seen.z, seen.z - shown};
}

void Swatch::Add(const Spot& spot, float tolerance, float weight,
                 Texel sum) const {
  // Weights this small are left out: along a column, most are.
  constexpr float kNegligible = 0.02f;
  struct Tap {
    glm::ivec2 pixel;
    float weight;
  };
  std::array<Tap, 16> taps;
  int count = 0;
  float total = 0;
  const float w = spot.w - std::max(spot.behind, 0.0f);
  const auto across = CubicWeights(spot.share.x);
  const auto down = CubicWeights(spot.share.y);
  for (int i = 0; i < 4; ++i) {
    if (std::abs(across[i]) < kNegligible) continue;
    for (int j = 0; j < 4; ++j) {
      const glm::ivec2 pixel = spot.pixel + glm::ivec2(i - 1, j - 1);
      const float share = across[i] * down[j];
      if (std::abs(share) < kNegligible ||
          std::abs(depth_(pixel.x, pixel.y) - w) > tolerance)
        continue;
      taps[count++] = {pixel, share};
      total += share;
    }
  }
  if (total < 0.5f) {
    const int column = spot.pixel.x + (spot.share.x > 0.5f);
    const bool lower = std::abs(depth_(column, spot.pixel.y + 1) - w) <
                       std::abs(depth_(column, spot.pixel.y) - w);
    taps[0] = {{column, spot.pixel.y + lower}, 1};
    count = 1;
    total = 1;
  }
  for (size_t layer = 0; layer < sum.size(); ++layer) {
    glm::vec4 value(0);
    for (const Tap& tap : std::span(taps).first(count)) {
      value += At(layer, tap.pixel.x, tap.pixel.y) * tap.weight;
    }
    sum[layer] += value * (weight / total);
  }
}

}  // namespace eyebake
