#include "worker/film/decals.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace eyebake {
namespace {

constexpr Color kSoot = {24, 20, 18, 0};
constexpr Color kFirelight = {255, 150, 50, 0};
// In its radii, on the steepest slope that is allowed for.
constexpr float kSlopeReach = 1.3f;

std::optional<Decal> DecalOf(const FilmEffect& effect, float floor) {
  using enum FilmEffect::Kind;
  using enum Decal::Shape;
  const glm::vec2 at(effect.position);
  const float size = effect.size;
  // What is high above the ground hardly marks it.
  const float nearby = 1 - Ease(size, 5 * size, effect.position.z - floor);
  switch (effect.kind) {
    case kContactShadow:
      return Decal{kStain, at, 1.15f * size, kSoot, 0.5f * nearby};
    case kTeamRing:
      return Decal{kRing, at, 0.95f * size, Unpack(effect.color), 0.55f};
    case kScorch:
      return Decal{
          kStain, at, 1.5f * size, kSoot,
          0.55f * Ease(0, 0.02f, effect.age) * Ease(1, 0.5f, effect.age)};
    case kPool:
      return Decal{
          kStain, at, size * (0.4f + 0.7f * Ease(0, 0.08f, effect.age)),
          0.55f * Unpack(effect.color),
          0.85f * Ease(0, 0.02f, effect.age) * Ease(1, 0.5f, effect.age)};
    case kFire:
      return Decal{kLight, at, 2 * size, kFirelight,
                   0.25f * Ease(1, 0.4f, effect.age)};
    case kBlast:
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

void Stamp(const Decal& decal, const PlaneRow& row, std::span<Color> pixels) {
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

}  // namespace

DecalLayer::DecalLayer(const Lens& lens, const HeightField& ground,
                       std::span<const FilmEffect> effects) {
  for (const FilmEffect& effect : effects) {
    const float floor = ground.At(effect.position);
    std::optional<Decal> decal = DecalOf(effect, floor);
    if (!decal || decal->radius == 0 || decal->strength == 0) continue;
    const glm::vec3 middle(decal->center, floor);
    const float reach = kSlopeReach * decal->radius;
    if (!lens.Touches(middle, reach)) continue;
    decal->rows = {0, lens.height()};
    if (const float depth = lens.Depth(middle);
        depth > 3 * reach + Lens::kNear) {
      const float y = lens.Project(middle).y;
      const float half = 1.5f * reach * lens.focal() / depth;
      decal->rows = PixelRange::Covering(y - half, y + half, lens.height());
    }
    decals_.push_back(*decal);
  }
  std::ranges::stable_sort(decals_, {}, &Decal::shape);
}

void DecalLayer::Apply(int y, std::span<const GroundRun> runs,
                       std::span<Color> pixels) const {
  for (const Decal& decal : decals_) {
    if (!decal.rows.Contains(y)) continue;
    for (const GroundRun& run : runs) {
      const glm::dvec2 half = run.plane.step * (run.columns.size() / 2.0);
      const glm::dvec2 off =
          glm::abs(run.plane.start + half - glm::dvec2(decal.center)) -
          glm::abs(half);
      if (std::max(off.x, off.y) < decal.radius)
        Stamp(decal, run.plane, run.Of(pixels));
    }
  }
}

}  // namespace eyebake
