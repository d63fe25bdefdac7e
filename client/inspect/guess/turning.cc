// Two orthographic views of one solid agree on its extent along the axis that
// is square to both lines of sight. Each way of turning is scored by that.

#include "client/inspect/guess/turning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "client/import/art/pixels.h"
#include "client/roster/values.h"
#include "common/sprite.h"

namespace eyebake {
namespace {

// Without a shadow, which would pull the outline off its centre.
Rect SolidBounds(const Image<Rgba>& image) {
  return CoveredBounds(MapPixels(image, [](Rgba pixel) {
    return pixel.a >= kSolidAlpha ? pixel : Rgba{};
  }));
}

double Difference(const Image<Rgba>& a, const Image<Rgba>& b, bool mirrored) {
  const Rect in_a = SolidBounds(a);
  const Rect in_b = SolidBounds(b);
  const glm::ivec2 size(std::max(in_a.width, in_b.width),
                        std::max(in_a.height, in_b.height));
  const Image<Rgba> left =
      a.Crop({in_a.x - (size.x - in_a.width) / 2, in_a.y, size.x, size.y});
  const Image<Rgba> right =
      b.Crop({in_b.x - (size.x - in_b.width) / 2, in_b.y, size.x, size.y});
  double sum = 0;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const Rgba p = left(x, y);
      const Rgba q = right(mirrored ? size.x - 1 - x : x, y);
      sum += (p.a >= kSolidAlpha) != (q.a >= kSolidAlpha);
    }
  }
  return sum;
}

using Frames = std::span<const Image<Rgba>* const>;

// A less usual reading must leave at most this share of the usual one's faults.
constexpr double kClearly = 0.7;
// A prime, so that the views are not all taken from one column of a grid.
constexpr int kMaxViews = 17;

struct View {
  int index;
  std::vector<glm::vec2> outline;
};

// The ends of each row.
std::vector<glm::vec2> Outline(const Image<Rgba>& image) {
  std::vector<glm::vec2> points;
  const auto is_solid = [](Rgba pixel) { return pixel.a >= kSolidAlpha; };
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> row = image.row(y);
    const auto first = std::find_if(row.begin(), row.end(), is_solid);
    if (first == row.end()) continue;
    const auto last = std::find_if(row.rbegin(), row.rend(), is_solid);
    points.emplace_back(first - row.begin(), y);
    points.emplace_back(row.rend() - last - 1, y);
  }
  return points;
}

// Without empty frames and copies of the one before.
std::vector<View> SomeViews(Frames frames) {
  const int count = static_cast<int>(frames.size());
  const int taken = std::min(count, kMaxViews);
  std::vector<View> views;
  for (int n = 0; n < taken; ++n) {
    const int i = n * count / taken;
    if (i > 0 && *frames[i] == *frames[i - 1]) continue;
    View view{i, Outline(*frames[i])};
    if (!view.outline.empty()) views.push_back(std::move(view));
  }
  return views;
}

float Extent(const View& view, const Camera& camera, glm::vec3 axis) {
  const glm::vec2 along = camera.FrameDirection(axis);
  float low = std::numeric_limits<float>::max();
  float high = -low;
  for (const glm::vec2 point : view.outline) {
    low = std::min(low, glm::dot(point, along));
    high = std::max(high, glm::dot(point, along));
  }
  return high - low;
}

// In pixels.
double Disagreement(const std::vector<View>& views, Degrees step,
                    Degrees tilt) {
  double sum = 0;
  int pairs = 0;
  for (size_t i = 0; i < views.size(); ++i) {
    const Camera a(step * views[i].index, tilt);
    for (size_t j = 0; j < i; ++j, ++pairs) {
      const Camera b(step * views[j].index, tilt);
      const glm::vec3 axis = glm::normalize(glm::cross(a.Ray(), b.Ray()));
      sum += std::abs(Extent(views[i], a, axis) - Extent(views[j], b, axis));
    }
  }
  return sum / pairs;
}

// The best of all tilts, against what the same steps give the other way round.
Turning FitCircle(const std::vector<View>& views, Degrees step) {
  // What whole pixels leave over in any case.
  constexpr double kNoise = 0.15;
  double best[2] = {HUGE_VAL, HUGE_VAL};
  for (int tilt = 20; tilt <= 65; tilt += 3) {
    best[0] = std::min(best[0], Disagreement(views, step, Degrees(tilt)));
    best[1] = std::min(best[1], Disagreement(views, -step, Degrees(tilt)));
  }
  return {.misfit = (std::min(best[0], best[1]) + kNoise) /
                    (std::max(best[0], best[1]) + kNoise),
          .clockwise = best[0] <= best[1]};
}

