#include "worker/film/landscape.h"

#include <cmath>
#include <glm/vector_relational.hpp>

#include "worker/film/ground_tiles.h"
#include "worker/film/hill_light.h"

namespace eyebake {
namespace {

// In art pixels.
constexpr float kLandPeriod = 4600;
constexpr float kGrainPeriod = 210;

constexpr Color kGrass = {88, 108, 52, 0};
constexpr Color kDryGrass = {138, 134, 68, 0};
constexpr Color kEarth = {150, 124, 90, 0};

// An enlarged map is read up to this many texels off, so that its patches have
// frayed edges and not blurred ones.
constexpr float kFrayTexels = 1.3f;
// Beyond its edge the map is mirrored, and fades to its mean colour over this
// share of its size.
constexpr float kMirroredShare = 0.6f;

// A map says nothing of what it shows, so its colours must. Both are from 0
// to 1.
float Greenness(Color color) {
  return Saturate((color[1] - std::max(0.92f * color[0], color[2])) *
                  (1.0f / 14));
}
float Blueness(Color color) {
  return Saturate(
      (color[2] - std::max(1.25f * color[0], 0.85f * color[1]) - 8) *
      (1.0f / 20));
}

// How far a place is outside the unit square.
float Outside(glm::vec2 uv) {
  return std::max(std::abs(uv.x - 0.5f), std::abs(uv.y - 0.5f)) - 0.5f;
}

}  // namespace

Landscape::Landscape(const FilmScene& scene, std::optional<MipMap> map,
                     HeightField heights)
    : air_(scene),
      area_(scene.ground.area),
      detail_(scene.ground.detail),
      detail_scale_(scene.ground.detail_scale),
      map_(std::move(map)),
      heights_(std::move(heights)) {
  if (!heights_.level()) light_.emplace(LightHills(heights_, area_, air_.sun));
}

void Landscape::Paint(const PlaneRow& row, std::span<Color> pixels) const {
  if (map_) {
    PaintMap(row, pixels);
  } else {
    PaintMeadow(row, pixels);
  }
  Light(row, pixels);
}

Landscape::Spot Landscape::SpotAt(glm::vec2 point) const {
  // Too wide for the grain to show.
  const PlaneRow row{
      .start = point, .step = {1, 0}, .footprint = 16 * detail_scale_};
  Color color;
  if (map_) {
    PaintMap(row, {&color, 1});
    return {color, Greenness(color) - 0.5f, Blueness(color) > 0};
  }
  PaintMeadow(row, {&color, 1});
  Float4 land;
  LandTile().Read(row, kLandPeriod, {&land, 1});
  return {color, land[kCover], false};
}

float Landscape::SunlitAt(glm::vec2 point) const {
  if (!light_) return 1;
  return light_->SamplerFor(1).At(CourseOf({.start = point}).start)[3] / 255;
}

Landscape::Course Landscape::CourseOf(const PlaneRow& row) const {
  const glm::dvec2 size(area_.size().x, -area_.size().y);
  return {(row.start - glm::dvec2(area_.low.x, area_.high.y)) / size,
          row.step / size};
}

MipMap::Sampler Landscape::SamplerOf(const MipMap& picture,
                                     const PlaneRow& row) const {
  const glm::vec2 per_length = picture.size() / area_.size();
  return picture.SamplerFor(row.footprint *
                            std::max(per_length.x, per_length.y));
}

void Landscape::PaintMeadow(const PlaneRow& row,
                            std::span<Color> pixels) const {
  TileRow lands;
  LandTile().Read(row, kLandPeriod, std::span(lands).first(pixels.size()));
  GrainTile().Read(row, detail_scale_ * kGrainPeriod, pixels);
  const float detail = detail_;
  for (int x = 0; x < std::ssize(pixels); ++x) {
    const Float4 land = lands[x];
    const Float4 grain = detail * pixels[x];
    const Float4 light = 1 + 0.22f * land[kTone] + 0.5f * grain;
    const Color grass =
        Mix(kGrass, kDryGrass, 0.45f + 0.9f * land[kDryness]) * light[kBlades];
    const float cover = Saturate(0.5f + 6 * land[kCover] + 1.6f * grain[kFray]);
    pixels[x] = Mix(kEarth * light[kGrit], grass, cover);
  }
}

void Landscape::PaintMap(const PlaneRow& row, std::span<Color> pixels) const {
  TileRow lands;
  LandTile().Read(row, kLandPeriod, std::span(lands).first(pixels.size()));
  GrainTile().Read(row, detail_scale_ * kGrainPeriod, pixels);
  const int width = static_cast<int>(pixels.size());
  const Course course = CourseOf(row);
  const MipMap::Sampler sampler = SamplerOf(*map_, row);
  const glm::vec2 fray = kFrayTexels / map_->size();
  const bool within =
      Outside(course.start) < 0 && Outside(course.At(width)) < 0;
  const Color mean = map_->mean();
  const float detail = detail_;
  for (int x = 0; x < width; ++x) {
    const Float4 grain = detail * pixels[x];
    const glm::vec2 uv =
        course.At(x) + fray * glm::vec2(grain[kFray], grain[kOtherFray]);
    Color color = mean;
    if (within) {
      color = sampler.At(uv);
    } else if (const float out = Outside(uv); out < kMirroredShare) {
      color = Mix(sampler.At(1.0f - glm::abs(1.0f - glm::abs(uv))), mean,
                  Ease(0, kMirroredShare, out));
    }
    const float rough =
        grain[kGrit] + (grain[kBlades] - grain[kGrit]) * Greenness(color);
    pixels[x] = color * (1 + (0.5f - 0.35f * Blueness(color)) * rough +
                         0.14f * detail * lands[x][kTone]);
  }
}

void Landscape::Light(const PlaneRow& row, std::span<Color> pixels) const {
  if (!light_) {
    if (Any(air_.tint < Color{1, 1, 1, 0})) {
      for (Color& pixel : pixels) pixel *= air_.tint;
    }
    return;
  }
  const Course course = CourseOf(row);
  const MipMap::Sampler sampler = SamplerOf(*light_, row);
  const Color gain = air_.tint / kPlainLight;
  TileRow lights;
  ReadSparsely(
      1 / (glm::length(course.step * light_->size()) + 1e-9f),
      [&](int x) {
        // The edge's light would run on in streaks.
        const glm::vec2 uv = course.At(x);
        return gain * Mix(sampler.At(uv), Splat(kPlainLight),
                          Saturate(8 * Outside(uv)));
      },
      std::span(lights).first(pixels.size()));
  for (size_t x = 0; x < pixels.size(); ++x) pixels[x] *= lights[x];
}

}  // namespace eyebake
