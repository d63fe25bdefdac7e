#include "worker/reconstruct/shape/outline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/geometry.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// A line this wide, in pixels, is kept, and is given this coverage.
constexpr float kThinnestLine = 0.4f;
constexpr float kLineCoverage = 0.65f;

// Lowers each squared distance within `reach` to that from the segment ab.
void DrawSegment(glm::vec2 a, glm::vec2 b, float reach, Image<float>& squared) {
  constexpr int kAtOnce = 4;
  const glm::ivec2 low = glm::max(glm::min(a, b) - reach + 1.0f, 0.0f);
  const glm::ivec2 high =
      glm::min(glm::max(a, b) + reach,
               glm::vec2(squared.width() - 1, squared.height() - 1));
  const glm::vec2 along = b - a;
  const glm::vec2 per_length = along / (glm::dot(along, along) + 1e-12f);
  for (int y = low.y; y <= high.y; ++y) {
    // Four pixels at a time, which the compiler makes one vector.
    for (int left = low.x; left <= high.x; left += kAtOnce) {
      const int first = std::min(left, squared.width() - kAtOnce);
      const glm::vec2 start = glm::vec2(first, y) - a;
      float* const pixels = &squared(first, y);
#pragma GCC unroll 1
      for (int i = 0; i < kAtOnce; ++i) {
        const glm::vec2 from_a(start.x + i, start.y);
        const float share =
            glm::clamp(glm::dot(from_a, per_length), 0.0f, 1.0f);
        const glm::vec2 gap = from_a - along * share;
        pixels[i] = glm::min(pixels[i], glm::dot(gap, gap));
      }
    }
  }
}

// Marching squares, on the square whose top left is the centre of `pixel`.
void DrawContour(const Image<float>& coverage, glm::ivec2 pixel, float reach,
                 Image<float>& squared) {
  const std::array<glm::ivec2, 4> corners = {pixel, pixel + glm::ivec2(1, 0),
                                             pixel + glm::ivec2(1, 1),
                                             pixel + glm::ivec2(0, 1)};
  std::array<glm::vec2, 4> crossings;
  int count = 0;
  for (int i = 0; i < 4; ++i) {
    const glm::ivec2 from = corners[i];
    const glm::ivec2 to = corners[(i + 1) % 4];
    const float a = coverage(from.x, from.y) - 0.5f;
    const float b = coverage(to.x, to.y) - 0.5f;
    if ((a >= 0) == (b >= 0)) continue;
    crossings[count++] = glm::mix(glm::vec2(from), glm::vec2(to), a / (a - b));
  }
  // Pixels that touch at a corner are joined, as in a slanting line.
  if (count == 4 && coverage(pixel.x, pixel.y) < 0.5f) {
    std::rotate(crossings.begin(), crossings.begin() + 1, crossings.end());
  }
  for (int i = 0; i < count; i += 2) {
    DrawSegment(crossings[i], crossings[i + 1], reach, squared);
  }
}

constexpr int kSides = 4;
constexpr float kCroppedShare = 0.8f;
// A part may go on for this share of the frame's longer side, and stray this
// many pixels sideways for each pixel outward.
constexpr float kLongestPart = 0.4f;
constexpr int kSpread = 2;

struct Side {
  glm::ivec2 first;
  glm::ivec2 along;
  glm::ivec2 outward;
  int length;
};

std::array<Side, kSides> SidesOf(int width, int height) {
  return {{{{0, 0}, {0, 1}, {-1, 0}, height},
           {{0, 0}, {1, 0}, {0, -1}, width},
           {{width - 1, 0}, {0, 1}, {1, 0}, height},
           {{0, height - 1}, {1, 0}, {0, 1}, width}}};
}

int LargestAlpha(const Image<Rgba>& color, const Side& side) {
  int largest = 0;
  for (int i = 0; i < side.length && !color.empty(); ++i) {
    const glm::ivec2 at = side.first + side.along * i;
    largest = std::max<int>(largest, color(at.x, at.y).a);
  }
  return largest;
}

