#include "worker/film/solids.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

// A rotated grid, within the pixel.
constexpr Float4 kSampleX = {0.375f, 0.875f, 0.125f, 0.625f};
constexpr Float4 kSampleY = {0.125f, 0.375f, 0.625f, 0.875f};
// No sample is nearer than this to the pixel's edge.
constexpr float kSampleInset = 0.12f;

// Corners are snapped to this, so that two triangles agree on their edge.
constexpr float kSubpixels = 16;
constexpr float kTolerancePixels = 1.6f;
// Wider triangles are worth finding each row's ends.
constexpr int kNarrow = 6;

// The art has its own light, so the film's only leans on it.
constexpr Color kSkyLight = {0.80f, 0.81f, 0.86f, 0};
// From the camera, where the sun does not reach.
constexpr Color kFillLight = {0.20f, 0.19f, 0.19f, 0};
constexpr Color kSunLight = {0.50f, 0.41f, 0.27f, 0};
constexpr Color kHitLight = {2.2f, 1.2f, 0.5f, 0};
// What a hill's shadow leaves of that.
constexpr float kHillShade = 0.85f;
// The ground shades what is within this height of it.
constexpr float kGroundShade = 14;

Color Teamed(Color color, Color team) {
  return Mix(color, color * team * (1.0f / 255), color[3] * (1.0f / 255));
}

float Snapped(float pixels) {
  // Adding this much leaves a float no finer bits.
  constexpr float kShift = 0x1.8p23f / kSubpixels;
  return (pixels + kShift) - kShift;
}

// Twice the area between an edge and a point, which is positive inside.
struct Edge {
  Edge(glm::vec3 from, glm::vec3 to, glm::vec2 origin)
      : per_x(to.y - from.y),
        per_y(from.x - to.x),
        at_origin(per_x * (origin.x - from.x) + per_y * (origin.y - from.y)),
        samples(per_x * kSampleX + per_y * kSampleY) {}

  float At(float x, float y) const { return at_origin + per_x * x + per_y * y; }

  // Narrows [from, to] to the pixels of row `y` that may have a sample inside.
  void Clip(float y, float& from, float& to) const {
    if (per_x == 0) return;
    const float x = -(At(0, y) + std::max(per_y, 0.0f)) / per_x;
    if (per_x > 0) {
      from = std::max(from, x - 1);
    } else {
      to = std::min(to, x);
    }
  }

  float per_x;
  float per_y;
  float at_origin;
  Float4 samples;
};

}  // namespace

// `shade` is given the corners' weights, once for each pixel.
template <typename Shader>
void SolidLayer::Fill(const Corner& a, const Corner& b, const Corner& c,
                      Shader shade) {
  const glm::vec3 p = a.place;
  const glm::vec3 q = b.place;
  const glm::vec3 r = c.place;
  const float area = (q.y - p.y) * (r.x - p.x) - (q.x - p.x) * (r.y - p.y);
  const glm::vec3 low = glm::min(p, glm::min(q, r));
  if (!(area > 0) || low.z == 0) return;
  const glm::vec3 high = glm::max(p, glm::max(q, r));
  const auto columns = PixelRange::Covering(
      low.x + kSampleInset, high.x - kSampleInset, slots_.width());
  const auto rows = PixelRange::Covering(
      low.y + kSampleInset, high.y - kSampleInset, slots_.height());
  if (columns.empty() || rows.empty()) return;

  const glm::vec2 origin(columns.begin, rows.begin);
  const Edge edges[] = {{q, r, origin}, {r, p, origin}, {p, q, origin}};
  const glm::vec3 depths = glm::vec3(p.z, q.z, r.z) / area;
  const int width = columns.end - columns.begin;
  for (int y = rows.begin; y < rows.end; ++y) {
    const auto dy = static_cast<float>(y - rows.begin);
    PixelRange span{0, width};
    if (width > kNarrow) {
      float from = 0;
      auto to = static_cast<float>(width);
      for (const Edge& edge : edges) edge.Clip(dy, from, to);
      span = PixelRange::Covering(from, to, width);
    }
    for (int x = span.begin; x < span.end; ++x) {
      const auto dx = static_cast<float>(x);
      const Float4 u = edges[0].At(dx, dy) + edges[0].samples;
      const Float4 v = edges[1].At(dx, dy) + edges[1].samples;
      const Float4 w = edges[2].At(dx, dy) + edges[2].samples;
      const Int4 inside = (u >= 0) & (v >= 0) & (w >= 0);
      if (!Any(inside)) continue;

      uint32_t& slot = slots_(columns.begin + x, y);
      if (slot == 0) {
        slot = static_cast<uint32_t>(samples_.size());
        extents_[y] =
            extents_[y].With({columns.begin + x, columns.begin + x + 1});
        samples_.push_back({Splat(ground_(columns.begin + x, y)), Int4{}});
      }
      Samples& samples = samples_[slot];
      const Float4 nearness = u * depths.x + v * depths.y + w * depths.z;
      const Int4 wins = inside & (nearness > samples.nearness);
      if (!Any(wins)) continue;

      // At the middle of the samples that it covers, so never off the triangle.
      const Float4 weights = Sums(
          inside ? u * depths.x : Float4{}, inside ? v * depths.y : Float4{},
          inside ? w * depths.z : Float4{}, inside ? nearness : Float4{});
      const int32_t color = Pack(shade(weights / weights[3]));
      samples.nearness = wins ? nearness : samples.nearness;
      samples.colors = wins ? Int4{} + color : samples.colors;
    }
  }
}

