#include "worker/views/outline.h"

#include <algorithm>
#include <tuple>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using Corner = Outline::Corner;

// Tips and corners never cover half a pixel, and how far short of them the
// half-covered line ends changes from view to view. So fainter pixels count.
constexpr int kFaintest = 32;

// An atlas that is trimmed to the art touches three or four edges uncut.
bool MayBeCut(const Image<Rgba>& color) {
  const Rect covered = CoveredBounds(color);
  return (covered.x == 0) + (covered.y == 0) +
             (covered.x + covered.width == color.width()) +
             (covered.y + covered.height == color.height()) <=
         2;
}

// Where the edge lies in a pixel, from its centre: along the fall of alpha, by
// as much as the pixel is covered (after Gustavson and Strand, 2011).
glm::vec2 EdgeOffset(const Image<Rgba>& color, int x, int y) {
  glm::vec2 fall(0);
  ForEachAround(color, x, y, 1, [&](int u, int v) {
    const int weight = u == x || v == y ? 3 : 2;
    fall +=
        glm::vec2(x - u, y - v) * static_cast<float>(weight * color(u, v).a);
  });
  return fall / std::max(glm::length(fall), 1.0F) *
         (color(x, y).a / 255.0F - 0.5F);
}

// The edge at both ends of each row and column.
std::vector<Corner> EdgePoints(const Frame& frame) {
  const Image<Rgba>& color = frame.color;
  const bool may_be_cut = MayBeCut(color);
  std::vector<Corner> points;
  const auto approach = [&](glm::ivec2 at, glm::ivec2 inward, int length) {
    for (int i = 0; i < length; ++i, at += inward) {
      if (color(at.x, at.y).a < kFaintest) continue;
      const bool on_border = at.x == 0 || at.y == 0 ||
                             at.x + 1 == color.width() ||
                             at.y + 1 == color.height();
      points.push_back(
          {FromPivot(at.x, at.y, frame.pivot) + EdgeOffset(color, at.x, at.y),
           may_be_cut && on_border});
      return;
    }
  };
  for (int y = 0; y < color.height(); ++y) {
    approach({0, y}, {1, 0}, color.width());
    approach({color.width() - 1, y}, {-1, 0}, color.width());
  }
  for (int x = 0; x < color.width(); ++x) {
    approach({x, 0}, {0, 1}, color.height());
    approach({x, color.height() - 1}, {0, -1}, color.height());
  }
  return points;
}

// Andrew's monotone chain.
std::vector<Corner> ConvexHull(std::vector<Corner> points) {
  std::ranges::sort(points, {}, [](const Corner& corner) {
    return std::tuple(corner.at.x, corner.at.y, corner.cut);
  });
  std::vector<Corner> hull;
  for (int half = 0; half < 2; ++half) {
    const size_t start = hull.size();
    for (const Corner& point : points) {
      while (hull.size() >= start + 2) {
        const glm::vec2 last = hull.back().at - hull[hull.size() - 2].at;
        const glm::vec2 next = point.at - hull.back().at;
        if (last.x * next.y > last.y * next.x) break;
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

}  // namespace

const Corner& Outline::Farthest(glm::vec2 direction) const {
  const Corner* farthest = &corners.front();
  float most = glm::dot(farthest->at, direction);
  for (const Corner& corner : corners) {
    const float reach = glm::dot(corner.at, direction);
    if (reach > most) {
      most = reach;
      farthest = &corner;
    }
  }
  return *farthest;
}

Outline TraceOutline(const Frame& frame) {
  return {frame.heading, ConvexHull(EdgePoints(frame))};
}

std::vector<Tangency> FindTangencies(std::span<const Outline> outlines,
                                     Degrees tilt) {
  const double sin_tilt = Sin(tilt);
  std::vector<glm::dvec2> halves;
  for (const Outline& outline : outlines) {
    halves.emplace_back(Cos(outline.heading * 0.5), Sin(outline.heading * 0.5));
  }
  std::vector<Tangency> found;
  found.reserve(outlines.size() * outlines.size());
  for (int i = 0; i < std::ssize(outlines); ++i) {
    for (int j = i + 1; j < std::ssize(outlines); ++j) {
      // With d the turn from i to j, the shared direction is drawn as
      // (sin(d/2) sin t, cos(d/2)) in view i and as its mirror image in view j.
      const glm::dvec2 drawn(
          (halves[j].y * halves[i].x - halves[j].x * halves[i].y) * sin_tilt,
          glm::dot(halves[i], halves[j]));
      if (glm::length(drawn) < 1e-6) continue;
      for (const double end : {1.0, -1.0}) {
        const glm::vec2 along_first = glm::normalize(drawn) * end;
        const glm::vec2 along_second(-along_first.x, along_first.y);
        const Corner& first = outlines[i].Farthest(along_first);
        const Corner& second = outlines[j].Farthest(along_second);
        if (first.cut || second.cut) continue;
        found.push_back({i, j, first.at, second.at,
                         glm::dot(first.at, along_first) -
                             glm::dot(second.at, along_second),
                         2 * along_first.x});
      }
    }
  }
  return found;
}

float Residual(std::span<const Tangency> tangencies, float axis_offset) {
  if (tangencies.empty()) return 0;
  double loss = 0;
  for (const Tangency& tangency : tangencies) {
    const double gap = std::abs(tangency.Gap(axis_offset));
    loss += gap < kOutlineNoise ? gap * gap
                                : kOutlineNoise * (2 * gap - kOutlineNoise);
  }
  loss /= static_cast<double>(tangencies.size());
  // The one gap that would have that loss.
  return static_cast<float>(loss < kOutlineNoise * kOutlineNoise
                                ? std::sqrt(loss)
                                : (loss / kOutlineNoise + kOutlineNoise) / 2);
}

float Tolerance(std::span<const Outline> outlines) {
  constexpr float kRounding = 0.7F;
  constexpr float kShareOfWidth = 0.0025F;
  float width = 0;
  for (const Outline& outline : outlines) {
    width = std::max(
        width, outline.Farthest({1, 0}).at.x - outline.Farthest({-1, 0}).at.x);
  }
  return kRounding + kShareOfWidth * width;
}

std::optional<float> Triangulate(const Tangency& touch,
                                 std::span<const Outline> outlines,
                                 Degrees tilt, float axis_offset) {
  const Degrees turn =
      outlines[touch.second].heading - outlines[touch.first].heading;
  if (std::abs(Sin(turn)) < 0.5) return std::nullopt;
  const double forward = (touch.in_second.x - axis_offset -
                          (touch.in_first.x - axis_offset) * Cos(turn)) /
                         Sin(turn);
  return (forward + touch.in_first.y * Sin(tilt)) / Cos(tilt);
}

int OddestOutline(std::span<const Outline> outlines, Degrees tilt,
                  float axis_offset) {
  std::vector<float> blame(outlines.size());
  for (const Tangency& tangency : FindTangencies(outlines, tilt)) {
    const float gap = std::abs(tangency.Gap(axis_offset));
    blame[tangency.first] += gap;
    blame[tangency.second] += gap;
  }
  return static_cast<int>(std::ranges::max_element(blame) - blame.begin());
}

int MostStrayViews(size_t views) {
  // Two that are swapped are both out of order.
  if (views >= 8) return 2;
  return views >= 5 ? 1 : 0;
}

}  // namespace eyebake