void SpreadOutward(const Side& side, int length, int margin, Canvas& canvas) {
  Image<float>& coverage = canvas.coverage;
  const glm::ivec2 low(margin);
  const glm::ivec2 high =
      glm::ivec2(coverage.width(), coverage.height()) - margin - 1;
  for (int step = 0; step < length; ++step) {
    const glm::ivec2 first = canvas.origin + side.first + side.outward * step;
    for (int i = -step * kSpread; i < side.length + step * kSpread; ++i) {
      const glm::ivec2 at = first + side.along * i;
      if (!coverage.Contains(at.x, at.y) || coverage(at.x, at.y) < 0.5f) {
        continue;
      }
      for (int stray = -kSpread; stray <= kSpread; ++stray) {
        const glm::ivec2 next =
            glm::clamp(at + side.outward + side.along * stray, low, high);
        coverage(next.x, next.y) = 1;
      }
    }
  }
}

}  // namespace

bool HasSoftEdges(const Image<Rgba>& color) {
  return std::ranges::any_of(
      color.pixels(), [](Rgba pixel) { return pixel.a > 32 && pixel.a < 224; });
}

Image<float> Coverage(const Image<Rgba>& color) {
  const auto alpha = [&](int x, int y) {
    return color.Contains(x, y) ? color(x, y).a / 255.0f : 0;
  };
  Image<float> coverage =
      MapPixels(color, [](Rgba pixel) { return pixel.a * (1 / 255.0f); });
  ForEachPixel(color, [&](int x, int y) {
    const float here = coverage(x, y);
    if (here == 0 || here >= kLineCoverage) return;
    const auto is_ridge = [&](float before, float after) {
      return here >= std::max(before, after) &&
             std::min(before, after) < here / 2 &&
             before + here + after >= kThinnestLine;
    };
    if (is_ridge(alpha(x - 1, y), alpha(x + 1, y)) ||
        is_ridge(alpha(x, y - 1), alpha(x, y + 1))) {
      coverage(x, y) = kLineCoverage;
    }
  });
  return coverage;
}

Image<float> OutlineDistance(const Image<float>& coverage, float reach) {
  Image<float> distance(coverage.width(), coverage.height(), reach * reach);
  const auto inside = [&](int x, int y) { return coverage(x, y) >= 0.5f; };
  for (int y = 0; y + 1 < coverage.height(); ++y) {
    int left = 0;
    for (int x = 0; x + 1 < coverage.width(); ++x) {
      const int right = inside(x + 1, y) + inside(x + 1, y + 1);
      if ((left + right) % 4 != 0) {
        DrawContour(coverage, {x, y}, reach, distance);
      }
      left = right;
    }
  }
  CombineInto(distance.pixels(), distance.pixels(), coverage.pixels(),
              [](float squared, float covered) {
                return std::copysign(std::sqrt(squared), 0.499999f - covered);
              });
  return distance;
}

std::vector<CutSides> FindCutSides(std::span<const View> views) {
  std::vector<CutSides> cut(views.size());
  for (int side = 0; side < kSides; ++side) {
    int touching = 0;
    for (size_t i = 0; i < views.size(); ++i) {
      const Image<Rgba>& color = views[i].frame.color;
      const int alpha =
          LargestAlpha(color, SidesOf(color.width(), color.height())[side]);
      touching += alpha > 0;
      cut[i][side] = alpha >= 128;
    }
    if (touching <= kCroppedShare * views.size()) continue;
    for (CutSides& sides : cut) sides.reset(side);
  }
  return cut;
}

Canvas Extend(const Image<float>& coverage, CutSides cut, int margin) {
  const int length = static_cast<int>(
      kLongestPart * std::max(coverage.width(), coverage.height()));
  const int border = margin + (cut.any() ? length : 0);
  Canvas canvas{Image<float>(coverage.width() + 2 * border,
                             coverage.height() + 2 * border),
                glm::ivec2(border)};
  canvas.coverage.Paste(coverage, border, border);
  const auto sides = SidesOf(coverage.width(), coverage.height());
  for (int side = 0; side < kSides; ++side) {
    if (cut[side]) SpreadOutward(sides[side], length, margin, canvas);
  }
  return canvas;
}

}  // namespace eyebake
