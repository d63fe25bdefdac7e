#include "worker/draw/render.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "worker/draw/despeckle.h"
#include "worker/model/pixels.h"
#include "worker/model/raster.h"

namespace eyebake {
namespace {

// Rays to a pixel, each way.
constexpr int kSamples = 3;
constexpr int kRays = kSamples * kSamples;
// Rays of one pixel whose depths differ by more pixels than this have hit
// different parts: no surface that shows is as steep.
constexpr float kSamePart = 4;

// The rays of a pixel that hit one part. It is coloured once.
struct Fragment {
  int rays = 0;
  // Their mean, in frame space.
  glm::vec3 place{0};
  // In unit space.
  glm::vec3 normal{0};
};

glm::vec3 Direction(glm::vec3 sum) {
  return sum * (1 / std::max(glm::length(sum), 1e-6f));
}

// The rays of one pixel.
class Rays {
 public:
  Rays(const Raster& raster, int x, int y)
      : raster_(raster), centre_(FromPivot(x, y, raster.pivot)) {
    for (int i = 0; i < kSamples; ++i) {
      tops_[i] = raster.Index(x * kSamples + i, y * kSamples);
    }
  }

  // The nearest part, and whatever shows behind it.
  std::array<Fragment, 2> Fragments() const {
    float nearest = Raster::kMiss;
    float farthest = -Raster::kMiss;
    float depths = 0;
    for (int i = 0; i < kRays; ++i) {
      nearest = std::min(nearest, Depth(i));
      farthest = std::max(farthest, Depth(i));
      depths += Depth(i);
    }
    if (nearest == Raster::kMiss) return {};
    const float parting = nearest + kSamePart;
    if (farthest > parting) {
      return {Between(-Raster::kMiss, parting),
              Between(parting, std::numeric_limits<float>::max())};
    }
    // Most pixels lie within one part, whose normals are smooth.
    return {Fragment{kRays,
                     {centre_, depths * (1.0f / kRays)},
                     Direction(Normal(0) + Normal(kRays - 1))}};
  }

 private:
  size_t Index(int ray) const {
    return tops_[ray % kSamples] + size_t{Raster::kStrip} * (ray / kSamples);
  }
  float Depth(int ray) const { return raster_.depths[Index(ray)]; }
  glm::vec3 Normal(int ray) const {
    return Unpack(raster_.normals[Index(ray)]);
  }

  // Those whose w lies in (after, until].
  Fragment Between(float after, float until) const {
    unsigned chosen = 0;
#pragma GCC unroll 9
    for (int i = 0; i < kRays; ++i) {
      chosen |= (unsigned{Depth(i) > after} & unsigned{Depth(i) <= until}) << i;
    }
    if (chosen == 0) return {};
    Fragment fragment{
        .normal =
            Direction(Normal(std::countr_zero(chosen)) +
                      Normal(static_cast<int>(std::bit_width(chosen)) - 1))};
    for (; chosen != 0; chosen &= chosen - 1) {
      const int ray = std::countr_zero(chosen);
      const glm::ivec2 offset(ray % kSamples, ray / kSamples);
      fragment.place += glm::vec3(offset - kSamples / 2, Depth(ray));
      ++fragment.rays;
    }
    const glm::vec3 mean = fragment.place * (1.0f / fragment.rays);
    fragment.place = {centre_ + glm::vec2(mean) * (1.0f / kSamples), mean.z};
    return fragment;
  }

  const Raster& raster_;
  glm::vec2 centre_;
  // The index of the top ray in each column.
  std::array<size_t, kSamples> tops_;
};

Frame BlankFrame(const Raster& raster, const Layers& layers, Degrees heading) {
  const int width = raster.size.x;
  const int height = raster.size.y;
  Frame frame{.heading = heading,
              .pivot = raster.pivot,
              .color = {width, height},
              .depth = {width, height},
              .normal = {width, height}};
  if (layers.team) frame.team = {width, height};
  for (const std::string& name : layers.extras)
    frame.extras.push_back({name, {width, height}});
  return frame;
}

// Paints some of a frame's columns.
class Painter {
 public:
  Painter(const Raster& raster, const ViewBlender& blender,
          const Camera& camera, std::span<const ViewBlender::Source> sources,
          Frame& frame, Image<uint8_t>& drawn)
      : blender_(blender),
        camera_(camera),
        raster_(raster),
        sources_(sources),
        frame_(frame),
        drawn_(drawn),
        texel_(blender.layers().count()),
        sum_(texel_.size()) {}

