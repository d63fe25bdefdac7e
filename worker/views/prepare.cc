#include "worker/views/prepare.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "worker/model/pixels.h"
#include "worker/views/depth_layer.h"
#include "worker/views/drawn_outline.h"

namespace eyebake {
namespace {

// Copies may differ by this many levels a channel, as a lossy file makes them.
constexpr int kCopyNoise = 1;
constexpr double kHeadingNoise = 0.01;

bool SamePicture(const Image<Rgba>& a, const Image<Rgba>& b) {
  if (a.width() != b.width() || a.height() != b.height()) return false;
  int64_t difference = 0;
  int64_t covered = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba p = a.pixels()[i];
    const Rgba q = b.pixels()[i];
    if (IsSolid(p) != IsSolid(q) && std::abs(p.a - q.a) > 32) return false;
    if (!IsSolid(p)) continue;
    difference +=
        std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b);
    covered += 3;
  }
  return difference <= kCopyNoise * covered;
}

// How often the circle must be halved to reach a heading.
int Halvings(Degrees heading) {
  constexpr int kMost = 8;
  double step = 360;
  for (int count = 0; count < kMost; ++count, step /= 2) {
    if (std::abs(heading.value() - RoundedTo(heading.value(), step)) <
        kHeadingNoise) {
      return count;
    }
  }
  return kMost;
}

bool IsCopy(const Frame& a, const Frame& b) {
  return a.pivot == b.pivot && SamePicture(a.color, b.color);
}

// A unit with several like sides shows the same few frames again and again as
// it turns. Each is a true view, and the shape needs them all.
bool RepeatsAsItTurns(std::span<const Frame> frames, size_t period) {
  if (period < 2) return false;
  for (size_t i = period; i < frames.size(); ++i) {
    if (!ShowsSomething(frames[i]) || !IsCopy(frames[i], frames[i - period])) {
      return false;
    }
  }
  return true;
}

// Art with fewer directions than its game was drawn at the rounder headings, so
// of several copies that one is kept.
std::vector<int> WithoutCopies(std::span<const Frame> frames) {
  std::vector<int> distinct;
  for (int i = 0; i < std::ssize(frames); ++i) {
    const Frame& frame = frames[i];
    if (!ShowsSomething(frame)) continue;
    const auto twin = std::ranges::find_if(
        distinct, [&](int other) { return IsCopy(frames[other], frame); });
    if (twin == distinct.end()) {
      distinct.push_back(i);
    } else if (Halvings(frame.heading) < Halvings(frames[*twin].heading)) {
      *twin = i;
    }
  }
  if (2 * distinct.size() <= frames.size() &&
      RepeatsAsItTurns(frames, distinct.size())) {
    distinct.resize(frames.size());
    std::iota(distinct.begin(), distinct.end(), 0);
  }
  return distinct;
}

bool FacesWest(const Frame& frame) {
  return Sin(frame.heading) < -kHeadingNoise;
}

// Such frames put the weapon in the other hand, so they would carve it away.
bool WestMirrorsEast(const CleanArt& art) {
  bool any = false;
  for (const int index : art.distinct) {
    if (!FacesWest(art.frames[index])) continue;
    const Frame flipped = Mirrored({.heading = art.frames[index].heading,
                                    .color = art.frames[index].color});
    any = std::ranges::any_of(art.frames, [&](const Frame& frame) {
      return Apart(frame.heading, flipped.heading) < kHeadingNoise &&
             SamePicture(frame.color, flipped.color);
    });
    if (!any) break;
  }
  return any;
}

void DropBlankDepth(std::span<Frame> frames) {
  for (const Frame& frame : frames) {
    if (std::ranges::any_of(frame.depth.pixels(),
                            [](uint16_t level) { return level != 0; })) {
      return;
    }
  }
  for (Frame& frame : frames) frame.depth = {};
}

// The alpha that stands for solid, in art that is translucent all over: a
// ghost's one level, or the highest of a glow that is too faint for an outline.
std::optional<uint8_t> FaintLevel(std::span<const Frame> frames) {
  constexpr int kNearlyOpaque = 240;
  // A ghost's eyes may be solid.
  constexpr int kPixelsPerDenser = 20;
  std::array<int64_t, 256> counts{};
  for (const Frame& frame : frames) {
    for (const Rgba pixel : frame.color.pixels()) ++counts[pixel.a];
  }
  counts[0] = 0;
  const int64_t covered = std::reduce(counts.begin(), counts.end());
  if (covered == 0) return std::nullopt;
  const auto usual = std::ranges::max_element(counts);
  if (usual - counts.begin() < kNearlyOpaque && 2 * *usual > covered &&
      kPixelsPerDenser * std::reduce(usual + 1, counts.end()) < covered) {
    return usual - counts.begin();
  }
  if (std::ranges::any_of(frames, ShowsSomething)) return std::nullopt;
  uint8_t peak = 255;
  while (counts[peak] == 0) --peak;
  return peak;
}

