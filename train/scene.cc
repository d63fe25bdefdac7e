#include "train/scene.h"

#include <embree3/rtcore.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Rays start this many pixels before the unit.
constexpr float kFar = 500;
// Rays to a pixel, each way.
constexpr int kSamples = 3;

glm::vec2 SampleOffset(int i) {
  return glm::vec2(glm::ivec2(i % kSamples, i / kSamples) - 1) /
         float{kSamples};
}

// From -1 to 1, the same throughout each cell of a lattice.
glm::vec3 CellNoise(glm::vec3 point) {
  const glm::uvec3 cell = glm::ivec3(glm::floor(point));
  uint32_t bits =
      cell.x * 0x9E3779B9U ^ cell.y * 0x85EBCA6BU ^ cell.z * 0xC2B2AE35U;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return glm::vec3(bits >> 8 & 255, bits >> 16 & 255, bits >> 24) / 127.5F -
         1.0F;
}

}  // namespace

Style Style::Choose(Random& chance) {
  return {.lamp = glm::normalize(chance.InCube(-0.7F, 0.7F) -
                                 glm::vec3(0, 0.7F, 0.8F)),
          .ambient = chance.Between(0.25F, 0.7F),
          .gloss = std::max(chance.Between(-0.6F, 0.5F), 0.0F),
          .shadows = chance.Happens(0.4F),
          .hard_edges = chance.Happens(0.6F),
          .pattern = std::max(chance.Between(-0.1F, 0.55F), 0.0F),
          .grain = chance.Between(1, 4)};
}

Scene::Scene(const Soup& soup) : soup_(soup) {
  static RTCDeviceTy* const device = rtcNewDevice("threads=1");
  scene_ = rtcNewScene(device);
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  const size_t count = soup.triangles.size();
  auto* points = static_cast<glm::vec3*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0,
                              RTC_FORMAT_FLOAT3, sizeof(glm::vec3), 3 * count));
  auto* indices = static_cast<uint32_t*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                              sizeof(glm::uvec3), count));
  for (const Soup::Triangle& triangle : soup.triangles)
    points = std::ranges::copy(triangle.points, points).out;
  std::iota(indices, indices + 3 * count, 0);
  rtcCommitGeometry(mesh);
  rtcAttachGeometry(scene_, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene_);
}

Scene::~Scene() { rtcReleaseScene(scene_); }

std::optional<Scene::Hit> Scene::Cast(glm::vec3 from,
                                      glm::vec3 direction) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRayHit query{.ray = {from.x, from.y, from.z, 0, direction.x, direction.y,
                          direction.z, 0, 2 * kFar, ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(scene_, &context, &query);
  const RTCHit& hit = query.hit;
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  const glm::vec3 normal =
      glm::normalize(glm::vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z));
  return Hit{query.ray.tfar,
             glm::dot(normal, direction) > 0 ? -normal : normal,
             &soup_.triangles[hit.primID],
             {hit.u, hit.v}};
}

