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
// It makes up for the second filtering that the samples of a pixel amount to.
constexpr float kSharpness = 0.85F;
// A hidden surface that meets nothing goes on for this many rows to each shown.
constexpr float kHiddenPerShown = 1.5F;

// The rows [top, bottom] of a column, which are one surface.
struct Run {
  int top = 0;
  int bottom = 0;

  // Folds any row back into the run, as if its pixels repeated mirrored.
  float Fold(float row) const {
    const auto size = static_cast<float>(bottom - top + 1);
    const float along = std::abs(row - static_cast<float>(top));
    if (along < size) return static_cast<float>(top) + along;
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

// Rows of the art, and their parts in an eye pixel.
struct Taps {
  std::array<int, 4> rows{};
  glm::vec4 weights{0};
};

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
    Frame tidy = Tidied(out_.frame, seen_);
    DropSpecks(art_.color, tidy);
    out_.frame = Trimmed(tidy);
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
    return static_cast<float>(art_.color(x, y).a) * (1.0F / 255);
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

  // How much nearer a run comes with each row toward its top, kept between
  // level and upright. One too short to tell is upright.
  float Approach(int x, Run run) const {
    constexpr int kRows = 4;
    const Camera& camera = relief_.view.camera;
    const float upright = camera.ray.z / camera.down.z;
    const int rows = std::min(run.bottom - run.top, kRows);
    if (rows < 2) return upright;
    const float own = (depth_(x, run.top + rows) - depth_(x, run.top)) / rows;
    return own * upright < -1 ? -1 / upright : std::min(own, upright);
  }

  // A surface that passes behind a nearer one goes on as it slopes, until it
  // meets that one. If it never does, it may end anywhere, and a long guess
  // would hang as a curtain.
  void DrawHidden(int x, Run run) {
    const Vertex start = Edge(x, run.top, -1, run);
    const float approach = Approach(x, run);
    float rows = 0;
    float met = 0;
    for (int y = run.top - 1; y >= 0; --y) {
      const float w = start.w - approach * rows;
      if (!(depth_(x, y) < w)) break;
      ++rows;
      if (w < relief_.back(x, y) + kJoinDepth) met = rows;
    }
    const float longest = kHiddenPerShown * (run.bottom - run.top + 1);
    rows = std::min(rows, std::max(met, longest));
    DrawLine(start,
             {start.row - rows, start.w - approach * rows, start.source - rows,
              start.alpha},
             run, false);
  }

  void AddTaps(int x, const Fragment& fragment, float weight) {
    const int above = FloorToInt(fragment.source - 0.5F);
    std::array<float, 4> weights =
        CubicWeights(fragment.source - 0.5F - above, kSharpness);
    std::array<int, 4> rows;
    for (int i = 0; i < 4; ++i) {
      rows[i] =
          glm::clamp(above - 1 + i, fragment.run.top, fragment.run.bottom);
    }
    // The colour of a faint pixel is not to be trusted.
    for (const int i : {0, 3}) {
      weights[i] *= std::min(Alpha(x, rows[i]), fragment.alpha);
    }
    const float scale =
        weight / (weights[0] + weights[1] + weights[2] + weights[3]);
    // A pixel's samples mostly fall between the same rows.
    if (taps_.empty() || taps_.back().rows != rows) taps_.push_back({rows});
    for (int i = 0; i < 4; ++i) taps_.back().weights[i] += weights[i] * scale;
  }

  template <typename Pixel, typename Read>
  auto Blend(const Image<Pixel>& layer, int x, Read read) const {
    decltype(read(Pixel())) sum(0);
    for (const auto& [rows, weights] : taps_) {
      for (int i = 0; i < 4; ++i) sum += read(layer(x, rows[i])) * weights[i];
    }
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
    for (Taps& taps : taps_) taps.weights /= coverage;
    Store(x, y, coverage / kSamples, chief->w);
  }

  void Store(int x, int y, float coverage, float w) {
    Frame& frame = out_.frame;
    frame.color(x, y) =
        ToPixel({glm::vec3(Blend(art_.color, x, Channels)), 255 * coverage});
    const float level = kEyeDepthZero - w * kEyeDepthPerPixel;
    frame.depth(x, y) =
        static_cast<uint16_t>(glm::clamp(level + 0.5F, 1.0F, 65535.0F));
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
  std::vector<Taps> taps_;
};

}  // namespace

Warped Warp(const Relief& relief, Degrees eye_tilt) {
  return Warper(relief, eye_tilt).Draw();
}

}  // namespace eyebake
