#include "worker/reconstruct/relief/relief_models.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/texture.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// Thinner than this many voxels, a slanting sheet would fall through the grid.
constexpr float kThinnest = 2.5F;
// In voxels. The mesher rounds off the edge where the front meets the outline.
constexpr float kFrontSlack = 0.4F;

// What one pixel's ray passes through, in w.
struct Ray {
  float front = kNoDepth;
  float back = kNoDepth;
  float hidden = kNoDepth;
  // The distance that its coverage stands for, in voxels.
  float outline = Volume::kBand;
};

Image<Ray> TraceRays(const Relief& relief, const Image<uint8_t>& coverage,
                     float voxel) {
  const View& view = relief.view;
  const float thinnest = kThinnest * voxel;
  // With a clear pixel all round.
  Image<Ray> rays(coverage.width() + 2, coverage.height() + 2);
  ForEachPixel(coverage, [&](int x, int y) {
    if (coverage(x, y) == 0) return;
    const float front = view.depth(x, y);
    // Reaching the neighbours' fronts closes steep surfaces.
    float back = std::max(relief.back(x, y), front + thinnest);
    ForEachAround(coverage, x, y, 1, [&](int u, int v) {
      if (Joined(view.depth(u, v), front))
        back = std::max(back, view.depth(u, v));
    });
    // At the ground it thickens toward the camera.
    const float sunk =
        relief.ground -
        view.camera.UnitFromFrame({FromPivot(x, y, view.frame.pivot), back}).z;
    if (sunk > 0) back = std::max(back + sunk / view.camera.Ray().z, front);
    rays(x + 1, y + 1) = {
        std::min(front - kFrontSlack * voxel, back - thinnest), back,
        relief.hidden(x, y), (1 - coverage(x, y) / 127.5F) * Volume::kBand};
  });
  // A clear pixel takes its neighbour's stretch, so that the outline alone
  // draws the edge.
  ForEachPixel(rays, [&](int x, int y) {
    if (rays(x, y).outline < Volume::kBand) return;
    for (const glm::ivec2 step : kSideSteps) {
      if (!rays.Contains(x + step.x, y + step.y)) continue;
      const Ray& beside = rays(x + step.x, y + step.y);
      if (beside.outline < Volume::kBand)
        rays(x, y) = {beside.front, beside.back, beside.hidden};
    }
  });
  return rays;
}

// How far the point at `w` on the ray is from its solid stretches, and from the
// outline. Inside and out are clamped alike, so that an edge lies halfway
// between two rays however thin its part is.
glm::vec2 Distances(const Ray& ray, float w, float per_voxel) {
  float along = std::max(ray.front - w, w - ray.back) * per_voxel;
  // A comparison with NaN is false.
  const float to_hidden = std::abs(w - ray.hidden) * per_voxel - kThinnest / 2;
  if (to_hidden < along) along = to_hidden;
  return {(along < 1 ? std::max(along, -1.0F) : 1) * Volume::kBand,
          ray.outline};
}

