#include "worker/bake/relief/warp.h"

#include <algorithm>
#include <array>
#include <glm/vec4.hpp>
#include <limits>
#include <vector>

#include "worker/bake/baked_pose.h"
#include "worker/bake/relief/tidy.h"
#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Samples per pixel, down a column. Across it, the art's own alpha serves.
constexpr int kSamples = 4;

// The rows [top, bottom] of a column, which are one surface.
struct Run {
  int top = 0;
  int bottom = 0;

  // Folds any row back into the run, as if its pixels repeated mirrored.
  float Fold(float row) const {
    const auto size = static_cast<float>(bottom - top + 1);
    const float along = std::abs(row - static_cast<float>(top));
    const float rest = along - 2 * size * std::floor(along / (2 * size));
    return static_cast<float>(top) + std::min(rest, 2 * size - rest);
  }
};

// A point of a column's cross-section.
struct Vertex {
  // In the art's frame; `row` is from the image's top.
  float row = 0;
  float w = 0;
  // The row that colours it, which may lie outside the run.
  float source = 0;
  float alpha = 0;
};

// What one sample of the eye frame meets.
struct Fragment {
  float w = std::numeric_limits<float>::max();
  float source = 0;
  float alpha = 0;
  Run run;
  bool seen = false;
};

// A soft edge shows what lies behind it, so two fragments are kept.
struct Sample {
  void Add(const Fragment& fragment) {
    if (fragment.w < nearest.w) nearest = fragment;
    if (fragment.alpha > densest.alpha ||
        (fragment.alpha == densest.alpha && fragment.w < densest.w)) {
      densest = fragment;
    }
  }

  Fragment nearest;
  Fragment densest;
};

// A row of the art, and its part in an eye pixel.
struct Tap {
  int row = 0;
  float weight = 0;
};

glm::vec4 Channels(Rgba pixel) { return {pixel.r, pixel.g, pixel.b, pixel.a}; }

uint8_t ToByte(float value) {
  return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0F, 255.0F)));
}

Rgba ToPixel(glm::vec4 value) {
  return {ToByte(value.r), ToByte(value.g), ToByte(value.b), ToByte(value.a)};
}

// Keys' cubic. It is sharper than Catmull-Rom, to make up for the second
// filtering that the samples of a pixel amount to.
float CubicWeight(float distance) {
  constexpr float kSharpness = -0.85F;
  const float d = std::abs(distance);
  return d < 1 ? ((kSharpness + 2) * d - (kSharpness + 3)) * d * d + 1
               : kSharpness * (((d - 5) * d + 8) * d - 4);
}

class Warper {
 public:
  Warper(const Relief& relief, Degrees eye_tilt)
      : relief_(relief),
        art_(relief.view.frame),
        depth_(relief.view.depth),
        cos_(static_cast<float>(Cos(relief.view.camera.tilt - eye_tilt))),
        sin_(static_cast<float>(Sin(relief.view.camera.tilt - eye_tilt))) {
    MakeCanvas();
  }

  Warped Draw() && {
    for (int x = 0; x < depth_.width(); ++x) {
      samples_.assign(static_cast<size_t>(out_.frame.color.height()) * kSamples,
                      {});
      for (int y = 0; y < depth_.height(); ++y) {
        if (std::isnan(depth_(x, y))) continue;
        Run run{y, y};
        while (y + 1 < depth_.height() &&
               Joined(depth_(x, y), depth_(x, y + 1))) {
          run.bottom = ++y;
        }
        DrawFront(x, run);
        DrawBack(x, run);
        DrawHidden(x, run);
      }
      for (int y = 0; y < out_.frame.color.height(); ++y) Resolve(x, y);
    }
    out_.frame = Trimmed(Tidied(out_.frame, seen_));
    return std::move(out_);
  }

 private:
  // The row, from the pivot, and the w of a point as the eye sees it.
  glm::vec2 EyeFromArt(float row, float w) const {
    const float down = row - art_.pivot.y;
    return {down * cos_ + w * sin_, w * cos_ - down * sin_};
  }

