#include "worker/bake/shape/sight.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "worker/bake/shape/cut_off.h"
#include "worker/bake/shape/outline.h"
#include "worker/bake/volume.h"

namespace eyebake {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

// The carve takes the worst of many noisy views, which shrinks a shape. These
// margins, in pixels, give that back.
constexpr float kSoftOutlineSlack = 0.0f;
constexpr float kHardOutlineSlack = 0.2f;
constexpr float kDepthSlack = 0.35f;

// Neighbours whose depths differ by more lie on different surfaces.
constexpr float kDepthJump = 3.0f;
// Three depths in a line that bend less than this differ only by noise.
constexpr float kDepthNoise = 1.6f;
constexpr float kLeastFacing = 0.25f;

// Pixel art has no partial alpha, so its outline is only good to half a pixel.
bool HasSoftEdges(const Image<Rgba>& color) {
  return std::ranges::any_of(
      color.pixels(), [](Rgba pixel) { return pixel.a > 32 && pixel.a < 224; });
}

// A pixel's depth and those of its neighbours on one axis. A comparison with an
// unknown depth is false, which the tests below rely on.
struct DepthLine {
  float before;
  float here;
  float after;

  bool IsStraight() const {
    return std::abs(before + after - 2 * here) < kDepthNoise &&
           std::abs(after - before) < 2 * kDepthJump;
  }
  // A pixel that two surfaces share has a depth between them, in empty space.
  bool IsOnASurface() const {
    if (std::abs(before - here) < kDepthNoise ||
        std::abs(after - here) < kDepthNoise || IsStraight()) {
      return true;
    }
    return !(before < here || after < here);
  }
  float Slope() const {
    if (IsStraight()) return (after - before) / 2;
    const float gentler =
        std::fmin(std::abs(before - here), std::abs(after - here));
    return gentler < kDepthJump ? gentler : kDepthJump;
  }
  float Smoothed() const {
    return IsStraight() ? (before + here + after) / 3 : here;
  }
};

float NearestAround(const Image<float>& depth, int x, int y) {
  float nearest = std::numeric_limits<float>::infinity();
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column) {
      nearest = depth(column, row) < nearest ? depth(column, row) : nearest;
    }
  }
  return nearest;
}

// `depth` is laid out as the sight's outline.
void ReadDepth(const Image<float>& depth, Sight& sight) {
  sight.clear = Image<float>(depth.width(), depth.height(), Sight::kNowhere);
  sight.facing = Image<float>(depth.width(), depth.height(), kLeastFacing);
  for (int y = 1; y + 1 < depth.height(); ++y) {
    for (int x = 1; x + 1 < depth.width(); ++x) {
      const float outline = sight.outline(x, y);
      if (outline > 1.5f) continue;
      const DepthLine across{depth(x - 1, y), depth(x, y), depth(x + 1, y)};
      const DepthLine down{depth(x, y - 1), depth(x, y), depth(x, y + 1)};
      const bool known = !std::isnan(across.here);
      if (!known && outline < 0) continue;

      float w = (across.Smoothed() + down.Smoothed()) / 2;
      if (known && outline < 0 && across.IsOnASurface() &&
          down.IsOnASurface()) {
        sight.measured.push_back(sight.camera.UnitFromFrame(
            {glm::vec2(x, y) + 0.5f - sight.pivot, w}));
      }
      // At a step the nearer surface may cover a part of this pixel too.
      if (!across.IsStraight() || !down.IsStraight()) {
        const float nearest = NearestAround(depth, x, y);
        if (std::isinf(nearest)) continue;
        if (!known || w - nearest > kDepthJump) w = nearest;
      }
      const glm::vec3 normal(across.Slope(), down.Slope(), 1);
      const float facing = std::max(1 / glm::length(normal), kLeastFacing);
      sight.facing(x, y) = facing;
      sight.clear(x, y) = w - kDepthSlack / facing;
    }
  }
}

void ReadSight(const View& view, CutSides cut, float reach, Sight& sight) {
  const Image<Rgba>& color = view.frame.color;
  const Canvas canvas =
      Extend(Coverage(color), cut, static_cast<int>(reach) + 2);
  sight.pivot = view.frame.pivot + glm::vec2(canvas.origin);
  sight.outline = OutlineDistance(canvas.coverage, reach);
  const float slack =
      HasSoftEdges(color) ? kSoftOutlineSlack : kHardOutlineSlack;
  for (float& distance : sight.outline.pixels()) distance -= slack;
  if (view.depth.empty()) return;

  Image<float> depth(sight.outline.width(), sight.outline.height(), kUnknown);
  depth.Paste(view.depth, canvas.origin.x, canvas.origin.y);
  ReadDepth(depth, sight);
}

float Interpolate(const Image<float>& image, glm::ivec2 at, glm::vec2 share) {
  return glm::mix(
      glm::mix(image(at.x, at.y), image(at.x + 1, at.y), share.x),
      glm::mix(image(at.x, at.y + 1), image(at.x + 1, at.y + 1), share.x),
      share.y);
}

}  // namespace

float Sight::Clearance(glm::vec3 point) const {
  const glm::vec3 seen = camera.FrameFromUnit(point);
  const glm::vec2 at = glm::vec2(seen) + pivot - 0.5f;
  if (at.x < 0 || at.y < 0 || at.x >= outline.width() - 1 ||
      at.y >= outline.height() - 1) {
    return outline(0, 0);
  }
  const glm::ivec2 pixel = at;
  const glm::vec2 share = at - glm::vec2(pixel);
  const float beside = Interpolate(outline, pixel, share);
  if (clear.empty()) return beside;
  return std::max(beside, (Interpolate(clear, pixel, share) - seen.z) *
                              facing(pixel.x, pixel.y));
}

float Clearance(std::span<const Sight> sights, glm::vec3 point) {
  float largest = Sight::kNowhere;
  float second = Sight::kNowhere;
  for (const Sight& sight : sights) {
    const float clearance = sight.Clearance(point);
    second = std::max(second, std::min(largest, clearance));
    largest = std::max(largest, clearance);
  }
  return std::max(second, largest - kOutvoted);
}

std::vector<Sight> ReadSights(std::span<const View> views, float voxel) {
  std::vector<Sight> sights;
  for (const View& view : views) {
    sights.push_back(
        {.camera = view.camera, .lacks_twin = LacksTwin(view, views)});
  }
  const std::vector<CutSides> cut = FindCutSides(views);
  const float reach = Volume::kBand * std::max(voxel, 1.0f) + 1;
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    ReadSight(views[i], cut[i], reach, sights[i]);
  });
  return sights;
}

bool LacksTwin(const View& view, std::span<const View> views) {
  return std::ranges::none_of(views, [&](const View& other) {
    return std::abs(Turn(-view.camera.heading, other.camera.heading).value()) <
           2;
  });
}

}  // namespace eyebake
