#include "worker/correct/draw_sculpt.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "common/colors.h"
#include "worker/model/pixels.h"
#include "worker/model/surface.h"

namespace eyebake {
namespace {

// A point of one of the triangles.
struct Hit {
  template <typename Value>
  Value Blend(Value Sculpt::Corner::*member) const {
    return corners[0].*member * weights.x + corners[1].*member * weights.y +
           corners[2].*member * weights.z;
  }

  float w = SculptPixel::kMiss;
  const Sculpt::Part* part = nullptr;
  const Sculpt::Corner* corners = nullptr;
  glm::vec3 weights{0};
};

void Rasterize(const Sculpt::Part& part, const Camera& camera, glm::vec2 pivot,
               Image<Hit>& hits) {
  // So that rounding opens no crack between two triangles.
  constexpr float kOverlap = 1e-4F;
  for (size_t i = 0; i < part.corners.size(); i += 3) {
    std::array<glm::vec3, 3> at{};
    for (size_t k = 0; k < 3; ++k)
      at[k] = camera.FrameFromUnit(part.corners[i + k].position) +
              glm::vec3(pivot - 0.5F, 0);
    const auto& [a, b, c] = at;
    const float area = glm::cross(b - a, c - a).z;
    if (std::abs(area) < 1e-9F) continue;
    const glm::ivec2 low =
        glm::max(glm::ceil(glm::min(a, glm::min(b, c))), 0.0F);
    const glm::ivec2 high =
        glm::min(glm::ivec2(glm::floor(glm::max(a, glm::max(b, c)))),
                 glm::ivec2(hits.width(), hits.height()) - 1);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec3 pixel(x, y, 0);
        const glm::vec3 weights =
            glm::vec3(glm::cross(b - pixel, c - pixel).z,
                      glm::cross(c - pixel, a - pixel).z,
                      glm::cross(a - pixel, b - pixel).z) /
            area;
        if (std::min({weights.x, weights.y, weights.z}) < -kOverlap) continue;
        const float w = glm::dot(weights, {a.z, b.z, c.z});
        if (w < hits(x, y).w)
          hits(x, y) = {w, &part, &part.corners[i], weights};
      }
    }
  }
}

// Linear, with the alpha from 0 to 1. The texture repeats; without one it is
// white.
glm::vec4 Sample(const Sculpt& sculpt, std::optional<int> index, glm::vec2 uv) {
  if (!index) return glm::vec4(1);
  const Image<Rgba>& texture = sculpt.textures[*index];
  const glm::ivec2 size(texture.width(), texture.height());
  const glm::vec2 at = (glm::fract(uv) + 1.0F) * glm::vec2(size) - 0.5F;
  const auto texel = [&](int dx, int dy) {
    const glm::ivec2 place = (glm::ivec2(at) + glm::ivec2(dx, dy)) % size;
    const Rgba value = texture(place.x, place.y);
    return glm::vec4(kLinearFromSrgb[value.r], kLinearFromSrgb[value.g],
                     kLinearFromSrgb[value.b], value.a / 255.0F);
  };
  const glm::vec2 share = glm::fract(at);
  return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x),
                  glm::mix(texel(0, 1), texel(1, 1), share.x), share.y);
}

glm::vec3 Encoded(glm::vec3 linear) {
  return {SrgbFromLinear(linear.r), SrgbFromLinear(linear.g),
          SrgbFromLinear(linear.b)};
}

SculptPixel Shade(const Sculpt& sculpt, const Hit& hit, const Camera& camera) {
  const Sculpt::Corner* corners = hit.corners;
  const glm::vec3 flat = glm::cross(corners[1].position - corners[0].position,
                                    corners[2].position - corners[0].position);
  const glm::vec3 smooth = hit.Blend(&Sculpt::Corner::normal);
  const float side = glm::dot(flat, camera.Ray()) > 0 ? -1 : 1;
  const glm::vec2 uv = hit.Blend(&Sculpt::Corner::uv);
  const Sculpt::Part& part = *hit.part;
  return {hit.w, DirectionOrUp(smooth == glm::vec3(0) ? flat : smooth) * side,
          Encoded(glm::vec3(Sample(sculpt, part.color_texture, uv)) *
                  hit.Blend(&Sculpt::Corner::color)),
          Encoded(glm::vec3(Sample(sculpt, part.glow_texture, uv)) * part.glow),
          part.lit};
}

}  // namespace

Image<SculptPixel> DrawSculpt(const Sculpt& sculpt, const Camera& camera,
                              glm::ivec2 size, glm::vec2 pivot) {
  // In pixels: how far from the body its team mask may have been moved.
  constexpr float kOnSurface = 1;
  Image<Hit> body(size.x, size.y);
  Image<Hit> mask(size.x, size.y);
  for (const Sculpt::Part& part : sculpt.parts)
    Rasterize(part, camera, pivot, part.is_team_mask ? mask : body);
  Image<SculptPixel> picture(size.x, size.y);
  ForEachPixel(picture, [&](int x, int y) {
    if (body(x, y).part == nullptr) return;
    picture(x, y) = Shade(sculpt, body(x, y), camera);
    const Hit& team = mask(x, y);
    if (team.part == nullptr || std::abs(team.w - body(x, y).w) > kOnSurface)
      return;
    picture(x, y).team = ToByte(255 * Sample(sculpt, team.part->color_texture,
                                             team.Blend(&Sculpt::Corner::uv))
                                          .a);
  });
  return picture;
}

}  // namespace eyebake