  void MakeCanvas() {
    constexpr int kMargin = 2 + static_cast<int>(kJoinDepth);
    float top = std::numeric_limits<float>::max();
    float bottom = -top;
    ForEachPixel(depth_, [&](int x, int y) {
      if (std::isnan(depth_(x, y))) return;
      for (const float w : {depth_(x, y), relief_.back(x, y)}) {
        top = std::min(top, EyeFromArt(static_cast<float>(y), w).x);
        bottom = std::max(bottom, EyeFromArt(static_cast<float>(y), w).x);
      }
    });
    const int height = FloorToInt(bottom) - FloorToInt(top) + 2 * kMargin;
    Frame& frame = out_.frame;
    frame = {
        .heading = art_.heading,
        // Resampling the columns for half a pixel would blur them all.
        .pivot = {FloorToInt(art_.pivot.x + 0.5F), kMargin - FloorToInt(top)},
        .source_frame = art_.source_frame,
        .color = {depth_.width(), height},
        .depth = {depth_.width(), height},
        .normal = {depth_.width(), height}};
    seen_ = {depth_.width(), height};
    if (!art_.team.empty()) frame.team = {depth_.width(), height};
    for (const NamedLayer& extra : art_.extras) {
      frame.extras.push_back({extra.name, {depth_.width(), height}});
    }
  }

  float Alpha(int x, int y) const {
    return static_cast<float>(art_.color(x, y).a) / 255;
  }

  Vertex Centre(int x, int y) const {
    const float row = static_cast<float>(y) + 0.5F;
    return {row, depth_(x, y), row, Alpha(x, y)};
  }

  // Where a run ends in its pixel `y`; `outward` is 1 or -1. A soft edge there
  // is a shorter pixel, not a fainter one, so that it stays crisp if stretched.
  Vertex Edge(int x, int y, int outward, Run run) const {
    Vertex edge = Centre(x, y);
    float beyond = 0.5F;
    if (run.top < run.bottom) {
      const Vertex inner = Centre(x, y - outward);
      beyond = std::min(edge.alpha / inner.alpha, 1.0F) - 0.5F;
      edge.alpha = std::max(edge.alpha, inner.alpha);
      edge.w += (edge.w - inner.w) * beyond;
    }
    edge.source = edge.row += beyond * static_cast<float>(outward);
    return edge;
  }

  void DrawLine(const Vertex& from, const Vertex& to, Run run, bool seen) {
    const glm::vec2 start = EyeFromArt(from.row, from.w);
    const glm::vec2 end = EyeFromArt(to.row, to.w);
    const float first = (start.x + out_.frame.pivot.y) * kSamples - 0.5F;
    const float last = (end.x + out_.frame.pivot.y) * kSamples - 0.5F;
    const int stop = std::min(FloorToInt(std::max(first, last)),
                              static_cast<int>(samples_.size()) - 1);
    for (int i = std::max(FloorToInt(std::min(first, last)) + 1, 0); i <= stop;
         ++i) {
      const float part = (static_cast<float>(i) - first) / (last - first);
      samples_[i].Add({glm::mix(start.y, end.y, part),
                       run.Fold(glm::mix(from.source, to.source, part)),
                       from.alpha + (to.alpha - from.alpha) * part, run, seen});
    }
  }

  void DrawFront(int x, Run run) {
    Vertex last = Edge(x, run.top, -1, run);
    for (int y = run.top + 1; y < run.bottom; ++y) {
      DrawLine(last, Centre(x, y), run, true);
      last = Centre(x, y);
    }
    DrawLine(last, Edge(x, run.bottom, 1, run), run, true);
  }

  // The front's colours go on round its lower edge, mirrored there.
  void DrawBack(int x, Run run) {
    Vertex last = Edge(x, run.bottom, 1, run);
    for (int y = run.bottom - 1; y > run.top; --y) {
      Vertex next = Centre(x, y);
      next.w = relief_.back(x, y) + 0.01F;
      next.source = last.source + std::abs(EyeFromArt(next.row, next.w).x -
                                           EyeFromArt(last.row, last.w).x);
      DrawLine(last, next, run, false);
      last = next;
    }
  }

  // A surface that passes behind a nearer one goes on upright, until it meets
  // that one or would have shown.
  void DrawHidden(int x, Run run) {
    const Camera& camera = relief_.view.camera;
    const float nearer_per_row = camera.ray.z / camera.down.z;
    const Vertex start = Edge(x, run.top, -1, run);
    Vertex end = start;
    for (int y = run.top - 1; y >= 0 && depth_(x, y) < end.w; --y) {
      end.row -= 1;
      end.w -= nearer_per_row;
      end.source -= 1;
    }
    DrawLine(start, end, run, false);
  }