// Frames whose indices add up to `sum` are either side of the north-south axis,
// and so mirror each other. This is how much they fail to, on average.
double Asymmetry(Frames frames, int sum) {
  const int count = static_cast<int>(frames.size());
  double total = 0;
  int pairs = 0;
  for (int i = 0; i < count;
       i += (count + kMaxViews - 1) / kMaxViews, ++pairs) {
    total += MirrorDifference(*frames[i], *frames[(sum - i + count) % count]);
  }
  return total / pairs;
}

struct Axis {
  // From the first frame. It may lie half way between two.
  Degrees past_first;
  double asymmetry = 0;
};

Axis FindAxis(Frames frames) {
  const int count = static_cast<int>(frames.size());
  // Most art starts on the axis.
  Axis best{Degrees(0), kClearly * Asymmetry(frames, 0)};
  for (int eighth = 1; eighth < 4; ++eighth) {
    if (count * eighth % 4 != 0) continue;
    const double asymmetry = Asymmetry(frames, count * eighth / 4);
    if (asymmetry < best.asymmetry) best = {Degrees(45 * eighth), asymmetry};
  }
  return best;
}

// Four directions are often stored by name and not as they turn: down, left,
// right, up; or up, down, left, right. Empty unless that is the better reading.
std::vector<std::string> NamedOrder(Frames frames, double least_asymmetry) {
  if (frames.size() != 4) return {};
  const auto asymmetry = [&](int north, int south, int west, int east) {
    return (MirrorDifference(*frames[north], *frames[north]) +
            MirrorDifference(*frames[south], *frames[south]) +
            2 * MirrorDifference(*frames[west], *frames[east])) /
           4;
  };
  const double down_first = asymmetry(3, 0, 1, 2);
  const double up_first = asymmetry(0, 1, 2, 3);
  if (std::min(down_first, up_first) >= least_asymmetry) return {};
  if (down_first <= up_first) return {"S", "W", "E", "N"};
  return {"N", "S", "W", "E"};
}

}  // namespace

double OutlineDifference(const Image<Rgba>& a, const Image<Rgba>& b) {
  return Difference(a, b, /*mirrored=*/false);
}

double MirrorDifference(const Image<Rgba>& a, const Image<Rgba>& b) {
  return Difference(a, b, /*mirrored=*/true);
}

int SolidArea(const Image<Rgba>& image) {
  return static_cast<int>(std::ranges::count_if(
      image.pixels(), [](Rgba pixel) { return pixel.a >= kSolidAlpha; }));
}

double ChangedShare(const Image<Rgba>& a, const Image<Rgba>& b) {
  // What a palette or a renderer's noise may change.
  constexpr int kNoise = 8;
  if (a.width() != b.width() || a.height() != b.height()) return 1;
  int covered = 0;
  int changed = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba p = a.pixels()[i];
    const Rgba q = b.pixels()[i];
    if (std::max(p.a, q.a) < kSolidAlpha) continue;
    ++covered;
    changed += std::min(p.a, q.a) < kSolidAlpha || !IsNear(p, q, kNoise);
  }
  return static_cast<double>(changed) / std::max(covered, 1);
}

std::vector<Degrees> Turning::Headings(int count) const {
  const double step = mirror && count > 1 ? 180.0 / (count - 1) : 360.0 / count;
  std::vector<Degrees> all;
  all.reserve(count);
  for (int i = 0; i < count; ++i) {
    all.push_back(
        i < std::ssize(headings)
            ? *CompassHeading(headings[i])
            : Wrapped(first + Degrees((clockwise ? step : -step) * i)));
  }
  return all;
}

Turning GuessTurning(Frames frames) {
  // A half circle with both its ends is nearly always an odd number of frames.
  constexpr double kUnusual = 1.6;
  const int count = static_cast<int>(frames.size());
  const bool odd = count % 2 == 1;
  const std::vector<View> views = SomeViews(frames);
  if (views.size() < 3) return {.mirror = odd && count > 1};
  Turning full = FitCircle(views, Degrees(360.0 / count));
  Turning half = FitCircle(views, Degrees(180.0 / (count - 1)));
  half.mirror = true;
  const Turning& usual = odd ? half : full;
  const Turning& unusual = odd ? full : half;
  Turning turning =
      unusual.convincing() && unusual.misfit * kUnusual < usual.misfit ? unusual
                                                                       : usual;
  if (!turning.mirror) {
    const auto [past_first, asymmetry] = FindAxis(frames);
    turning.first = Wrapped(turning.clockwise ? -past_first : past_first);
    // Of the two ends of the axis, the one that starts the art near north.
    if (Apart(Degrees(0), turning.first) > 90) {
      turning.first = Wrapped(turning.first + Degrees(180));
    }
    turning.headings = NamedOrder(frames, asymmetry);
  } else if (!turning.clockwise) {
    // Stored halves face east, so this one runs from the south.
    turning.first = Degrees(180);
  }
  return turning;
}

}  // namespace eyebake