// The voxels of one x lie on the same two columns of pixels. `slice` has a row
// for each y, and a column for each z from `low`.
void FillSlice(const Image<Ray>& rays, const View& view, glm::ivec3 low,
               float voxel, Image<Volume::Level>& slice) {
  const auto place = [&](int y, int z) {
    return view.camera.FrameFromUnit(
               (glm::vec3(low + glm::ivec3(0, y, z)) + 0.5F) * voxel) +
           glm::vec3(view.frame.pivot + 0.5F, 0);
  };
  const glm::vec3 up = view.camera.FrameDirection({0, 0, voxel});
  // In voxels: from further off, a ray's stretches do not show in Distances().
  constexpr float kReach = 1 + kThinnest / 2;
  const float per_voxel = 1 / voxel;
  const int x = FloorToInt(place(0, 0).x);
  const float across = place(0, 0).x - x;
  if (x < 0 || x + 1 >= rays.width()) return;
  // No voxel outside these rows and depths is near the solid.
  glm::vec2 least(std::numeric_limits<float>::max());
  glm::vec2 most = -least;
  // The same depths, for the voxels between each row and the next.
  std::vector<glm::vec2> near(rays.height(), {least.y, most.y});
  for (int i = 0; i < 2 * rays.height(); ++i) {
    const Ray& ray = rays(x + i % 2, i / 2);
    if (std::isnan(ray.front)) continue;
    const float from = std::min(ray.front, ray.hidden) - kReach * voxel;
    const float to = std::max(ray.back, ray.hidden) + kReach * voxel;
    for (int row = std::max(i / 2 - 1, 0); row <= i / 2; ++row)
      near[row] = {std::min(near[row][0], from), std::max(near[row][1], to)};
    if (ray.outline >= Volume::kBand) continue;
    least = glm::min(least, {i / 2 - 1, ray.front - Volume::kBand * voxel});
    most = glm::max(most, {i / 2 + 1, to});
  }
  for (int y = 0; y < slice.height() && least.x < most.x; ++y) {
    const glm::vec3 foot = place(y, 0);
    // Climbing brings a voxel both higher in the frame and nearer.
    const glm::vec2 step = glm::min(glm::vec2(up.y, up.z), -1e-3F);
    const glm::vec2 from = (most - glm::vec2(foot.y, foot.z)) / step;
    const glm::vec2 to = (least - glm::vec2(foot.y, foot.z)) / step;
    const int end = static_cast<int>(
        std::clamp<float>(std::min(to.x, to.y) + 1, 0, slice.width()));
    for (int z = static_cast<int>(
             std::clamp<float>(std::max(from.x, from.y), 0, end));
         z < end; ++z) {
      const glm::vec3 at = foot + up * static_cast<float>(z);
      const int row = FloorToInt(at.y);
      if (row < 0 || row + 1 >= rays.height() || at.z < near[row][0] ||
          at.z > near[row][1])
        continue;
      // Blending distances, not depths, hangs no skirt from a step in depth.
      const auto along_row = [&](int v) {
        const glm::vec2 left = Distances(rays(x, v), at.z, per_voxel);
        return across == 0
                   ? left
                   : glm::mix(left, Distances(rays(x + 1, v), at.z, per_voxel),
                              across);
      };
      const glm::vec2 both =
          glm::mix(along_row(row), along_row(row + 1), at.y - row);
      const float distance = std::max(both.x, both.y);
      if (distance < Volume::kBand) slice(z, y) = Volume::LevelOf(distance);
    }
  }
}

// Its painted side faces forward, +y.
Relief ReliefOf(const Frame& frame, const ShapeRequest& request) {
  View view = PlaceView(frame, request.calibration);
  view.camera = Camera(Degrees(180), view.camera.tilt);
  // Resampling the columns for half a pixel would blur them all.
  view.frame.pivot.x = std::floor(view.frame.pivot.x + 0.5F);
  return MakeRelief(std::move(view), request.settings.kind, request.ground);
}

// The alpha of the solid, and that of the smoke or glow that reaches past its
// soft edge. One model would show a hole wherever the haze came in front.
std::vector<Image<uint8_t>> SplitHaze(const Image<Rgba>& color) {
  constexpr int kSoftEdge = 2;
  constexpr int kLeastVisible = 16;
  Image<uint8_t> solid(color.width(), color.height());
  Image<uint8_t> haze = solid;
  bool hazy = false;
  ForEachPixel(color, [&](int x, int y) {
    (IsSolid(color(x, y)) ? solid : haze)(x, y) = color(x, y).a;
    if (hazy || haze(x, y) < kLeastVisible) return;
    hazy = true;
    ForEachAround(color, x, y, kSoftEdge,
                  [&](int u, int v) { hazy &= !IsSolid(color(u, v)); });
  });
  if (hazy) return {std::move(solid), std::move(haze)};
  ForEachPixel(color, [&](int x, int y) { solid(x, y) = color(x, y).a; });
  return {std::move(solid)};
}

// Alpha is the surface's opacity, which is that of the densest pixel near by,
// times how much of the pixel the surface covers.
Model ModelOf(const Relief& relief, const Image<uint8_t>& alpha, float voxel,
              Degrees heading) {
  Image<uint8_t> opacity(alpha.width(), alpha.height());
  Image<uint8_t> coverage = opacity;
  View view = relief.view;
  const bool is_solid = std::ranges::max(alpha.pixels()) >= 128;
  ForEachPixel(alpha, [&](int x, int y) {
    uint8_t& densest = opacity(x, y) = is_solid ? 128 : 1;
    ForEachAround(alpha, x, y, 1, [&](int u, int v) {
      densest = std::max(densest, alpha(u, v));
    });
    if (IsOpaque({.a = densest})) densest = 255;
    view.frame.color(x, y).a = coverage(x, y) = 255 * alpha(x, y) / densest;
  });
  Model model{.volume = Voxelize(relief, coverage, voxel), .heading = heading};
  if (!model.volume.empty())
    model.textures = {MakeTexture(std::move(view), {}, opacity)};
  return model;
}

