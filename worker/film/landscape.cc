#include "worker/film/landscape.h"

#include <cmath>

#include "worker/film/ground_tiles.h"
#include "worker/film/hill_light.h"
#include "worker/film/lit_map.h"

namespace eyebake {
namespace {

constexpr Color kGrass = {88, 108, 52, 0};
constexpr Color kDryGrass = {138, 134, 68, 0};
constexpr Color kEarth = {150, 124, 90, 0};

// Stronger than the meadow's, since only every other pixel has it.
constexpr float kMapGrain = 0.6f;
// An enlarged map is read up to this many texels off, so that its patches have
// frayed edges and not blurred ones.
constexpr float kFrayTexels = 1.3f;
// In art pixels. The hills' light is on the map, and must not stray far.
constexpr float kLongestFray = 30;
// Beyond its edge the map is mirrored, and fades to its mean colour over this
// share of its size.
constexpr float kMirroredShare = 0.6f;

// The light is taken to change no faster than over so many pixels.
constexpr float kLeastLightPixels = 5;

// For a place up to 1 outside the unit square.
glm::vec2 Mirrored(glm::vec2 uv) {
  return 1.0f - glm::abs(1.0f - glm::abs(uv));
}

// How far a place is outside the unit square.
float Outside(glm::vec2 uv) {
  return std::max(std::abs(uv.x - 0.5f), std::abs(uv.y - 0.5f)) - 0.5f;
}

}  // namespace

Landscape::Landscape(const FilmScene& scene, const Image<Rgba>& map,
                     HeightField heights)
    : air_(scene),
      area_(scene.ground.area),
      detail_(scene.ground.detail),
      detail_scale_(scene.ground.detail_scale),
      heights_(std::move(heights)) {
  if (!heights_.level()) light_.emplace(LightHills(heights_, area_, air_.sun));
  if (map.empty()) return;
  map_.emplace(LitMap(map, light_ ? &*light_ : nullptr, area_.size(), detail_));
  mean_ = map_->mean();
  fray_ = detail_ * glm::min(kFrayTexels / glm::vec2(map.width(), map.height()),
                             kLongestFray / area_.size());
}

void Landscape::Paint(const PlaneRow& row, std::span<Color> pixels) const {
  if (map_) return PaintMap(row, pixels);
  PaintMeadow(row, pixels);
  LightMeadow(row, pixels);
}

Landscape::Spot Landscape::SpotAt(glm::vec2 point) const {
  if (map_) {
    const glm::vec2 uv = CourseOf({.start = point}).start;
    const Color texel = Mix(map_->SamplerFor(1).At(Mirrored(uv)), mean_,
                            Ease(0, kMirroredShare, Outside(uv)));
    return {texel / kLitMapLevel, CoverOf(texel) - 0.5f,
            CoverOf(texel) < -0.1f};
  }
  // Too wide for the grain to show.
  const PlaneRow row{
      .start = point, .step = {1, 0}, .footprint = 16 * detail_scale_};
  Color color;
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

EYEBAKE_ALSO_AVX2 void Landscape::PaintMeadow(const PlaneRow& row,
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

// Every other pixel is painted, and the rest are blended. A pixel's footprint
// is so long that this is hardly less sharp.
EYEBAKE_ALSO_AVX2 void Landscape::PaintMap(const PlaneRow& row,
                                           std::span<Color> pixels) const {
  const PlaneRow sparse{
      .start = row.start,
      .step = 2.0 * row.step,
      .footprint = std::max(row.footprint,
                            static_cast<float>(1.4 * glm::length(row.step)))};
  const int count = static_cast<int>(pixels.size()) / 2 + 1;
  TileRow colors;
  GrainTile().Read(sparse, detail_scale_ * kGrainPeriod,
                   std::span(colors).first(count));
  const Course course = CourseOf(sparse);
  const MipMap::Sampler sampler = SamplerOf(*map_, sparse);
  const bool within =
      Outside(course.start) < 0 && Outside(course.At(count)) < 0;
  const Color gain = air_.tint / kLitMapLevel;
  const Color mean = mean_;
  const glm::vec2 fray = fray_;
  const float contrast = kMapGrain * detail_;
  for (int i = 0; i < count; ++i) {
    const Float4 grain = colors[i];
    const glm::vec2 uv =
        course.At(i) + fray * glm::vec2(grain[kFray], grain[kOtherFray]);
    Color color = mean;
    if (within) {
      color = sampler.At(uv);
    } else if (const float out = Outside(uv); out < kMirroredShare) {
      color = Mix(sampler.At(Mirrored(uv)), mean, Ease(0, kMirroredShare, out));
    }
    // Grass has blades in place of grit, and water little of either.
    const float cover = CoverOf(color);
    const float rough =
        grain[kGrit] + cover * (cover > 0 ? grain[kBlades] - grain[kGrit]
                                          : 0.7f * grain[kGrit]);
    colors[i] = color * gain * (1 + contrast * rough);
  }
  for (size_t x = 0; x + 1 < pixels.size(); x += 2) {
    pixels[x] = colors[x / 2];
    pixels[x + 1] = (colors[x / 2] + colors[x / 2 + 1]) * 0.5f;
  }
  if (pixels.size() % 2 == 1) pixels.back() = colors[count - 1];
}

EYEBAKE_ALSO_AVX2 void Landscape::LightMeadow(const PlaneRow& row,
                                              std::span<Color> pixels) const {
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
      std::max(1 / (glm::length(course.step * light_->size()) + 1e-9f),
               kLeastLightPixels),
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
