#include "worker/film/ground_marks.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

constexpr float kTolerancePixels = 9;
constexpr int kRowsPerBlurPixel = 360;
// What a shadow takes of each channel; the sky's blue stays.
constexpr Color kShadow = {0.44f, 0.41f, 0.31f, 0};
constexpr Color kSoot = {24, 20, 18, 0};
constexpr Color kFirelight = {255, 150, 50, 0};

// Sets the pixels whose centres are inside, if the triangle faces the camera.
void FillTriangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, Image<uint8_t>& mask) {
  const float area = (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
  if (!(area > 0) || std::min({a.z, b.z, c.z}) == 0) return;
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const auto rows = PixelRange::Covering(a.y + 0.5f, c.y - 0.5f, mask.height());
  for (int row = rows.begin; row < rows.end; ++row) {
    const float y = static_cast<float>(row) + 0.5f;
    const auto crossing = [y](glm::vec3 from, glm::vec3 to) {
      return from.x +
             (to.x - from.x) * Saturate((y - from.y) / (to.y - from.y));
    };
    const float one = crossing(a, c);
    const float other = y < b.y ? crossing(a, b) : crossing(b, c);
    const auto span = PixelRange::Covering(
        std::min(one, other) + 0.5f, std::max(one, other) - 0.5f, mask.width());
    if (!span.empty()) {
      std::fill_n(&mask(span.begin, row), span.end - span.begin, 1);
    }
  }
}

glm::vec3 OnGround(glm::vec3 point) {
  return {
      glm::vec2(point) - glm::vec2(kSun) * (std::max(point.z, 0.0f) / kSun.z),
      0};
}

}  // namespace

GroundMarks::GroundMarks(int width, int height)
    : shadow_(width, height), blur_(std::max(height / kRowsPerBlurPixel, 1)) {}

void GroundMarks::Draw(const Lens& lens, std::span<const Placement> casters,
                       std::span<const FilmEffect> effects) {
  std::ranges::fill(shadow_.pixels(), 0);
  for (const Placement& caster : casters) Cast(lens, caster);
  decals_.clear();
  for (const FilmEffect& effect : effects) {
    const std::optional<Decal> decal = DecalOf(effect);
    if (decal && decal->radius > 0 && decal->strength > 0 &&
        lens.Touches({decal->center, 0}, decal->radius)) {
      decals_.push_back(*decal);
    }
  }
  std::ranges::stable_sort(decals_, {}, &Decal::shape);
}

void GroundMarks::Apply(int y, const PlaneRow& row, std::span<Color> pixels) {
  Shade(y, pixels);
  for (const Decal& decal : decals_) Stamp(decal, row, pixels);
}

std::optional<GroundMarks::Decal> GroundMarks::DecalOf(
    const FilmEffect& effect) {
  using enum FilmEffect::Kind;
  using enum Decal::Shape;
  const glm::vec2 at(effect.position);
  const float size = effect.size;
  // What is high above the ground hardly marks it.
  const float nearby = 1 - Ease(size, 5 * size, effect.position.z);
  switch (effect.kind) {
    case kContactShadow:
      return Decal{kStain, at, 1.15f * size, kSoot, 0.5f * nearby};
    case kTeamRing:
      return Decal{kRing, at, 0.95f * size, Unpack(effect.color), 0.55f};
    case kScorch:
      return Decal{
          kStain, at, 1.5f * size, kSoot,
          0.55f * Ease(0, 0.02f, effect.age) * Ease(1, 0.5f, effect.age)};
    case kMuzzleFlash:
      return Decal{kLight, at, 2 * size, kFirelight,
                   0.3f * nearby * (1 - effect.age)};
    case kExplosion:
      return Decal{kLight, at, 4 * size, kFirelight,
                   0.7f * nearby * Ease(0.35f, 0, effect.age)};
    default:
      return std::nullopt;
  }
}

void GroundMarks::Stamp(const Decal& decal, const PlaneRow& row,
                        std::span<Color> pixels) {
  // Distances are in the decal's radii: `off` from the row, `step` along it.
  const glm::dvec2 to = glm::dvec2(decal.center) - row.start;
  const double pitch = glm::length(row.step);
  const auto off = static_cast<float>((to.x * row.step.y - to.y * row.step.x) /
                                      (pitch * decal.radius));
  if (!(std::abs(off) < 1)) return;
  const auto middle =
      static_cast<float>(glm::dot(to, row.step) / (pitch * pitch));
  const auto step = static_cast<float>(pitch / decal.radius);
  const float half = std::sqrt(1 - off * off) / step;
  const auto span = PixelRange::Covering(middle - half, middle + half,
                                         static_cast<int>(pixels.size()));
  // A ring too thin for the pixels is drawn wider and fainter.
  constexpr float kRingWidth = 0.08f;
  const float ring =
      std::clamp(5 * row.footprint / decal.radius, kRingWidth, 0.5f);
  for (int x = span.begin; x < span.end; ++x) {
    const float along = (static_cast<float>(x) - middle) * step;
    const float inside = std::max(1 - along * along - off * off, 0.0f);
    if (decal.shape == Decal::Shape::kLight) {
      pixels[x] += decal.color * (decal.strength * inside * inside * inside);
    } else if (decal.shape == Decal::Shape::kStain) {
      pixels[x] = Mix(pixels[x], decal.color, decal.strength * inside * inside);
    } else {
      const float band = Saturate(1.5f - 1.5f * std::abs(inside / ring - 1));
      pixels[x] = Mix(pixels[x], decal.color,
                      decal.strength * band * std::sqrt(kRingWidth / ring));
    }
  }
}

void GroundMarks::Cast(const Lens& lens, const Placement& caster) {
  const glm::vec3 middle = OnGround(caster.position);
  if (!lens.Touches(middle, caster.radius() / kSun.z)) return;
  const Prop::Level& level = caster.prop->LevelFor(
      kTolerancePixels * lens.Depth(middle) / (lens.focal() * caster.scale));
  places_.clear();
  for (const Mesh::Vertex& vertex : level.vertices) {
    places_.push_back(
        lens.Project(OnGround(caster.WorldFromUnit(vertex.position))));
  }
  for (size_t i = 0; i < level.indices.size(); i += 3) {
    FillTriangle(places_[level.indices[i]], places_[level.indices[i + 1]],
                 places_[level.indices[i + 2]], shadow_);
  }
}

// A box blur, twice as wide as it is high since the ground is foreshortened.
void GroundMarks::Shade(int y, std::span<Color> pixels) {
  const int width = shadow_.width();
  const int reach = 2 * blur_;
  column_sums_.assign(width + 2 * reach + 1, 0);
  uint8_t* sums = column_sums_.data() + reach;
  for (int row = y - blur_; row <= y + blur_; ++row) {
    const uint8_t* mask = &shadow_(0, std::clamp(row, 0, shadow_.height() - 1));
    for (int x = 0; x < width; ++x) sums[x] += mask[x];
  }
  std::fill_n(sums - reach, reach, sums[0]);
  std::fill_n(sums + width, reach, sums[width - 1]);

  const Color per_pixel =
      kShadow / static_cast<float>((2 * blur_ + 1) * (2 * reach + 1));
  int count = 0;
  for (int x = -reach; x < reach; ++x) count += sums[x];
  for (int x = 0; x < width; ++x) {
    count += sums[x + reach];
    if (count > 0) pixels[x] *= 1 - per_pixel * static_cast<float>(count);
    count -= sums[x - reach];
  }
}

}  // namespace eyebake