void Explain(DepthBasis basis, PoseFacts& facts) {
  // The IoU that is to be expected, by DepthBasis.
  constexpr float kQuality[] = {0.93F, 0.9F, 0.71F, 0.62F};
  facts.quality = kQuality[static_cast<size_t>(basis)];
  if (basis == DepthBasis::kMended) {
    facts.notes.emplace_back(
        "part of the depth is missing or makes no sense, and is estimated");
  } else if (basis == DepthBasis::kNormals) {
    facts.notes.emplace_back(
        "with no usable depth, the normals give the shape");
  } else if (basis == DepthBasis::kOutline) {
    facts.warnings.emplace_back(
        "with no depth, the outline is rounded into a body, which is a guess; "
        "add `depth`");
  }
}

}  // namespace

Volume Voxelize(const Relief& relief, const Image<uint8_t>& coverage,
                float voxel) {
  const View& view = relief.view;
  const Image<Ray> rays = TraceRays(relief, coverage, voxel);
  glm::vec3 least(std::numeric_limits<float>::max());
  glm::vec3 most = -least;
  ForEachPixel(rays, [&](int x, int y) {
    for (const float w :
         {rays(x, y).front, rays(x, y).back, rays(x, y).hidden}) {
      if (std::isnan(w)) continue;
      const glm::vec3 point = view.camera.UnitFromFrame(
          {FromPivot(x - 1, y - 1, view.frame.pivot), w});
      least = glm::min(least, point);
      most = glm::max(most, point);
    }
  });
  if (least.x > most.x) return {};
  const glm::ivec3 low = glm::floor(least / voxel - Volume::kBand - 1.0F);
  const glm::ivec3 size =
      glm::ivec3(glm::ceil(most / voxel + Volume::kBand + 1.0F)) - low;
  std::vector<Volume::Row> rows(size.y);
  for (int x = 0; x < size.x; ++x) {
    Image<Volume::Level> slice(size.z, size.y, Volume::kOutside);
    FillSlice(rays, view, {low.x + x, low.y, low.z}, voxel, slice);
    for (int y = 0; y < size.y; ++y) rows[y].Append(low.z, slice.row(y));
  }
  return {voxel, low, std::move(rows)};
}

std::vector<Model> ModelsOfRelief(const Relief& relief, float voxel,
                                  Degrees heading) {
  std::vector<Model> models;
  for (const Image<uint8_t>& alpha : SplitHaze(relief.view.frame.color))
    models.push_back(ModelOf(relief, alpha, voxel, heading));
  return models;
}

PoseModels MakeReliefModels(std::span<const Frame> frames,
                            const ShapeRequest& request, PoseFacts& facts) {
  const StageTimer timer("relief");
  const auto turn = [](const Frame& frame) {
    return ShowsSomething(frame) ? Apart(frame.heading, Degrees(180)) : 360;
  };
  const Frame& facing = *std::ranges::min_element(frames, {}, turn);
  // Eye frames keep every pixel of the art, however coarse the exported model.
  const float voxel = request.settings.voxel;
  const float drawn_voxel = std::min(voxel, 1.0F);
  // A game never mirrors art that does not turn.
  PoseModels pose{.mirrored = request.settings.mirror && frames.size() > 1};

  std::vector<std::vector<Model>> of_frame(frames.size());
  tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
    const Frame& frame = frames[i];
    if (!ShowsSomething(frame))
      return of_frame[i].push_back({.heading = frame.heading});
    const Relief relief = ReliefOf(frame, request);
    of_frame[i] = ModelsOfRelief(relief, drawn_voxel, frame.heading);
    if (&frame != &facing) return;
    facts.ground = relief.ground;
    facts.fit =
        MeasureFit(ExtractSurface(of_frame[i][0].volume), {&relief.view, 1})
            .iou;
    Explain(relief.basis, facts);
    if (voxel != drawn_voxel)
      pose.models.push_back(ModelsOfRelief(relief, voxel, frame.heading)[0]);
  });
  pose.first_drawn = static_cast<int>(pose.models.size());
  std::swap(of_frame.front(), of_frame[&facing - frames.data()]);
  for (std::vector<Model>& models : of_frame)
    std::ranges::move(models, std::back_inserter(pose.models));
  return pose;
}

}  // namespace eyebake
