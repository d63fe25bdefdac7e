#include "worker/reconstruct/relief/relief_models.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/relief/voxelize.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/texture.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// Its painted side faces forward, +y.
Relief ReliefOf(const Frame& frame, const ShapeRequest& request) {
  View view = PlaceView(frame, request.calibration);
  view.camera = Camera(Degrees(180), view.camera.tilt);
  // Resampling the columns for half a pixel would blur them all.
  view.frame.pivot.x = std::floor(view.frame.pivot.x + 0.5F);
  return MakeRelief(std::move(view), request.settings.kind);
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

PoseModels MakeReliefModels(std::span<const Frame> frames,
                            const ShapeRequest& request, PoseFacts& facts) {
  const StageTimer timer("relief");
  const auto turn = [](const Frame& frame) {
    return ShowsSomething(frame)
               ? std::abs(Turn(frame.heading, Degrees(180)).value())
               : 360;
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
    const std::vector<Image<uint8_t>> parts =
        SplitHaze(relief.view.frame.color);
    for (const Image<uint8_t>& alpha : parts)
      of_frame[i].push_back(ModelOf(relief, alpha, drawn_voxel, frame.heading));
    if (&frame != &facing) return;
    facts.ground = relief.ground;
    facts.fit =
        MeasureFit(ExtractSurface(of_frame[i][0].volume), {&relief.view, 1})
            .iou;
    Explain(relief.basis, facts);
    if (voxel != drawn_voxel)
      pose.models.push_back(ModelOf(relief, parts[0], voxel, frame.heading));
  });
  pose.first_drawn = static_cast<int>(pose.models.size());
  std::swap(of_frame.front(), of_frame[&facing - frames.data()]);
  for (std::vector<Model>& models : of_frame)
    std::ranges::move(models, std::back_inserter(pose.models));
  return pose;
}

}  // namespace eyebake
