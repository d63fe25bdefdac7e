#include "worker/film/ground_runs.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

// How far, in pixels, the ground may be drawn from its place.
constexpr float kTolerance = 0.8f;
// A crest is this much nearer than what is above it.
constexpr float kCrestDepth = 1.12f;

class RunFinder {
 public:
  RunFinder(const Lens& lens, const Image<float>& nearness, int y,
            std::vector<GroundRun>& runs)
      : lens_(lens),
        y_(static_cast<float>(y) + 0.5f),
        row_(&nearness(0, y)),
        above_(&nearness(0, y > 0 ? y - 1 : y + 1)),
        below_(&nearness(0, y + 1 < nearness.height() ? y + 1 : y - 1)),
        runs_(runs) {}

  void FindAll() {
    const int width = lens_.width();
    int sky_pixels = 0;
    for (int x = 0; x < width; ++x) sky_pixels += row_[x] == 0;
    if (sky_pixels == width) return;
    if (sky_pixels == 0) return Split({0, width});
    const float* end = row_ + width;
    const auto is_sky = [](float nearness) { return nearness == 0; };
    for (const float* at = row_;
         (at = std::find_if_not(at, end, is_sky)) != end;) {
      const float* sky = std::find_if(at, end, is_sky);
      Split({static_cast<int>(at - row_), static_cast<int>(sky - row_)});
      at = sky;
    }
  }

 private:
  void Split(PixelRange columns) {
    const int middle = (columns.begin + columns.end) / 2;
    if (columns.size() > 2 && !IsStraight(columns)) {
      Split({columns.begin, middle});
      Split({middle, columns.end});
      return;
    }
    const float depth = 1 / row_[middle];
    const float across = depth / lens_.focal();
    const glm::vec2 first = Offset(columns.begin);
    const glm::vec2 step = columns.size() == 1
                               ? across * glm::vec2(lens_.right())
                               : (Offset(columns.end - 1) - first) /
                                     static_cast<float>(columns.size() - 1);
    runs_.push_back(
        {columns,
         {.depth = 1 / row_[columns.begin],
          .start = glm::dvec2(lens_.eye()) + glm::dvec2(first),
          .step = step,
          .footprint = Footprint(across, PerRow(middle) * depth * depth)},
         1 / row_[columns.end - 1]});
  }

  // How the nearness changes from row to row. It is the lesser of two, since
  // either neighbour may be across a crest.
  float PerRow(int x) const {
    return std::min(std::abs(row_[x] - above_[x]),
                    std::abs(row_[x] - below_[x]));
  }

  bool IsStraight(PixelRange columns) const {
    const float first = row_[columns.begin];
    const float last = row_[columns.end - 1];
    const auto steps = static_cast<float>(columns.size() - 1);
    // Perspective bunches the pixels of a line that recedes.
    if (steps * std::abs(last - first) >
        4 * kTolerance * std::min(first, last)) {
      return false;
    }
    const float per_row =
        std::min({PerRow(columns.begin), PerRow(columns.end - 1),
                  PerRow((columns.begin + columns.end) / 2)});
    const float limit = kTolerance * std::max(per_row, first / lens_.focal());
    const float slope = (last - first) / steps;
    const float* row = row_ + columns.begin;
    int strays = 0;
    for (int x = 0; x < columns.size(); ++x) {
      strays +=
          std::abs(first + slope * static_cast<float>(x) - row[x]) > limit;
    }
    return strays == 0;
  }

  // From the eye to what a pixel sees.
  glm::vec2 Offset(int x) const {
    return lens_.Ray(static_cast<float>(x) + 0.5f, y_) / row_[x];
  }

  const Lens& lens_;
  float y_;
  const float* row_;
  const float* above_;
  const float* below_;
  std::vector<GroundRun>& runs_;
};

}  // namespace

void FindRuns(const Lens& lens, const Image<float>& nearness, int y,
              std::vector<GroundRun>& runs) {
  runs.clear();
  RunFinder(lens, nearness, y, runs).FindAll();
}

bool HasCrest(const Image<float>& nearness, int y) {
  if (y < 1 || y >= nearness.height()) return false;
  const float* upper = &nearness(0, y - 1);
  const float* row = &nearness(0, y);
  int count = 0;
  for (int x = 0, width = nearness.width(); x < width; ++x) {
    count += row[x] > kCrestDepth * upper[x];
  }
  return count > 0;
}

void SmoothCrests(const Image<float>& nearness, int y,
                  std::span<const Color> above, std::span<Color> pixels) {
  const float* upper = &nearness(0, y - 1);
  const float* row = &nearness(0, y);
  const int width = nearness.width();
  const auto is_crest = [&](int x) { return row[x] > kCrestDepth * upper[x]; };
  for (int begin = 0; begin < width; ++begin) {
    if (!is_crest(begin)) continue;
    int end = begin + 1;
    while (end < width && is_crest(end)) ++end;
    // Past each end the crest either climbs, and so fills the pixel, or drops.
    const auto climbs = [&](int inside, int outside) {
      return outside < 0 || outside >= width ||
             upper[outside] * kCrestDepth > row[inside];
    };
    const float left = climbs(begin, begin - 1) ? 1 : 0;
    const float right = climbs(end - 1, end) ? 1 : 0;
    for (int x = begin; x < end; ++x) {
      const float t = (static_cast<float>(x - begin) + 0.5f) /
                      static_cast<float>(end - begin);
      // A summit bulges into the pixel, and a dip out of it.
      const float cover = left == right ? glm::mix(left, 0.5f, 4 * t * (1 - t))
                                        : glm::mix(left, right, t);
      pixels[x] = Mix(above[x], pixels[x], cover);
    }
    begin = end;
  }
}

}  // namespace eyebake
