#include "client/import/art/shadow.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "client/import/art/pixels.h"
#include "client/import/art/shadow_place.h"

namespace eyebake {
namespace {

constexpr glm::ivec2 kCorners[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

// No shadow has a brighter channel.
constexpr int kBrightest = 112;
constexpr int kFaintestAlpha = 24;
// Shadows cover a tenth of a sprite or more; dark rigging, a fiftieth.
constexpr double kLeastShare = 0.04;
// Less will do where the evidence is of another kind.
constexpr double kLeastSureShare = 0.004;

Rgba PixelAt(const Image<Rgba>& image, glm::ivec2 at) {
  return image.Contains(at.x, at.y) ? image(at.x, at.y) : Rgba{};
}

bool IsClear(Rgba pixel) { return pixel.a < kFaintestAlpha; }

template <typename Test>
int CountAround(const Image<Rgba>& image, glm::ivec2 at,
                std::span<const glm::ivec2> steps, Test test) {
  return static_cast<int>(std::ranges::count_if(
      steps, [&](glm::ivec2 step) { return test(PixelAt(image, at + step)); }));
}

// Calls `visit(at, pixel)` for each pixel with alpha.
template <typename Visitor>
void ForEachCovered(const Image<Rgba>& image, Visitor visit) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image(x, y).a > 0) visit(glm::ivec2(x, y), image(x, y));
    }
  }
}

// The dark pixels for which `test(image, at, pixel)` holds.
template <typename Test>
std::vector<Rgba> CollectDark(std::span<const Frame> frames, Test test) {
  std::vector<Rgba> found;
  for (const Frame& frame : frames) {
    ForEachCovered(frame.color, [&](glm::ivec2 at, Rgba pixel) {
      if (Brightness(pixel) <= kBrightest && test(frame.color, at, pixel))
        found.push_back(pixel);
    });
  }
  return found;
}

// Translucent shadows.

constexpr int kTintNoise = 16;
constexpr int kDensestAlpha = 224;
constexpr int kAlphaNoise = 8;

bool IsShade(Rgba pixel, Rgba shadow) {
  return pixel.a > 0 && pixel.a <= shadow.a + kAlphaNoise &&
         IsNear(pixel, shadow, kTintNoise);
}

// The tint, with the alpha of the shadow's core.
Rgba CoreOf(std::vector<Rgba> pixels, Rgba tint) {
  const auto core = pixels.begin() + std::ssize(pixels) * 9 / 10;
  std::ranges::nth_element(pixels, core, {}, &Rgba::a);
  return {tint.r, tint.g, tint.b, core->a};
}

// It is an area, as against the thin lines that soft edges and rigging leave.
std::optional<Rgba> FindTranslucent(std::span<const Frame> frames,
                                    double covered) {
  const auto areas_of = [&](auto alike) {
    return CollectDark(frames, [&](auto& image, glm::ivec2 at, Rgba pixel) {
      const auto matches = [&](Rgba other) {
        return !IsClear(other) && other.a <= kDensestAlpha &&
               alike(pixel, other);
      };
      return matches(pixel) && CountAround(image, at, kSides, matches) == 4;
    });
  };
  const std::vector<Rgba> black =
      areas_of([](Rgba, Rgba other) { return IsNear(other, {}, kTintNoise); });
  if (static_cast<double>(black.size()) > kLeastShare * covered)
    return CoreOf(black, {});

  // A small or coloured one could be a window, but for where it lies.
  const std::vector<Rgba> flat = areas_of([](Rgba pixel, Rgba other) {
    return IsNear(pixel, other, kTintNoise) &&
           std::abs(pixel.a - other.a) <= 2 * kAlphaNoise;
  });
  if (static_cast<double>(flat.size()) <= kLeastSureShare * covered)
    return std::nullopt;
  const Rgba shadow = CoreOf(flat, Commonest(flat, 1)[0]);
  const auto is_core = [&](Rgba pixel) {
    return IsShade(pixel, shadow) && pixel.a >= shadow.a - 2 * kAlphaNoise;
  };
  if (!LiesOnGround(frames, is_core)) return std::nullopt;
  return shadow;
}

// With nothing solid to cast it, what is dark and translucent is the unit.
bool IsGhost(std::span<const Frame> frames) {
  int densest = 0;
  int lit = 0;
  for (const Frame& frame : frames) {
    for (const Rgba pixel : frame.color.pixels()) {
      densest = std::max<int>(densest, pixel.a);
      lit += !IsClear(pixel) && Brightness(pixel) > kTintNoise;
    }
  }
  return densest <= kDensestAlpha && lit > 0;
}

