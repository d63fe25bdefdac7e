#include "worker/shading/view_sampler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

constexpr float kOffUnit = -std::numeric_limits<float>::infinity();
constexpr int kBleed = 2;
constexpr int kMargin = kBleed + 2;
}  // namespace

Layers::Layers(const Model& model) {
  for (const ProjectedTexture& texture : model.textures) {
    const Frame& frame = texture.frame;
    team = team || !frame.team.empty();
    for (const NamedLayer& extra : frame.extras) {
      if (!extra.pixels.empty() && std::ranges::count(extras, extra.name) == 0)
        extras.push_back(extra.name);
    }
    for (const Rgba pixel : frame.color.pixels())
      translucent |= pixel.a != 0 && pixel.a != 255;
  }
}

ViewSampler::ViewSampler(const ProjectedTexture& texture, const Layers& layers,
                         float sharpness)
    : camera_(texture.camera),
      sharpness_(sharpness),
      guessed_(texture.guessed),
      painted_(texture.painted),
      pivot_(texture.frame.pivot + float{kMargin}) {
  ReadLayers(texture.frame, layers);
  Bleed();
}

void ViewSampler::ReadLayers(const Frame& frame, const Layers& layers) {
  const Rect padded{-kMargin, -kMargin, frame.color.width() + 2 * kMargin,
                    frame.color.height() + 2 * kMargin};
  Image<Rgba>& color = layers_.emplace_back(frame.color.Crop(padded));
  const Image<uint8_t> team = frame.team.Crop(padded);
  solid_ = MapPixels(color, [](Rgba pixel) -> uint8_t { return pixel.a != 0; });
  CombineInto(color.pixels(), color.pixels(), team.pixels(),
              [](Rgba pixel, uint8_t mask) {
                return Rgba{pixel.r, pixel.g, pixel.b, mask};
              });
  for (const std::string& name : layers.extras) {
    const auto extra = std::ranges::find(frame.extras, name, &NamedLayer::name);
    layers_.push_back(extra == frame.extras.end()
                          ? Image<Rgba>(padded.width, padded.height)
                          : extra->pixels.Crop(padded));
  }
  if (layers.translucent) layers_.push_back(frame.color.Crop(padded));
  if (!frame.normal.empty()) normal_ = frame.normal.Crop(padded);
  depth_ = MapPixels(frame.depth.Crop(padded), [](uint16_t level) {
    return level == 0 ? kOffUnit
                      : DepthOfPixel(level, ProjectedTexture::kDepthPerPixel);
  });
}

// Each round gives a ring of pixels the values of a neighbour. A pixel that
// lacks only its depth keeps its own colour.
void ViewSampler::Bleed() {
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
      const float around =
          std::max(std::max(depth[i - width], depth[i + width]),
                   std::max(depth[i - 1], depth[i + 1]));
      if (depth[i] != kOffUnit || around == kOffUnit) continue;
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
      if (!normal_.empty()) normal_.pixels()[to] = normal_.pixels()[from];
    }
  }
  CombineInto(solid_.pixels(), depth, solid_.pixels(),
              [](float w, uint8_t solid) -> uint8_t {
                return w == kOffUnit ? 0 : solid;
              });
}

glm::vec3 ViewSampler::NormalAt(const Spot& spot) const {
  const auto decode = [&](int row) {
    return FrameNormal(normal_(spot.pixel.x + (spot.share.x > 0.5f), row));
  };
  return camera_.UnitDirection(
      glm::mix(decode(spot.pixel.y), decode(spot.pixel.y + 1), spot.share.y));
}

template <size_t kColumns>
void ViewSampler::AddColumns(const Spot& spot, int left,
                             const std::array<float, kColumns>& across,
                             float tolerance, float weight, Texel sum) const {
  const float w = spot.w - std::max(spot.behind, 0.0f);
  const int top = spot.pixel.y - 1;
  const auto gap = [&](int x, int y) { return std::abs(depth_(x, y) - w); };
  const std::array<float, 4> down = CubicWeights(spot.share.y, sharpness_);
  std::array<std::array<float, kColumns>, 4> shares;
  float total = 0;
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < int{kColumns}; ++i) {
      const float counts = gap(left + i, top + j) <= tolerance;
      shares[j][i] = across[i] * down[j] * counts;
      total += shares[j][i];
    }
  }
  // With most of its taps gone, the filter would ring.
  if (total < 0.5f) {
    const int x = spot.pixel.x + (spot.share.x > 0.5f);
    const int y = spot.pixel.y + (gap(x, top + 2) < gap(x, top + 1));
    for (size_t layer = 0; layer < sum.size(); ++layer) {
      sum[layer] += At(layer, x, y) * weight;
    }
    return;
  }
  for (size_t layer = 0; layer < sum.size(); ++layer) {
    // A row's channels lie side by side, and are converted together.
    std::array<float, 4 * kColumns> columns{};
    for (int j = 0; j < 4; ++j) {
      std::array<uint8_t, 4 * kColumns> bytes;
      std::memcpy(bytes.data(), &layers_[layer](left, top + j), bytes.size());
      for (size_t k = 0; k < bytes.size(); ++k) {
        columns[k] += bytes[k] * shares[j][k / 4];
      }
    }
    glm::vec4 value(0);
    for (size_t k = 0; k < columns.size(); ++k) value[k % 4] += columns[k];
    sum[layer] += value * (weight / total);
  }
}

void ViewSampler::Add(const Spot& spot, float tolerance, float weight,
                      Texel sum) const {
  // An eye frame's columns mostly fall on those of the art.
  constexpr float kAligned = 0.02f;
  if (std::min(spot.share.x, 1 - spot.share.x) < kAligned) {
    AddColumns<1>(spot, spot.pixel.x + (spot.share.x > 0.5f), {1}, tolerance,
                  weight, sum);
  } else {
    AddColumns<4>(spot, spot.pixel.x - 1,
                  CubicWeights(spot.share.x, sharpness_), tolerance, weight,
                  sum);
  }
}

}  // namespace eyebake