  Area Draw(int left, int right) && {
    // Down the columns, as the raster is stored.
    for (int x = left; x < right; ++x) {
      for (int y = 0; y < raster_.size.y; ++y) DrawPixel(x, y);
    }
    return area_;
  }

 private:
  void DrawPixel(int x, int y) {
    const auto fragments = Rays(raster_, x, y).Fragments();
    const float rays = fragments[0].rays + fragments[1].rays;
    if (rays == 0) return;
    const float coverage = rays * (1.0f / kRays);
    glm::vec3 normal(0);
    float drawn = 0;
    std::ranges::fill(sum_, glm::vec4(0));
    for (const Fragment& fragment : fragments) {
      if (fragment.rays == 0) continue;

      const ViewBlender::Shading shading =
          blender_.Shade(camera_.UnitFromFrame(fragment.place), fragment.normal,
                         sources_, texel_);
      const float share = fragment.rays / rays;
      for (size_t i = 0; i < sum_.size(); ++i) sum_[i] += texel_[i] * share;
      if (shading.unseen) area_.unseen += share * coverage;
      if (shading.drawn) drawn += share;
      normal += shading.normal * share;
    }
    area_.covered += coverage;
    Store(x, y, coverage, normal,
          fragments[fragments[1].rays > fragments[0].rays]);
    drawn_(x, y) = ToByte(drawn * frame_.color(x, y).a);
  }

  // Depth is that of the `main` fragment: a mean of two would lie on neither.
  void Store(int x, int y, float coverage, glm::vec3 normal,
             const Fragment& main) {
    const float opacity = blender_.layers().translucent ? sum_.back().a : 255;
    frame_.color(x, y) = ToPixel({glm::vec3(sum_[0]), coverage * opacity});
    if (!frame_.team.empty()) frame_.team(x, y) = ToByte(sum_[0].a);
    for (size_t i = 0; i < frame_.extras.size(); ++i)
      frame_.extras[i].pixels(x, y) = ToPixel(sum_[1 + i]);
    frame_.depth(x, y) = DepthPixel(main.place.z, kEyeDepthPerPixel);
    // The nudge gives a direction to normals that cancel.
    frame_.normal(x, y) =
        NormalPixel(camera_.FrameDirection(normal) - glm::vec3(0, 0, 1e-4f));
  }

  const ViewBlender& blender_;
  const Camera& camera_;
  const Raster& raster_;
  std::span<const ViewBlender::Source> sources_;
  Frame& frame_;
  // The part of its alpha that the art shows.
  Image<uint8_t>& drawn_;
  std::vector<glm::vec4> texel_;
  std::vector<glm::vec4> sum_;
  Area area_;
};

}  // namespace

Renderer::Renderer(const Model& model, float scale)
    : surface_(ExtractSurface(model.volume)),
      normals_(SmoothNormals(surface_)),
      blender_(model, scale),
      is_of_one_view_(model.heading.has_value()),
      has_specks_(is_of_one_view_ && HasSpecks(model.textures[0].frame.color)) {
}

float Renderer::FrameSide(const Camera& camera) const {
  glm::vec2 low(Raster::kMiss);
  glm::vec2 high = -low;
  for (const glm::vec3 point : surface_.bounds) {
    low = glm::min(low, glm::vec2(camera.FrameFromUnit(point)));
    high = glm::max(high, glm::vec2(camera.FrameFromUnit(point)));
  }
  return std::max(high.x - low.x, high.y - low.y) + 4;
}

Rendering Renderer::Render(const Camera& camera, Raster& raster) const {
  constexpr int kColumnsAtOnce = 32;
  Rasterize(surface_, normals_, camera, kSamples, {0, 0}, raster);
  const std::vector<ViewBlender::Source> sources =
      blender_.SourcesFor(camera.heading);
  Frame frame = BlankFrame(raster, blender_.layers(), camera.heading);
  Image<uint8_t> drawn(raster.size.x, raster.size.y);
  std::vector<Area> areas(raster.size.x / kColumnsAtOnce + 1);
  // Idle threads help with the last frame, but none that waits here starts on
  // another, which would overwrite its raster.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, raster.size.x, kColumnsAtOnce, [&](int left) {
      areas[left / kColumnsAtOnce] =
          Painter(raster, blender_, camera, sources, frame, drawn)
              .Draw(left, std::min(left + kColumnsAtOnce, raster.size.x));
    });
  });
  if (is_of_one_view_) {
    frame = WithoutHairs(frame, drawn);
    if (!has_specks_) DropSpecks(camera.scale, frame);
  }
  return {Trimmed(frame), std::accumulate(areas.begin(), areas.end(), Area{})};
}

}  // namespace eyebake