// Undoes the blend of the unit's soft edge over `shadow`.
Rgba Unblended(Rgba pixel, Rgba shadow) {
  const int own = (pixel.a - shadow.a) * 255 / (255 - shadow.a);
  const auto restored = [&](int level, int tint) {
    return static_cast<uint8_t>(
        std::clamp((level * pixel.a - tint * (pixel.a - own)) / own, 0, 255));
  };
  return {restored(pixel.r, shadow.r), restored(pixel.g, shadow.g),
          restored(pixel.b, shadow.b), static_cast<uint8_t>(own)};
}

void RemoveTranslucent(Rgba shadow, Image<Rgba>& image) {
  const auto is_core = [&](Rgba pixel) {
    return IsShade(pixel, shadow) && pixel.a >= shadow.a - 2 * kAlphaNoise;
  };
  const Image<Rgba> original = image;
  ForEachCovered(original, [&](glm::ivec2 at, Rgba pixel) {
    if (IsShade(pixel, shadow)) {
      image(at.x, at.y) = {};
    } else if (pixel.a > shadow.a &&
               CountAround(original, at, kSides, is_core) > 0) {
      image(at.x, at.y) = Unblended(pixel, shadow);
    }
  });
}

// Dithered and opaque shadows, which have one colour.

bool HasColor(Rgba pixel, Rgba color) {
  constexpr int kNoise = 2;
  return pixel.a > 0 && IsNear(pixel, color, kNoise);
}

// The colour of a chequerboard of dark and clear pixels.
std::optional<Rgba> FindDithered(std::span<const Frame> frames,
                                 double covered) {
  const std::vector<Rgba> squares =
      CollectDark(frames, [](auto& image, glm::ivec2 at, Rgba pixel) {
        const auto alike = std::bind_front(HasColor, pixel);
        return !IsClear(pixel) &&
               CountAround(image, at, kSides, IsClear) == 4 &&
               CountAround(image, at, kCorners, [&](Rgba other) {
                 return !IsClear(other) && alike(other);
               }) == 4;
      });
  const auto area = static_cast<double>(squares.size());
  // Art that is dithered all over is a ghost, or smoke.
  if (area <= kLeastSureShare * covered || 2 * area > covered)
    return std::nullopt;
  return Commonest(squares, 1)[0];
}

void RemoveDithered(Rgba color, Image<Rgba>& image) {
  const Image<Rgba> original = image;
  const auto is_loose = [&](glm::ivec2 at) {
    return HasColor(PixelAt(original, at), color) &&
           CountAround(original, at, kSides, IsClear) >= 3;
  };
  ForEachCovered(original, [&](glm::ivec2 at, Rgba pixel) {
    if (!HasColor(pixel, color)) return;
    const auto alike = [&](Rgba other) { return HasColor(other, color); };
    // The squares that touch the unit are known by the pattern that they go on.
    const bool goes_on = CountAround(original, at, kSides, alike) == 0 &&
                         std::ranges::any_of(kCorners, [&](glm::ivec2 step) {
                           return is_loose(at + step);
                         });
    if (goes_on || is_loose(at)) image(at.x, at.y) = {};
  });
}

// Connected pixels of one colour.
struct Region {
  std::vector<glm::ivec2> pixels;
  // Those with that colour on every side.
  int inner = 0;
  // The sides of its pixels that meet the background, those that meet the unit,
  // and those of the latter that meet nearly the same colour.
  int open = 0;
  int closed = 0;
  int graded = 0;
};

std::vector<Region> FindRegions(const Image<Rgba>& image, Rgba color) {
  constexpr int kNextShade = 20;
  const auto is_in = [&](Rgba pixel) { return HasColor(pixel, color); };
  const auto is_unit = [&](Rgba pixel) {
    return !is_in(pixel) && !IsClear(pixel);
  };
  Image<uint8_t> seen(image.width(), image.height());
  std::vector<Region> regions;
  ForEachCovered(image, [&](glm::ivec2 start, Rgba pixel) {
    if (!is_in(pixel) || std::exchange(seen(start.x, start.y), 1)) return;
    Region& region = regions.emplace_back(Region{{start}});
    for (size_t i = 0; i < region.pixels.size(); ++i) {
      const glm::ivec2 at = region.pixels[i];
      const int inside = CountAround(image, at, kSides, is_in);
      const int closed = CountAround(image, at, kSides, is_unit);
      region.inner += inside == 4;
      region.closed += closed;
      region.open += 4 - inside - closed;
      region.graded += CountAround(image, at, kSides, [&](Rgba other) {
        return is_unit(other) && IsNear(other, color, kNextShade);
      });
      for (int around = 0; around < 9; ++around) {
        const glm::ivec2 next = at + glm::ivec2(around % 3, around / 3) - 1;
        if (is_in(PixelAt(image, next)) &&
            !std::exchange(seen(next.x, next.y), 1)) {
          region.pixels.push_back(next);
        }
      }
    }
  });
  return regions;
}