glm::vec3 Scene::Shade(const Hit& hit, glm::vec3 point, const Camera& camera,
                       const Style& style) const {
  const Soup::Triangle& triangle = *hit.triangle;
  glm::vec3 color = triangle.color;
  if (triangle.texture >= 0) {
    const Image<Rgba>& texture = soup_.textures[triangle.texture];
    const auto& [a, b, c] = triangle.uvs;
    const glm::vec2 uv =
        glm::fract(a + (b - a) * hit.place.x + (c - a) * hit.place.y) * 0.9999F;
    color *= glm::vec3(Channels(
                 texture(uv.x * texture.width(), uv.y * texture.height()))) /
             255.0F;
  }
  // Games' textures are mostly the same on both sides.
  const glm::vec3 folded =
      glm::vec3(std::abs(point.x), point.y, point.z) / style.grain + 0.37F;
  const glm::vec3 coarse = CellNoise(folded / 2.7F);
  color *= 1.0F + style.pattern *
                      (CellNoise(folded).x + 0.7F * coarse.x + 0.4F * coarse);

  if (style.joints > 0) {
    const glm::vec3 brick =
        (point + 0.21F) / (style.grain * glm::vec3(5, 5, 2.2F));
    const glm::vec3 place =
        glm::fract(brick + glm::vec3(0.5F, 0.5F, 0) * std::floor(brick.z));
    for (int i = 0; i < 3; ++i) {
      if (std::abs(hit.normal[i]) < 0.6F + 0.1F * i &&
          place[i] < (i == 2 ? 0.3F : 0.12F))
        color *= 1 - style.joints;
    }
  }

  const glm::vec3 lamp = camera.UnitDirection(style.lamp);
  float lit = std::max(glm::dot(hit.normal, lamp), 0.0F);
  if (style.shadows && lit > 0 && Cast(point + hit.normal * 0.05F, lamp))
    lit = 0;
  float shine =
      lit > 0 ? glm::dot(hit.normal, glm::normalize(lamp - camera.Ray())) : 0;
  for (int i = 0; i < 4; ++i) shine *= shine;
  return glm::clamp(
      color * glm::mix(lit, 1.0F, style.ambient) + style.gloss * shine, 0.0F,
      1.0F);
}

Frame Scene::Draw(const Camera& camera, int side, const Style& style) const {
  Frame frame{.heading = camera.heading,
              .pivot = glm::vec2(side) / 2.0F,
              .color = {side, side}};
  ForEachPixel(frame.color, [&](int x, int y) {
    glm::vec4 sum(0);
    for (int i = 0; i < kSamples * kSamples; ++i) {
      const glm::vec3 from = camera.UnitFromFrame(
          {FromPivot(x, y, frame.pivot) + SampleOffset(i), -kFar});
      if (const std::optional<Hit> hit = Cast(from, camera.Ray()))
        sum += glm::vec4(
            Shade(*hit, from + camera.Ray() * hit->distance, camera, style), 1);
    }
    float alpha = sum.a / (kSamples * kSamples);
    if (style.hard_edges) alpha = std::round(alpha);
    if (alpha > 0)
      frame.color(x, y) =
          ToPixel(255.0F * glm::vec4(glm::vec3(sum) / sum.a, alpha));
  });
  return frame;
}

Image<float> Scene::DrawDepth(const Camera& camera, int side) const {
  Image<float> depth(side, side, kNoDepth);
  ForEachPixel(depth, [&](int x, int y) {
    const glm::vec3 from =
        camera.UnitFromFrame({FromPivot(x, y, glm::vec2(side) / 2.0F), -kFar});
    if (const std::optional<Hit> hit = Cast(from, camera.Ray()))
      depth(x, y) = hit->distance - kFar;
  });
  return depth;
}

float Scene::Distance(glm::vec3 point) const {
  constexpr glm::vec3 kDirections[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                       {1, 1, 1},  {1, -1, 1}, {-1, 1, 1},
                                       {-1, -1, 1}};
  float nearest = 3;
  bool enclosed = true;
  for (const glm::vec3 axis : kDirections) {
    for (const float sense : {1.0F, -1.0F}) {
      const glm::vec3 direction = glm::normalize(axis) * sense;
      const std::optional<Hit> hit = Cast(point, direction);
      // Many models have no floor.
      if (!hit && direction.z >= 0) enclosed = false;
      if (hit)
        nearest = std::min(
            nearest,
            hit->distance * std::max(-glm::dot(hit->normal, direction), 0.8F));
    }
  }
  return enclosed ? -nearest : nearest;
}

float Scene::Coverage(glm::vec3 point, glm::vec3 direction) const {
  float hits = 0;
  for (int i = 0; i < kSamples * kSamples; ++i) {
    const glm::vec2 offset = SampleOffset(i);
    const glm::vec3 aside(direction.y * offset.x, -direction.x * offset.x,
                          offset.y);
    if (Cast(point + aside - direction * kFar, direction)) ++hits;
  }
  return hits / (kSamples * kSamples);
}

}  // namespace eyebake
