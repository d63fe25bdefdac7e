#include "worker/bake/stereo/looks.h"

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>
#include <utility>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Levels that keep the noise of dark colours from counting as contrast or hue.
constexpr float kDark = 12;
// How much each trait counts in a look.
constexpr float kContrastWeight = 256;
constexpr float kLightWeight = 8;
constexpr float kHueWeight = 128;
constexpr float kNormalWeight = 120;
// In cells: the grain that is blurred away, and how far the surroundings reach.
constexpr float kGrain = 0.4F;
constexpr float kSurroundings = 2;
constexpr float kSamplesPerCell = 3;

// Three values times alpha, and alpha, so that clear pixels count for nothing.
using Weighted = Image<glm::vec4>;

// Sums over a square about each pixel.
Weighted BoxSums(Weighted image, int radius) {
  for (int pass = 0; pass < 2 && radius > 0; ++pass) {
    Weighted turned(image.height(), image.width(), glm::vec4(0));
    ForEachPixel(image, [&](int x, int y) {
      glm::vec4 sum(0);
      for (int u = std::max(x - radius, 0);
           u <= std::min(x + radius, image.width() - 1); ++u) {
        sum += image(u, y);
      }
      turned(y, x) = sum;
    });
    image = std::move(turned);
  }
  return image;
}

glm::vec3 Mean(glm::vec4 sum) {
  return glm::vec3(sum) / std::max(sum.a, 1e-6F);
}

template <typename Read>
Weighted Weigh(const Image<Rgba>& color, int blur, Read read) {
  Weighted image(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    image(x, y) = glm::vec4(read(x, y), 1) * static_cast<float>(color(x, y).a);
  });
  return BoxSums(std::move(image), blur);
}

Image<Look> PixelLooks(const View& view, float cell) {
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
               : view.camera.UnitFromFrame(FrameNormal(frame.normal(x, y)));
  });
  Image<Look> looks(colors.width(), colors.height());
  ForEachPixel(looks, [&](int x, int y) {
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
      looks(x, y)[i] =
          static_cast<uint8_t>(std::clamp(values[i] + 128, 0.0F, 255.0F));
    }
  });
  return looks;
}

// Bilinear among the covered pixels; all zeros, unlike any look, if there is
// none.
Look Interpolate(const Image<Look>& looks, const Image<Rgba>& color,
                 glm::vec2 point) {
  const glm::ivec2 last(looks.width() - 1, looks.height() - 1);
  const glm::vec2 at = glm::max(point - 0.5F, 0.0F);
  const glm::ivec2 low = glm::min(glm::ivec2(at), last);
  const glm::ivec2 high = glm::min(low + 1, last);
  const glm::vec4 alphas(color(low.x, low.y).a, color(high.x, low.y).a,
                         color(low.x, high.y).a, color(high.x, high.y).a);
  if (alphas == glm::vec4(0)) return {};
  const glm::vec2 part = at - glm::vec2(low);
  const glm::vec4 weights = glm::vec4(1 - part.x, part.x, 1 - part.x, part.x) *
                            glm::vec4(1 - part.y, 1 - part.y, part.y, part.y) *
                            alphas;
  // They sum to 256 at most, so the blend fits 16 bits.
  const glm::vec<4, uint16_t> shares =
      weights * (256 / std::max(glm::dot(weights, glm::vec4(1)), 1e-6F));
  const Look corners[] = {looks(low.x, low.y), looks(high.x, low.y),
                          looks(low.x, high.y), looks(high.x, high.y)};
  Look blend;
  for (size_t i = 0; i < blend.size(); ++i) {
    blend[i] = static_cast<uint16_t>(
                   corners[0][i] * shares[0] + corners[1][i] * shares[1] +
                   corners[2][i] * shares[2] + corners[3][i] * shares[3]) >>
               8;
  }
  return blend;
}

}  // namespace

Looks::Looks(const View& view, float cell)
    : camera_(view.camera),
      pitch_(cell / kSamplesPerCell),
      pivot_(view.frame.pivot / pitch_) {
  const Image<Look> looks = PixelLooks(view, cell);
  const glm::ivec2 size =
      glm::ceil(glm::vec2(looks.width(), looks.height()) / pitch_);
  samples_ = Image<Look>(size.x, size.y);
  ForEachPixel(samples_, [&](int x, int y) {
    samples_(x, y) =
        Interpolate(looks, view.frame.color, (glm::vec2(x, y) + 0.5F) * pitch_);
  });
}

}  // namespace eyebake
