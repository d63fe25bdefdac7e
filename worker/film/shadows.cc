#include "worker/film/shadows.h"

#include <algorithm>

namespace eyebake {
namespace {

constexpr float kTolerancePixels = 9;
constexpr int kRowsPerBlurPixel = 360;
// What a shadow takes of each channel; the sky's blue stays.
constexpr Color kShadow = {0.44f, 0.41f, 0.31f, 0};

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

ShadowLayer::ShadowLayer(int width, int height)
    : shadow_(width, height), blur_(std::max(height / kRowsPerBlurPixel, 1)) {}

void ShadowLayer::Draw(const Lens& lens, std::span<const Placement> casters) {
  std::ranges::fill(shadow_.pixels(), 0);
  for (const Placement& caster : casters) Cast(lens, caster);
}

void ShadowLayer::Cast(const Lens& lens, const Placement& caster) {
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
void ShadowLayer::Apply(int y, std::span<Color> pixels) {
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
