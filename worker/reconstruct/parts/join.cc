#include "worker/reconstruct/parts/join.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/model/raster.h"
#include "worker/model/surface.h"

namespace eyebake {
namespace {

float Length(Volume::Span span) { return span.top - span.bottom; }

// The shortest stretch of a column between the two. Its length is negative
// where they overlap.
std::optional<Volume::Span> GapAt(const Volume& a, const Volume& b, int x,
                                  int y) {
  std::vector<Volume::Span> of_a;
  std::vector<Volume::Span> of_b;
  a.AppendSpans(x, y, of_a);
  b.AppendSpans(x, y, of_b);
  std::optional<Volume::Span> shortest;
  for (const Volume::Span first : of_a) {
    for (const Volume::Span second : of_b) {
      const Volume::Span gap{std::min(first.top, second.top),
                             std::max(first.bottom, second.bottom)};
      if (!shortest || Length(gap) < Length(*shortest)) shortest = gap;
    }
  }
  return shortest;
}

// Gives the pixel what the model's textures show at `point`, if any does.
void Resample(const Model& model, glm::vec3 point, int x, int y, Frame& frame) {
  constexpr float kSameSurface = 3;
  double best = std::numeric_limits<double>::max();
  for (const auto& [camera, source, guessed, painted] : model.textures) {
    const double turn = Apart(camera.heading, frame.heading);
    const glm::vec3 seen = camera.FrameFromUnit(point);
    const glm::ivec2 at = glm::floor(glm::vec2(seen) + source.pivot);
    if (turn >= best || !source.color.Contains(at.x, at.y) ||
        source.color(at.x, at.y).a == 0 ||
        std::abs(seen.z - DepthOfPixel(source.depth(at.x, at.y),
                                       ProjectedTexture::kDepthPerPixel)) >
            kSameSurface * std::max(model.volume.voxel(), 1.0F)) {
      continue;
    }
    best = turn;
    frame.color(x, y) = source.color(at.x, at.y);
    if (!frame.team.empty() && !source.team.empty())
      frame.team(x, y) = source.team(at.x, at.y);
    for (size_t i = 0; i < std::min(frame.extras.size(), source.extras.size());
         ++i) {
      if (const Image<Rgba>& extra = source.extras[i].pixels; !extra.empty())
        frame.extras[i].pixels(x, y) = extra(at.x, at.y);
    }
  }
}

}  // namespace

Volume Bridged(const Volume& head, const Volume& base) {
  // In art pixels: how much longer than the shortest gap a bridged one may be,
  // which gives the post its thickness.
  constexpr float kSlack = 4;
  if (head.empty() || base.empty()) return head;
  const int reach = 2 + (base.high().x - base.low().x) / 6;
  Image<std::optional<Volume::Span>> gaps(2 * reach, 2 * reach);
  float shortest = std::numeric_limits<float>::max();
  ForEachPixel(gaps, [&](int x, int y) {
    gaps(x, y) = GapAt(head, base, x - reach, y - reach);
    if (gaps(x, y)) shortest = std::min(shortest, Length(*gaps(x, y)));
  });
  const float longest = std::max(shortest, 0.0F) + kSlack / head.voxel();
  glm::ivec3 low = head.low();
  glm::ivec3 high = head.high();
  low.z = std::min(low.z, base.low().z);
  high.z = std::max(high.z, base.high().z);
  return Volume::FromColumns(
      head.voxel(), low, high, [&](int x, int y, std::span<float> distances) {
        head.ReadColumn(x, y, low.z, distances);
        if (!gaps.Contains(x + reach, y + reach)) return;
        const std::optional<Volume::Span> gap = gaps(x + reach, y + reach);
        if (!gap || Length(*gap) <= 0 || Length(*gap) > longest) return;
        // It reaches a voxel into each.
        for (int z = std::max(FloorToInt(gap->bottom) - 1, low.z);
             z < std::min(FloorToInt(gap->top) + 2, high.z); ++z) {
          distances[z - low.z] = -Volume::kBand;
        }
      });
}

Model Merged(const Model& a, const Model& b, Degrees tilt) {
  constexpr int kViews = 8;
  if (a.volume.empty() || b.volume.empty()) return a.volume.empty() ? b : a;
  const glm::ivec3 low = glm::min(a.volume.low(), b.volume.low());
  Model merged{Volume::FromColumns(
      a.volume.voxel(), low, glm::max(a.volume.high(), b.volume.high()),
      [&](int x, int y, std::span<float> distances) {
        std::vector<float> other(distances.size());
        a.volume.ReadColumn(x, y, low.z, distances);
        b.volume.ReadColumn(x, y, low.z, other);
        for (size_t z = 0; z < other.size(); ++z)
          distances[z] = std::min(distances[z], other[z]);
      })};

  // No frame of the art shows the parts together from another side, so new
  // pictures are made from theirs.
  const Surface surface = ExtractSurface(merged.volume);
  Raster raster;
  for (int i = 0; i < kViews; ++i) {
    const Camera camera(Degrees(360.0 * i / kViews), tilt);
    Rasterize(surface, {}, camera, 1, {0, 0}, raster);
    const glm::ivec2 size = glm::min(raster.size, kMaxFrameSide);
    Frame frame{.heading = camera.heading,
                .pivot = raster.pivot,
                .color = {size.x, size.y},
                .depth = {size.x, size.y}};
    if (!a.textures[0].frame.team.empty()) frame.team = {size.x, size.y};
    for (const NamedLayer& extra : a.textures[0].frame.extras)
      frame.extras.push_back({extra.name, {size.x, size.y}});
    ForEachPixel(frame.color, [&](int x, int y) {
      const float w = raster.depths[raster.Index(x, y)];
      if (w == Raster::kMiss) return;
      const glm::vec3 point =
          camera.UnitFromFrame({FromPivot(x, y, frame.pivot), w});
      Resample(a.volume.Sample(point) < b.volume.Sample(point) ? a : b, point,
               x, y, frame);
      if (frame.color(x, y).a != 0)
        frame.depth(x, y) = DepthPixel(w, ProjectedTexture::kDepthPerPixel);
    });
    merged.textures.push_back({camera, std::move(frame)});
  }
  return merged;
}

}  // namespace eyebake
