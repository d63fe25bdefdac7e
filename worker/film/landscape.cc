#include "worker/film/landscape.h"

#include <cmath>

#include "worker/film/noise.h"
#include "worker/film/tile.h"

namespace eyebake {
namespace {

// In art pixels.
constexpr float kLandPeriod = 4600;
constexpr float kGrainPeriod = 210;
constexpr float kCloudPeriod = 42000;
constexpr float kCloudHeight = 3500;

constexpr Color kGrass = {88, 108, 52, 0};
constexpr Color kDryGrass = {138, 134, 68, 0};
constexpr Color kEarth = {150, 124, 90, 0};

constexpr Color kZenith = {36, 92, 186, 0};
constexpr Color kLowSky = {160, 204, 244, 0};
constexpr Color kSunwardHaze = {255, 226, 180, 0};
constexpr Color kLeewardHaze = {186, 192, 204, 0};
constexpr Color kCloudEdge = {255, 244, 228, 0};
constexpr Color kCloudCore = {196, 194, 206, 0};
constexpr Color kHills = {70, 88, 112, 0};

struct Ridge {
  // As a ray's rise.
  float height;
  // How much of it shows through the haze.
  float presence;
  Octaves shape;
};
constexpr std::array<Ridge, Skyline::kRidges> kRidgeShapes = {
    {{0.105f, 0.26f, {21, 13, 7, 0.5f}},
     {0.058f, 0.42f, {22, 17, 7, 0.47f}},
     {0.024f, 0.58f, {23, 23, 7, 0.5f}}}};

// The channels of the two tiles.
enum Land { kCover, kDryness, kTone, kCloud };
enum Grain { kBlades, kGrit, kFray };

const Tile& LandTile() {
  static const Tile tile([](glm::vec2 at) {
    return Float4{Noise(at, {1, 6, 5, 0.62f}) + 0.04f,
                  Noise(at, {2, 5, 4, 0.7f}), Noise(at, {3, 16, 4, 0.9f}),
                  Noise(at, {4, 7, 5, 0.55f})};
  });
  return tile;
}

const Tile& GrainTile() {
  static const Tile tile([](glm::vec2 at) {
    const float pebbles = Ease(0.72f, 0.9f, Noise(at, {8, 64, 1}));
    return Float4{Noise(at, {5, 16, 4, 1.5f}),
                  0.55f * Noise(at, {6, 8, 5, 1.15f}) - 0.3f * pebbles,
                  Noise(at, {7, 8, 4, 0.9f}), 0};
  });
  return tile;
}

}  // namespace

Skyline::Skyline(const Lens& lens) {
  const glm::vec2 right(lens.right());
  const glm::vec2 ahead(-right.y, right.x);
  const float level = glm::length(glm::vec2(lens.forward()));
  for (int x = 0; x < lens.width(); ++x) {
    const float side =
        static_cast<float>(2 * x + 1 - lens.width()) / (2 * lens.focal());
    const glm::vec2 ray = ahead + side * level * right;
    const float sunward =
        glm::dot(glm::normalize(ray), glm::normalize(glm::vec2(kSun)));
    haze.push_back(Mix(kLeewardHaze, kSunwardHaze, Ease(-0.9f, 1.1f, sunward)));
    const auto turn =
        static_cast<float>(Wrapped(Atan2(ray.x, ray.y)).value() / 360);
    for (int i = 0; i < kRidges; ++i) {
      const float peak = 0.55f + Noise({turn, 0}, kRidgeShapes[i].shape);
      ridges[i].push_back(kRidgeShapes[i].height * peak * glm::length(ray));
    }
  }
}

void PaintGround(const PlaneRow& row, std::span<Color> pixels) {
  TileRow lands;
  LandTile().Read(row, kLandPeriod, std::span(lands).first(pixels.size()));
  GrainTile().Read(row, kGrainPeriod, pixels);
  for (int x = 0; x < std::ssize(pixels); ++x) {
    const Float4 land = lands[x];
    const Float4 grain = pixels[x];
    const Float4 light = 1 + 0.22f * land[kTone] + 0.5f * grain;
    const Color grass =
        Mix(kGrass, kDryGrass, 0.45f + 0.9f * land[kDryness]) * light[kBlades];
    const float cover = Saturate(0.5f + 6 * land[kCover] + 1.6f * grain[kFray]);
    pixels[x] = Mix(kEarth * light[kGrit], grass, cover);
  }
}

float GrassAt(glm::vec2 point) {
  Float4 land;
  LandTile().Read({.start = point}, kLandPeriod, {&land, 1});
  return land[kCover];
}

void PaintSky(const Lens& lens, const Skyline& skyline, int y,
              std::span<Color> pixels) {
  const float rise = std::max(lens.Rise(static_cast<float>(y) + 0.5f), 0.0f);
  // By way of a pale blue, since gold and deep blue would mix to grey.
  const float clear = rise / (rise + 0.11f);
  const Color blue = Mix(kLowSky, kZenith, rise / (rise + 0.16f));
  for (size_t x = 0; x < pixels.size(); ++x) {
    pixels[x] = Mix(skyline.haze[x], blue, clear);
  }

  if (const std::optional<PlaneRow> row = lens.Meet(y, kCloudHeight)) {
    TileRow clouds;
    LandTile().Read(*row, kCloudPeriod, std::span(clouds).first(pixels.size()));
    const float presence = 0.9f * Ease(0.02f, 0.22f, rise);
    for (int x = 0; presence > 0 && x < std::ssize(pixels); ++x) {
      const Float4 cloud = clouds[x];
      const float depth = cloud[kCloud] + 0.08f * cloud[kTone];
      pixels[x] = Mix(
          pixels[x], Mix(kCloudEdge, kCloudCore, Saturate(2.4f * depth - 0.3f)),
          presence * Ease(-0.02f, 0.24f, depth));
    }
  }

  for (int i = 0; i < Skyline::kRidges; ++i) {
    const Ridge& ridge = kRidgeShapes[i];
    if (rise > 3 * ridge.height) continue;
    // Mist lies at the foot of each.
    const float presence =
        ridge.presence * std::sqrt(Saturate(rise / (0.7f * ridge.height)));
    for (size_t x = 0; x < pixels.size(); ++x) {
      const float cover =
          Saturate(0.5f + (skyline.ridges[i][x] - rise) * lens.focal());
      pixels[x] = Mix(pixels[x], Mix(skyline.haze[x], kHills, presence), cover);
    }
  }
}

}  // namespace eyebake