EYEBAKE_ALSO_AVX2 void SolidLayer::Draw(const Lens& lens,
                                        std::span<const Placement> placements) {
  for (int y = 0; y < std::ssize(extents_); ++y) {
    std::fill_n(&slots_(extents_[y].begin, y), extents_[y].size(), 0);
  }
  extents_.assign(slots_.height(), {});
  samples_.resize(1);

  for (const Placement& placement : placements) {
    if (!lens.Touches(placement.position, placement.radius())) continue;
    const Prop::Level& level = placement.LevelFor(lens, kTolerancePixels);
    Light(lens, placement, level);
    for (size_t i = 0; i < level.indices.size(); i += 3) {
      const Corner& a = corners_[level.indices[i]];
      const Corner& b = corners_[level.indices[i + 1]];
      const Corner& c = corners_[level.indices[i + 2]];
      Fill(a, b, c, [&](Float4 t) {
        const Color lift = a.lift * t[0] + b.lift * t[1] + c.lift * t[2];
        if (!level.colors.empty()) return lift;
        Color texel =
            placement.prop->texture.At(a.uv * t[0] + b.uv * t[1] + c.uv * t[2]);
        if (texel[3] > 0) texel = Teamed(texel, placement.team);
        return lift + texel * (a.gain * t[0] + b.gain * t[1] + c.gain * t[2]);
      });
    }
  }
}

void SolidLayer::Light(const Lens& lens, const Placement& placement,
                       const Prop::Level& level) {
  const float fog = air_.Fog(lens.Depth(placement.position));
  const float flash = std::max(placement.glow, 0.0f);
  const float kept = (1 - fog) * (1 + std::min(placement.glow, 0.0f)) *
                     glm::mix(kHillShade, 1.0f, placement.sunlit);
  const Color wash = fog * air_.haze + 30 * (1 - fog) * flash * kHitLight;
  // Art without a team mask shows its side by the light on its outline.
  const Color rim_light =
      placement.prop->has_team_mask ? Color{} : 0.5f * kept * placement.team;
  const glm::vec3 to_eye = lens.eye() - placement.position;
  const glm::vec3 view = to_eye / std::max(glm::length(to_eye), Lens::kNear);

  corners_.resize(level.vertices.size());
  for (size_t i = 0; i < corners_.size(); ++i) {
    const Mesh::Vertex& vertex = level.vertices[i];
    const glm::vec3 point = placement.WorldFromUnit(vertex.position);
    const glm::vec3 normal = placement.rotation * vertex.normal;
    const glm::vec3 place = lens.Project(point);
    const float open = 0.8f + 0.2f * Saturate((point.z - placement.floor) *
                                              (1 / kGroundShade));
    const float rim = 1 - Saturate(glm::dot(normal, view));
    Corner& corner = corners_[i];
    corner.place = {Snapped(place.x), Snapped(place.y), place.z};
    corner.uv = vertex.uv;
    corner.gain =
        (air_.tint *
             (kSkyLight * (0.94f + 0.12f * normal.z) +
              Mix(kFillLight * (1 - rim), kSunLight,
                  placement.sunlit * Saturate(glm::dot(normal, air_.sun)))) +
         flash * kHitLight) *
        (kept * open);
    corner.lift = wash + rim_light * (rim * rim * rim);
    if (!level.colors.empty()) {
      corner.lift += Teamed(level.colors[i], placement.team) * corner.gain;
    }
  }
}

EYEBAKE_ALSO_AVX2 void SolidLayer::Resolve(int y, std::span<Color> pixels,
                                           std::span<float> nearness) const {
  std::ranges::copy(ground_.row(y), nearness.begin());
  const std::span<const uint32_t> slots = slots_.row(y);
  for (int x = extents_[y].begin; x < extents_[y].end; ++x) {
    if (slots[x] == 0) continue;
    const Samples& samples = samples_[slots[x]];
    nearness[x] = Sum(samples.nearness) / 4;
    // One triangle covers most pixels whole.
    if (samples.colors[0] != 0 && !Any(samples.colors != samples.colors[0])) {
      pixels[x] = Unpack(samples.colors[0]);
      continue;
    }
    const Color sum = (Unpack(samples.colors[0]) + Unpack(samples.colors[1])) +
                      (Unpack(samples.colors[2]) + Unpack(samples.colors[3]));
    pixels[x] = pixels[x] * (1 - sum[3] * (1.0f / (4 * 255))) + sum * 0.25f;
  }
}

}  // namespace eyebake
