#include "tests/support/art/ray_caster.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace eyebake::art {
namespace {

// A pixel is sampled on a Fibonacci lattice, from its centre outward.
constexpr int kSamples = 13;
constexpr int kLatticeStep = 5;

// Toward the sun, as it stands when the unit faces north.
constexpr glm::vec3 kSun(-0.48F, -0.46F, 0.747F);
constexpr glm::vec3 kSunlight(0.86F, 0.80F, 0.68F);
constexpr glm::vec3 kSkylight(0.50F, 0.55F, 0.66F);
constexpr glm::vec3 kGroundLight(0.34F, 0.31F, 0.28F);
// Solids shade what lies within twice this distance of them.
constexpr float kOcclusionReach = 6;

glm::vec2 SampleOffset(int sample) {
  const int column = sample % 2 == 0 ? -sample / 2 : (sample + 1) / 2;
  const glm::vec2 offset =
      glm::vec2(column, column * kLatticeStep) / float{kSamples};
  return offset - glm::round(offset);
}

Rgba Quantized(glm::vec3 color, float alpha) {
  const glm::ivec3 level = glm::round(glm::clamp(color, 0.0F, 1.0F) * 255.0F);
  return {static_cast<uint8_t>(level.r), static_cast<uint8_t>(level.g),
          static_cast<uint8_t>(level.b),
          static_cast<uint8_t>(std::lround(alpha * 255))};
}

// How far a solid reaches along each of a camera's axes, or against them.
glm::vec3 Reach(const Solid& solid, const Camera& camera, float sign) {
  return {solid.Reach(camera.UnitDirection(kX * sign)),
          solid.Reach(camera.UnitDirection(kY * sign)),
          solid.Reach(camera.UnitDirection(kZ * sign))};
}

// A solid's bounds in the frame space of a camera.
struct Bounded {
  Bounded(const Solid& solid, const Camera& camera)
      : solid(&solid),
        low(-Reach(solid, camera, -1)),
        high(Reach(solid, camera, 1)) {
    const float nearest = 1 + low.z * camera.convergence;
    const float farthest = 1 + high.z * camera.convergence;
    low = {glm::min(glm::vec2(low) / nearest, glm::vec2(low) / farthest),
           low.z};
    high = {glm::max(glm::vec2(high) / nearest, glm::vec2(high) / farthest),
            high.z};
  }

  bool Covers(glm::vec2 point, float margin) const {
    return point.x > low.x - margin && point.x < high.x + margin &&
           point.y > low.y - margin && point.y < high.y + margin;
  }

  const Solid* solid;
  glm::vec3 low;
  glm::vec3 high;
};

std::vector<Bounded> Bound(const Figure& figure, const Camera& camera) {
  std::vector<Bounded> bounded;
  for (const Solid& solid : figure) bounded.emplace_back(solid, camera);
  return bounded;
}

Camera SunCamera(Degrees heading) {
  return {heading + Atan2(kSun.x, -kSun.y),
          Atan2(kSun.z, glm::length(glm::vec2(kSun)))};
}

class RayCaster {
 public:
  RayCaster(const Figure& figure, const Camera& camera)
      : camera_(camera),
        sun_(SunCamera(camera.heading)),
        from_camera_(Bound(figure, camera_)),
        from_sun_(Bound(figure, sun_)) {}

  glm::ivec2 FittingCell() const {
    glm::vec2 half(0);
    for (const Bounded& part : from_camera_) {
      half = glm::max(half, glm::vec2(glm::max(-part.low, part.high)));
    }
    return 2 * (glm::ivec2(half) + 2);
  }

  void DrawPixel(int x, int y, DepthCode code, Frame& frame) {
    const glm::vec2 centre = glm::vec2(x, y) + 0.5F - frame.pivot;
    candidates_.clear();
    for (const Bounded& part : from_camera_) {
      if (part.Covers(centre, 0.5F)) candidates_.push_back(&part);
    }
    glm::vec3 color(0);
    int hits = 0;
    int team = 0;
    float openness = 1;
    for (int sample = 0; sample < kSamples; ++sample) {
      const std::optional<Surface> surface =
          Cast(centre + SampleOffset(sample));
      if (!surface) continue;
      if (hits++ == 0) {
        openness = Openness(*surface);
        WriteShape(*surface, code, frame.depth(x, y), frame.normal(x, y));
      }
      const Material material =
          surface->solid->MaterialAt(surface->point, surface->normal);
      color += Shade(*surface, material, openness);
      team += material.team ? 255 : 0;
    }
    if (hits == 0) return;
    const auto count = static_cast<float>(hits);
    frame.color(x, y) = Quantized(color / count, count / kSamples);
    frame.team(x, y) = team / hits;
  }