  void AddTaps(int x, const Fragment& fragment, float weight) {
    const int first = FloorToInt(fragment.source - 0.5F) - 1;
    std::array<Tap, 4> taps;
    float sum = 0;
    for (int i = 0; i < 4; ++i) {
      taps[i] = {
          std::clamp(first + i, fragment.run.top, fragment.run.bottom),
          CubicWeight(static_cast<float>(first + i) + 0.5F - fragment.source)};
      // The colour of a faint pixel is not to be trusted.
      if (taps[i].weight < 0)
        taps[i].weight *= std::min(Alpha(x, taps[i].row), fragment.alpha);
      sum += taps[i].weight;
    }
    for (const Tap tap : taps)
      taps_.push_back({tap.row, tap.weight * weight / sum});
  }

  template <typename Pixel, typename Read>
  auto Blend(const Image<Pixel>& layer, int x, Read read) const {
    decltype(read(Pixel())) sum(0);
    for (const Tap tap : taps_) sum += read(layer(x, tap.row)) * tap.weight;
    return sum;
  }

  void Resolve(int x, int y) {
    taps_.clear();
    float coverage = 0;
    float seen = 0;
    // Depth is not blended: it is that of the fragment that shows most.
    const Fragment* chief = nullptr;
    float most = 0;
    for (int i = 0; i < kSamples; ++i) {
      const Sample& sample = samples_[y * kSamples + i];
      for (const auto& [fragment, share] :
           {std::pair(&sample.nearest, sample.nearest.alpha),
            std::pair(&sample.densest,
                      sample.densest.alpha - sample.nearest.alpha)}) {
        if (share <= 0) continue;
        AddTaps(x, *fragment, share);
        coverage += share;
        if (fragment->seen) seen += share;
        if (share > most || (share == most && i <= kSamples / 2)) {
          most = share;
          chief = fragment;
        }
      }
    }
    if (chief == nullptr) return;
    out_.covered += coverage / kSamples;
    out_.unseen += (coverage - seen) / kSamples;
    seen_(x, y) = ToByte(255 * seen / kSamples);
    for (Tap& tap : taps_) tap.weight /= coverage;
    Store(x, y, coverage / kSamples, chief->w);
  }

  void Store(int x, int y, float coverage, float w) {
    Frame& frame = out_.frame;
    frame.color(x, y) =
        ToPixel({glm::vec3(Blend(art_.color, x, Channels)), 255 * coverage});
    frame.depth(x, y) = static_cast<uint16_t>(std::lround(
        std::clamp(kEyeDepthZero - w * kEyeDepthPerPixel, 1.0F, 65535.0F)));
    const glm::vec3 normal = Blend(art_.normal, x, FrameNormal);
    // What the eye sees faces it, whichever way the lent pixels faced.
    frame.normal(x, y) =
        NormalPixel({normal.x, normal.y * cos_ + normal.z * sin_,
                     std::min(normal.z * cos_ - normal.y * sin_, -0.01F)});
    if (!art_.team.empty()) {
      frame.team(x, y) =
          ToByte(Blend(art_.team, x, [](uint8_t v) -> float { return v; }));
    }
    for (size_t i = 0; i < art_.extras.size(); ++i) {
      if (art_.extras[i].pixels.empty()) continue;
      frame.extras[i].pixels(x, y) =
          ToPixel(Blend(art_.extras[i].pixels, x, Channels));
    }
  }

  const Relief& relief_;
  const Frame& art_;
  const Image<float>& depth_;
  // Of the turn from the art's tilt down to the eye's.
  const float cos_;
  const float sin_;
  Warped out_;
  // The part of its alpha that the art drew.
  Image<uint8_t> seen_;
  // The column and the pixel at hand.
  std::vector<Sample> samples_;
  std::vector<Tap> taps_;
};

}  // namespace

Warped Warp(const Relief& relief, Degrees eye_tilt) {
  return Warper(relief, eye_tilt).Draw();
}

}  // namespace eyebake