// A drawn outline has no inside. The unit's own dark side also stays put, but
// is scattered over it, and borders on the next lighter shade.
std::optional<OpaqueShadow> AsOpaqueShadow(std::span<const Frame> frames,
                                           Rgba color, double covered) {
  constexpr double kLeastInner = 0.2;
  constexpr double kLeastOpen = 0.35;
  constexpr double kMostGraded = 0.6;
  constexpr double kMostEnclosed = 0.3;
  constexpr double kExclusive = 0.05;
  Region sum;
  double area = 0;
  double enclosed = 0;
  for (const Frame& frame : frames) {
    for (const Region& region : FindRegions(frame.color, color)) {
      (region.open > 0 ? area : enclosed) +=
          static_cast<double>(region.pixels.size());
      if (region.open == 0) continue;
      sum.inner += region.inner;
      sum.open += region.open;
      sum.closed += region.closed;
      sum.graded += region.graded;
    }
  }
  if (area < kLeastShare * covered || sum.inner < kLeastInner * area ||
      enclosed > kMostEnclosed * area ||
      sum.open < kLeastOpen * (sum.open + sum.closed) ||
      sum.graded > kMostGraded * sum.closed ||
      !LiesOnGround(frames,
                    [&](Rgba pixel) { return HasColor(pixel, color); })) {
    return std::nullopt;
  }
  return OpaqueShadow{color, enclosed <= kExclusive * area};
}

std::optional<OpaqueShadow> FindOpaque(std::span<const Frame> frames,
                                       double covered) {
  constexpr size_t kCandidates = 3;
  const std::vector<Rgba> rim =
      CollectDark(frames, [](auto& image, glm::ivec2 at, Rgba pixel) {
        return pixel.a > kDensestAlpha &&
               CountAround(image, at, kSides, [](Rgba other) {
                 return other.a <= kDensestAlpha;
               }) > 0;
      });
  for (const Rgba color : Commonest(rim, kCandidates)) {
    if (auto shadow = AsOpaqueShadow(frames, color, covered)) return shadow;
  }
  return std::nullopt;
}

bool RemoveOpaque(const OpaqueShadow& shadow, Image<Rgba>& image) {
  // The ground shows between legs, but a palette may give any speck its colour.
  constexpr size_t kLargestSpeck = 2;
  bool removed = false;
  for (const Region& region : FindRegions(image, shadow.color)) {
    const bool is_shadow =
        shadow.exclusive
            ? region.open > 0 || region.pixels.size() > kLargestSpeck
            : region.open > 0 && (region.inner > 0 || region.closed == 0);
    if (!is_shadow) continue;
    for (const glm::ivec2 at : region.pixels) image(at.x, at.y) = {};
    removed = true;
  }
  return removed;
}

}  // namespace

bool ShadowRemover::Remove(std::span<Frame> frames) {
  double covered = 0;
  for (const Frame& frame : frames) {
    covered += static_cast<double>(
        std::ranges::count_if(frame.color.pixels(), std::not_fn(IsClear)));
  }
  if (IsGhost(frames)) return false;
  if (const std::optional<Rgba> shadow = FindTranslucent(frames, covered)) {
    for (Frame& frame : frames) RemoveTranslucent(*shadow, frame.color);
    return true;
  }
  if (const std::optional<Rgba> color = FindDithered(frames, covered)) {
    for (Frame& frame : frames) RemoveDithered(*color, frame.color);
    return true;
  }
  if (!opaque_) opaque_ = FindOpaque(frames, covered);
  if (!opaque_) return false;
  bool removed = false;
  for (Frame& frame : frames) removed |= RemoveOpaque(*opaque_, frame.color);
  return removed;
}

}  // namespace eyebake