 private:
  struct Surface {
    const Solid* solid;
    glm::vec3 point;
    glm::vec3 normal;
    float w;
  };

  std::optional<Surface> Cast(glm::vec2 position) const {
    const glm::vec3 start = camera_.UnitFromFrame({position, 0});
    const glm::vec3 ray = camera_.Ray(start);
    const float slant =
        glm::length(glm::vec3(position * camera_.convergence, 1));
    std::optional<Surface> nearest;
    for (const Bounded* part : candidates_) {
      if (nearest && part->low.z > nearest->w) continue;
      const auto hit = part->solid->Intersect(start, ray);
      if (!hit || (nearest && hit->distance / slant >= nearest->w)) continue;
      nearest = {part->solid, start + ray * hit->distance, hit->normal,
                 hit->distance / slant};
    }
    return nearest;
  }

  void WriteShape(const Surface& surface, DepthCode code, uint16_t& depth,
                  Rgba& normal) const {
    const int64_t level = std::lround(code.zero - surface.w * code.per_pixel);
    depth = 257 * std::clamp<int64_t>(level, 1, 255);
    const glm::vec3 facing =
        camera_.FrameDirection(surface.normal) * glm::vec3(1, -1, -1);
    normal = Quantized((facing + 1.0F) / 2.0F, 1);
  }

  bool InShadow(const Surface& surface) const {
    const glm::vec3 start = surface.point + surface.normal * 0.05F;
    const glm::vec3 seen = sun_.FrameFromUnit(start);
    return std::ranges::any_of(from_sun_, [&](const Bounded& part) {
      if (!part.Covers(seen, 0) || part.solid == surface.solid) return false;
      const auto hit = part.solid->Intersect(start, -sun_.Ray());
      return hit && hit->distance > 0;
    });
  }

  // Ambient occlusion: how much room there is at a few steps off the surface.
  float Openness(const Surface& surface) const {
    float room = 0;
    for (const float share : {0.25F, 0.5F, 1.0F}) {
      const float step = share * kOcclusionReach;
      const glm::vec3 point = surface.point + surface.normal * step;
      const glm::vec2 seen = camera_.FrameFromUnit(point);
      float nearest = step;
      for (const Bounded& part : from_camera_) {
        if (part.solid == surface.solid || !part.Covers(seen, step)) continue;
        nearest = std::min(nearest, part.solid->Distance(point));
      }
      room += std::max(nearest, 0.0F) / step;
    }
    return 0.35F + 0.65F * room / 3;
  }

  glm::vec3 Shade(const Surface& surface, const Material& material,
                  float openness) const {
    if (material.unlit) return material.color;
    const glm::vec3 ambient =
        glm::mix(kGroundLight, kSkylight, (surface.normal.z + 1) / 2);
    float sun = std::max(-glm::dot(surface.normal, sun_.Ray()), 0.0F);
    if (sun > 0 && InShadow(surface)) sun = 0;
    float highlight =
        -glm::dot(surface.normal, glm::normalize(sun_.Ray() + camera_.Ray()));
    for (int i = 0; i < 5; ++i) highlight *= highlight;
    const glm::vec3 light =
        ambient * openness + kSunlight * sun * (1 + openness) / 2.0F;
    return glm::min(
        material.color * light + kSunlight * sun * highlight * material.gloss,
        1.0F);
  }

  Camera camera_;
  Camera sun_;
  std::vector<Bounded> from_camera_;
  std::vector<Bounded> from_sun_;
  // The solids that the current pixel may show.
  std::vector<const Bounded*> candidates_;
};

}  // namespace

Frame Draw(const Figure& figure, Degrees heading, Degrees tilt,
           const DrawOptions& options) {
  RayCaster caster(figure, Camera(heading, tilt, 1, options.convergence));
  const glm::ivec2 size =
      options.size.x > 0 ? options.size : caster.FittingCell();
  Frame frame{.heading = heading,
              .pivot = glm::vec2(size) / 2.0F,
              .color = {size.x, size.y},
              .depth = {size.x, size.y},
              .normal = {size.x, size.y},
              .team = {size.x, size.y}};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      caster.DrawPixel(x, y, options.depth_code, frame);
    }
  }
  return frame;
}

PoseArt DrawTurntable(const Figure& figure, Degrees tilt, int directions,
                      bool mirror, const DrawOptions& options) {
  const Degrees step(mirror ? 180.0 / (directions - 1) : 360.0 / directions);
  PoseArt art;
  for (int i = 0; i < directions; ++i) {
    art.frames.push_back(Draw(figure, step * i, tilt, options));
    art.frames.back().source_frame = i;
  }
  return art;
}

}  // namespace eyebake::art
