#include "worker/reconstruct/shape/cut_off.h"

#include <algorithm>
#include <array>

namespace eyebake {
namespace {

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