std::optional<uint8_t> StrengthenIfFaint(std::span<Frame> frames) {
  const std::optional<uint8_t> level = FaintLevel(frames);
  if (!level) return std::nullopt;
  for (Frame& frame : frames) {
    for (Rgba& pixel : frame.color.pixels())
      pixel.a = std::min(pixel.a * 255 / *level, 255);
  }
  return level;
}

}  // namespace

bool ShowsSomething(const Frame& frame) {
  return std::ranges::any_of(frame.color.pixels(), IsSolid);
}

CleanArt Clean(const PoseArt& art) {
  CleanArt clean{.frames = std::vector<Frame>(art.frames.size())};
  tbb::parallel_for(size_t{0}, art.frames.size(), [&](size_t i) {
    clean.frames[i] = Trimmed(art.frames[i]);
    clean.frames[i].shadow = {};
  });
  clean.faint = StrengthenIfFaint(clean.frames);
  if (!clean.faint) clean.outline = TakeOffOutline(clean.frames);
  DropBlendedDepth(clean.frames);
  clean.clipped = MarkClippedDepth(clean.frames);
  DropBlankDepth(clean.frames);
  clean.distinct = WithoutCopies(clean.frames);
  clean.mirrored = WestMirrorsEast(clean);
  if (clean.mirrored) {
    std::erase_if(clean.distinct,
                  [&](int index) { return FacesWest(clean.frames[index]); });
  }
  clean.still = TakeOffStillPart(clean.frames, clean.distinct);
  return clean;
}

Image<float> DecodeDepth(const Frame& frame, const Calibration& calibration) {
  if (!calibration.depth_code || frame.depth.empty()) return {};
  const DepthCode code = *calibration.depth_code;
  Image<uint16_t> levels = frame.depth;
  ApplyGamma(calibration.depth_gamma, levels);
  return MapPixels(levels, [code](uint16_t level) {
    const float w = (code.zero - DepthLevel(level)) / code.per_pixel;
    return IsMeasured(level) ? w : kNoDepth;
  });
}

ViewCorrection CorrectionOf(Degrees heading, const Calibration& calibration) {
  for (const ViewCorrection& correction : calibration.corrections) {
    if (Apart(correction.heading, heading) < kHeadingNoise) return correction;
  }
  return {heading};
}

void Correct(const Calibration& calibration, Frame& frame) {
  if (calibration.corrections.empty()) return;
  const ViewCorrection correction = CorrectionOf(frame.heading, calibration);
  frame.heading = Wrapped(frame.heading + correction.turn);
  frame.pivot += correction.shift;
}

Frame Shrunk(const Frame& frame, int step) {
  const Image<Rgba>& color = frame.color;
  Image<glm::vec4> sums(color.width() / step + 5, color.height() / step + 5,
                        glm::vec4(0));
  ForEachPixel(color, [&](int x, int y) {
    const glm::vec4 value = Channels(color(x, y));
    sums(x / step + 2, y / step + 2) +=
        glm::vec4(glm::vec3(value), 1) * value.a;
  });
  return {.heading = frame.heading,
          .pivot = frame.pivot / static_cast<float>(step) + 2.0F,
          .color = MapPixels(sums, [&](glm::vec4 sum) {
            return ToPixel(
                {glm::vec3(sum) / (sum.a + 1e-3F), sum.a / (step * step)});
          })};
}

View PlaceView(Frame frame, const Calibration& calibration) {
  Correct(calibration, frame);
  frame.pivot += PivotShift(calibration);
  Image<float> depth = DecodeDepth(frame, calibration);
  return {Camera(frame.heading, calibration.tilt, 1, calibration.convergence),
          std::move(frame), std::move(depth)};
}

View PlaceOutline(const Frame& frame, const Calibration& calibration) {
  return PlaceView(
      {.heading = frame.heading, .pivot = frame.pivot, .color = frame.color},
      calibration);
}

}  // namespace eyebake
