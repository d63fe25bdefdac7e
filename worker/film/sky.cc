#include "worker/film/sky.h"

#include <cmath>

#include "worker/film/ground_tiles.h"
#include "worker/film/noise.h"

namespace eyebake {
namespace {

// In art pixels.
constexpr float kCloudPeriod = 42000;
constexpr float kCloudHeight = 3500;

// These multiply the haze's colour.
constexpr Color kSunwardHaze = {1.24f, 1.15f, 0.97f, 0};
constexpr Color kLeewardHaze = {0.9f, 0.98f, 1.1f, 0};
constexpr Color kHills = {0.34f, 0.45f, 0.6f, 0};

constexpr Color kCloudEdge = {255, 244, 228, 0};
constexpr Color kCloudCore = {196, 194, 206, 0};

struct Ridge {
  // As a ray's rise.
  float height;
  // How much of it shows through the haze.
  float presence;
  Octaves shape;
};
constexpr std::array<Ridge, SkyLayer::kRidges> kRidgeShapes = {
    {{0.105f, 0.26f, {21, 13, 7, 0.5f}},
     {0.058f, 0.42f, {22, 17, 7, 0.47f}},
     {0.024f, 0.58f, {23, 23, 7, 0.5f}}}};

// The panorama's angles are found at every so many pixels.
constexpr int kPanoramaStride = 32;

}  // namespace

SkyLayer::SkyLayer(const Lens& lens, const FilmSky& sky, const Atmosphere& air,
                   const MipMap* panorama)
    : lens_(lens), sky_(sky), air_(air), panorama_(panorama) {
  const glm::vec2 right(lens.right());
  const glm::vec2 ahead(-right.y, right.x);
  const float level = glm::length(glm::vec2(lens.forward()));
  const glm::vec2 sun =
      glm::vec2(air.sun) / std::max(glm::length(glm::vec2(air.sun)), 0.3f);
  for (int x = 0; x < lens.width(); ++x) {
    const float side =
        static_cast<float>(2 * x + 1 - lens.width()) / (2 * lens.focal());
    const glm::vec2 ray = ahead + side * level * right;
    const float sunward = glm::dot(glm::normalize(ray), sun);
    haze_.push_back(
        air.haze * Mix(kLeewardHaze, kSunwardHaze, Ease(-0.9f, 1.1f, sunward)));
    const auto turn =
        static_cast<float>(Wrapped(Atan2(ray.x, ray.y)).value() / 360);
    for (int i = 0; i < kRidges; ++i) {
      const float peak = 0.55f + Noise({turn, 0}, kRidgeShapes[i].shape);
      ridges_[i].push_back(kRidgeShapes[i].height * peak * glm::length(ray));
    }
  }
}

EYEBAKE_ALSO_AVX2 void SkyLayer::Paint(int y, std::span<Color> pixels) const {
  const float rise = std::max(lens_.Rise(static_cast<float>(y) + 0.5f), 0.0f);
  if (panorama_ != nullptr) {
    PaintPanorama(y, pixels);
    // It meets the ground in a thin band of haze.
    const float clear = Ease(0, 0.04f, rise);
    for (size_t x = 0; clear < 1 && x < pixels.size(); ++x) {
      pixels[x] = Mix(haze_[x], pixels[x], clear);
    }
    return;
  }
  // By way of the horizon's colour, since gold and deep blue would mix to grey.
  const float clear = rise / (rise + 0.11f);
  const Color blue =
      Mix(ColorOf(sky_.horizon), ColorOf(sky_.zenith), rise / (rise + 0.16f));
  for (size_t x = 0; x < pixels.size(); ++x) {
    pixels[x] = Mix(haze_[x], blue, clear);
  }
  if (sky_.clouds > 0) PaintClouds(y, rise, pixels);
  if (sky_.hills) PaintHills(rise, pixels);
}

void SkyLayer::PaintPanorama(int y, std::span<Color> pixels) const {
  const auto place = [&](int x) {
    const glm::vec3 ray =
        lens_.Ray(static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f);
    return glm::vec2(
        0.5 + Turn({}, Atan2(ray.x, ray.y)).value() / 360,
        0.5 -
            Turn({}, Atan2(ray.z, glm::length(glm::vec2(ray)))).value() / 180);
  };
  const MipMap::Sampler sampler =
      panorama_->SamplerFor(panorama_->size().x / (6.28f * lens_.focal()));
  glm::vec2 next = place(0);
  for (int x = 0, width = lens_.width(); x < width;) {
    glm::vec2 uv = std::exchange(next, place(x + kPanoramaStride));
    glm::vec2 step = next - uv;
    step.x -= std::round(step.x);
    step /= kPanoramaStride;
    for (const int end = std::min(x + kPanoramaStride, width); x < end; ++x) {
      pixels[x] = sampler.At(
          {uv.x + static_cast<float>((uv.x < 0) - (uv.x > 1)), uv.y});
      uv += step;
    }
  }
}

void SkyLayer::PaintClouds(int y, float rise, std::span<Color> pixels) const {
  const std::optional<PlaneRow> row = lens_.Meet(y, kCloudHeight);
  const float presence = 0.9f * Ease(0.02f, 0.22f, rise);
  if (!row || presence == 0) return;
  TileRow clouds;
  LandTile().Read(*row, kCloudPeriod, std::span(clouds).first(pixels.size()));
  const Color edge = kCloudEdge * air_.tint;
  const Color core = kCloudCore * air_.tint;
  const float cover = sky_.clouds - 0.5f;
  for (int x = 0; x < std::ssize(pixels); ++x) {
    const Float4 cloud = clouds[x];
    const float depth = cloud[kCloud] + 0.08f * cloud[kTone] + cover;
    pixels[x] = Mix(pixels[x], Mix(edge, core, Saturate(2.4f * depth - 0.3f)),
                    presence * Ease(-0.02f, 0.24f, depth));
  }
}

void SkyLayer::PaintHills(float rise, std::span<Color> pixels) const {
  const Color hills = kHills * air_.haze;
  for (int i = 0; i < kRidges; ++i) {
    const Ridge& ridge = kRidgeShapes[i];
    if (rise > 3 * ridge.height) continue;
    // Mist lies at the foot of each.
    const float presence =
        ridge.presence * std::sqrt(Saturate(rise / (0.7f * ridge.height)));
    for (size_t x = 0; x < pixels.size(); ++x) {
      const float cover =
          Saturate(0.5f + (ridges_[i][x] - rise) * lens_.focal());
      pixels[x] = Mix(pixels[x], Mix(haze_[x], hills, presence), cover);
    }
  }
}

}  // namespace eyebake
