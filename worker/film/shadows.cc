#include "worker/film/shadows.h"

#include <algorithm>

#include "worker/film/triangle.h"

namespace eyebake {
namespace {

constexpr float kShadowTolerancePixels = 9;
constexpr float kLeastSun = 0.2f;
// Ground that is this much nearer than a shadow is in front of it.
constexpr float kInFront = 1.15f;
constexpr int kRowsPerBlurPixel = 360;
// What a shadow takes of each channel; the sky's blue stays.
constexpr Color kShadow = {0.44f, 0.41f, 0.31f, 0};

}  // namespace

ShadowLayer::ShadowLayer(const Image<float>& ground, const Landscape& landscape)
    : ground_(ground),
      landscape_(landscape),
      shadow_(ground.width(), ground.height()),
      blur_(std::max(ground.height() / kRowsPerBlurPixel, 1)) {}

glm::vec3 ShadowLayer::OnGround(glm::vec3 point) const {
  const HeightField& heights = landscape_.heights();
  const glm::vec3 sun = landscape_.air().sun;
  const auto fallen = [&](float drop) {
    return glm::vec2(point) - glm::vec2(sun) * (drop / sun.z);
  };
  const float above = std::max(point.z - heights.At(point), 0.0f);
  if (heights.level()) return {fallen(above), heights.lowest()};
  // One step of the secant method finds a slope. One that falls away as the
  // light does would take the shadow with it.
  const float climb = heights.At(fallen(above)) - heights.At(point);
  const glm::vec2 place =
      fallen(above * above / std::max(above + climb, 0.5f * above + 1e-3f));
  return {place, heights.At(place)};
}

void ShadowLayer::Draw(const Lens& lens, std::span<const Placement> casters) {
  std::ranges::fill(shadow_.pixels(), 0);
  extents_.assign(shadow_.height(), {});
  for (const Placement& caster : casters) Cast(lens, caster);
}

EYEBAKE_ALSO_AVX2 void ShadowLayer::Cast(const Lens& lens,
                                         const Placement& caster) {
  const glm::vec3 middle = OnGround(caster.position);
  if (!lens.Touches(middle, caster.radius() / landscape_.air().sun.z) ||
      caster.sunlit < kLeastSun)
    return;
  const Prop::Level& level =
      caster.prop->LevelFor(kShadowTolerancePixels * lens.Depth(middle) /
                            (lens.focal() * caster.scale));
  places_.clear();
  for (const Mesh::Vertex& vertex : level.vertices) {
    places_.push_back(
        lens.Project(OnGround(caster.WorldFromUnit(vertex.position))));
  }
  for (size_t i = 0; i < level.indices.size(); i += 3) {
    const glm::vec3 a = places_[level.indices[i]];
    const glm::vec3 b = places_[level.indices[i + 1]];
    const glm::vec3 c = places_[level.indices[i + 2]];
    ScanTriangle(a, b, c, lens, [&](int y, PixelRange columns) {
      extents_[y] = extents_[y].With(columns);
      const float nearest = kInFront * std::max({a.z, b.z, c.z});
      const float* ground = &ground_(columns.begin, y);
      uint8_t* shadow = &shadow_(columns.begin, y);
      for (int x = 0; x < columns.size(); ++x) shadow[x] |= ground[x] < nearest;
    });
  }
}

// A box blur, twice as wide as it is high since the ground is foreshortened.
void ShadowLayer::Apply(int y, std::span<Color> pixels) {
  const int width = shadow_.width();
  const int reach = 2 * blur_;
  PixelRange extent;
  for (int row = std::max(y - blur_, 0);
       row <= std::min(y + blur_, shadow_.height() - 1); ++row) {
    extent = extent.With(extents_[row]);
  }
  if (extent.empty()) return;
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
  const int first = std::max(extent.begin - reach, 0);
  for (int x = first - reach; x < first + reach; ++x) count += sums[x];
  for (int x = first; x < std::min(extent.end + reach, width); ++x) {
    count += sums[x + reach];
    if (count > 0) pixels[x] *= 1 - per_pixel * static_cast<float>(count);
    count -= sums[x - reach];
  }
}

}  // namespace eyebake
