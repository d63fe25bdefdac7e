#include "worker/reconstruct/stereo/descriptors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/vec4.hpp>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Levels that keep the noise of dark colours from counting as contrast or hue.
constexpr float kDark = 12;
// How much each trait counts in a descriptor.
constexpr float kContrastWeight = 256;
constexpr float kLightWeight = 8;
constexpr float kHueWeight = 200;
constexpr float kNormalWeight = 120;
// In cells: the grain that is blurred away, and how far the surroundings reach.
constexpr float kGrain = 0.4F;
constexpr float kSurroundings = 2;
constexpr float kSamplesPerCell = 3;

// Three values times alpha, and alpha, so that clear pixels count for nothing.
using Weighted = Image<glm::vec4>;

glm::vec3 Mean(glm::vec4 sum) {
  return glm::vec3(sum) * (1 / std::max(sum.a, 1e-6F));
}

template <typename Read>
Weighted Weigh(const Image<Rgba>& color, int blur, Read read) {
  Weighted image(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    image(x, y) = glm::vec4(read(x, y), 1) * static_cast<float>(color(x, y).a);
  });
  return BoxSums(std::move(image), blur);
}

Image<Descriptor> PixelDescriptors(const View& view, float cell) {
  const Frame& frame = view.frame;
  const int blur = static_cast<int>(kGrain * cell);
  const Weighted colors = Weigh(frame.color, blur, [&](int x, int y) {
    return glm::vec3(frame.color(x, y).r, frame.color(x, y).g,
                     frame.color(x, y).b);
  });
  const Weighted surroundings =
      BoxSums(colors, static_cast<int>(kSurroundings * cell));
  const Weighted normals = Weigh(frame.color, blur, [&](int x, int y) {
    return frame.normal.empty()
               ? glm::vec3(0)
               : view.camera.UnitDirection(FrameNormal(frame.normal(x, y)));
  });
  Image<Descriptor> descriptors(colors.width(), colors.height());
  ForEachPixel(descriptors, [&](int x, int y) {
    if (frame.color(x, y).a == 0) return;
    const glm::vec3 color = Mean(colors(x, y));
    const float light = glm::dot(color, glm::vec3(1.0F / 3));
    const float around =
        glm::dot(Mean(surroundings(x, y)), glm::vec3(1.0F / 3));
    const glm::vec3 hue = (color - light) / (light + kDark) * kHueWeight;
    const glm::vec3 normal = Mean(normals(x, y)) * kNormalWeight;
    const float values[] = {
        (light - around) / (light + around + 2 * kDark) * kContrastWeight,
        std::sqrt(light) * kLightWeight,
        hue.r,
        hue.g,
        hue.b,
        normal.x,
        normal.y,
        normal.z};
    for (size_t i = 0; i < std::size(values); ++i) {
      descriptors(x, y)[i] =
          static_cast<uint8_t>(std::clamp(values[i] + 128, 0.0F, 255.0F));
    }
  });
  return descriptors;
}

// The two pixels that a sample lies between, along one axis.
struct Between {
  int low = 0;
  int high = 0;
  float part = 0;
};

std::vector<Between> PlaceSamples(int pixels, float per_pixel) {
  std::vector<Between> samples;
  for (int i = 0; i < pixels * per_pixel; ++i) {
    const float at = std::max((i + 0.5F) / per_pixel - 0.5F, 0.0F);
    const int low = std::min(static_cast<int>(at), pixels - 1);
    samples.push_back(
        {low, std::min(low + 1, pixels - 1), std::min(at - low, 1.0F)});
  }
  return samples;
}

// Bilinear among the covered pixels; all zeros, unlike any descriptor, if there
// is none.
Descriptor Interpolate(const Image<Descriptor>& descriptors,
                       const Image<Rgba>& color, Between x, Between y) {
  const glm::ivec4 alphas(color(x.low, y.low).a, color(x.high, y.low).a,
                          color(x.low, y.high).a, color(x.high, y.high).a);
  if ((alphas[0] | alphas[1] | alphas[2] | alphas[3]) == 0) return {};
  const glm::vec4 weights = glm::vec4(1 - x.part, x.part, 1 - x.part, x.part) *
                            glm::vec4(1 - y.part, 1 - y.part, y.part, y.part) *
                            glm::vec4(alphas);
  const glm::ivec4 shares =
      weights * (256 / std::max(glm::dot(weights, glm::vec4(1)), 1e-6F));
  const Descriptor corners[] = {
      descriptors(x.low, y.low), descriptors(x.high, y.low),
      descriptors(x.low, y.high), descriptors(x.high, y.high)};
  // The shares sum to 256 at most, so every other byte has room for its blend.
  constexpr uint64_t kEvenBytes = 0x00ff00ff00ff00ff;
  uint64_t even = 0;
  uint64_t odd = 0;
  for (int i = 0; i < 4; ++i) {
    const auto bytes = std::bit_cast<uint64_t>(corners[i]);
    even += (bytes & kEvenBytes) * shares[i];
    odd += (bytes >> 8 & kEvenBytes) * shares[i];
  }
  return std::bit_cast<Descriptor>((even >> 8 & kEvenBytes) |
                                   (odd & ~kEvenBytes));
}

}  // namespace

DescriptorMap::DescriptorMap(const View& view, float cell)
    : camera_(view.camera),
      per_pixel_(kSamplesPerCell / cell),
      pivot_(view.frame.pivot * per_pixel_) {
  const Image<Descriptor> descriptors = PixelDescriptors(view, cell);
  const std::vector<Between> xs = PlaceSamples(descriptors.width(), per_pixel_);
  const std::vector<Between> ys =
      PlaceSamples(descriptors.height(), per_pixel_);
  samples_ = Image<Descriptor>(static_cast<int>(xs.size()),
                               static_cast<int>(ys.size()));
  ForEachPixel(samples_, [&](int x, int y) {
    samples_(x, y) = Interpolate(descriptors, view.frame.color, xs[x], ys[y]);
  });
}

}  // namespace eyebake
