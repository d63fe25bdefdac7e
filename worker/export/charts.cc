// Charts are seen along the axes of unit space, so that their texels line up
// with the panels and stripes of a machine.

#include "worker/export/charts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/image.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// The cosine between a triangle and its chart's axis, at least: texels stretch
// by its inverse.
constexpr float kMinFacing = 0.45F;
// A triangle that spans fewer texels of depth cannot stretch them visibly.
constexpr float kShallow = 1.5F;
// Points that share a texel and lie more texels apart are on different sheets.
constexpr float kSheetGap = 3;
constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

// For the edge that leaves each corner, the triangle across it, or kNone.
std::vector<uint32_t> FindNeighbours(const Triangles& surface) {
  const auto edge = [&](size_t corner) {
    return std::pair(
        surface.indices[corner],
        surface.indices[corner % 3 == 2 ? corner - 2 : corner + 1]);
  };
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> owners(
      surface.indices.size());
  std::vector<uint32_t> neighbours(surface.indices.size(), kNone);
  for (size_t i = 0; i < neighbours.size(); ++i) owners.emplace(edge(i), i / 3);
  for (size_t i = 0; i < neighbours.size(); ++i) {
    const auto across = owners.find(std::pair(edge(i).second, edge(i).first));
    if (across != owners.end()) neighbours[i] = across->second;
  }
  return neighbours;
}

glm::vec3 NearestAxis(glm::vec3 direction) {
  const glm::vec3 size = glm::abs(direction);
  const int axis = size.z >= std::max(size.x, size.y) ? 2
                   : size.y >= size.x                 ? 1
                                                      : 0;
  glm::vec3 nearest(0);
  nearest[axis] = direction[axis] < 0 ? -1 : 1;
  return nearest;
}

float Cross(glm::vec2 a, glm::vec2 b) { return a.x * b.y - a.y * b.x; }

// A texel, and the square of how far its point falls from its centre.
struct Claim {
  Chart::Texel texel;
  float miss;
};

// A triangle as a chart sees it.
class FlatTriangle {
 public:
  FlatTriangle(const Triangles& surface, uint32_t triangle, const Chart& chart)
      : triangle_(triangle), points_(surface.Corners(triangle)) {
    for (int i = 0; i < 3; ++i) flat_[i] = chart.Project(points_[i]);
  }

  // Appends each texel whose centre is less than one away along both axes.
  void AppendClaims(std::vector<Claim>& claims) const {
    const auto [top, bottom] =
        std::minmax({flat_[0].y, flat_[1].y, flat_[2].y});
    for (int y = FirstTexel(top); y <= FirstTexel(bottom) + 1; ++y) {
      const auto [left, right] = SpanNear(static_cast<float>(y) + 0.5F);
      for (int x = FirstTexel(left); x <= FirstTexel(right) + 1; ++x) {
        claims.push_back(ClaimOn({x, y}));
      }
    }
  }

 private:
  // The lower of the two texels that are blended at a coordinate.
  static int FirstTexel(float at) { return FloorToInt(at - 0.5F); }

  // The range of x over the part that is within one texel of `y`.
  std::pair<float, float> SpanNear(float y) const {
    constexpr float kReach = 1.001F;
    float left = std::numeric_limits<float>::max();
    float right = -left;
    for (int i = 0; i < 3; ++i) {
      glm::vec2 a = flat_[i];
      glm::vec2 b = flat_[(i + 1) % 3];
      if (a.y > b.y) std::swap(a, b);
      if (b.y < y - kReach || a.y > y + kReach) continue;
      const auto x_at = [&](float row) {
        return glm::mix(a.x, b.x, (row - a.y) / (b.y - a.y));
      };
      const float from = a.y < y - kReach ? x_at(y - kReach) : a.x;
      const float to = b.y > y + kReach ? x_at(y + kReach) : b.x;
      left = std::min({left, from, to});
      right = std::max({right, from, to});
    }
    return {left, right};
  }

  Claim ClaimOn(glm::ivec2 place) const {
    const glm::vec2 centre = glm::vec2(place) + 0.5F;
    const std::array to = {flat_[0] - centre, flat_[1] - centre,
                           flat_[2] - centre};
    glm::vec3 weights(Cross(to[1], to[2]), Cross(to[2], to[0]),
                      Cross(to[0], to[1]));
    if (std::min({weights.x, weights.y, weights.z}) > 0 ||
        std::max({weights.x, weights.y, weights.z}) < 0) {
      weights /= weights.x + weights.y + weights.z;
      const glm::vec3 point = points_[0] * weights.x + points_[1] * weights.y +
                              points_[2] * weights.z;
      return {{place, point, triangle_}, 0};
    }
    Claim nearest{.miss = std::numeric_limits<float>::max()};
    for (int i = 0, j = 2; i < 3; j = i++) {
      const glm::vec2 edge = to[j] - to[i];
      const float share = std::clamp(
          -glm::dot(to[i], edge) / (glm::dot(edge, edge) + 1e-12F), 0.0F, 1.0F);
      const glm::vec2 gap = to[i] + edge * share;
      if (glm::dot(gap, gap) >= nearest.miss) continue;
      nearest = {{place, glm::mix(points_[i], points_[j], share), triangle_},
                 glm::dot(gap, gap)};
    }
    return nearest;
  }

  uint32_t triangle_;
  std::array<glm::vec3, 3> points_;
  std::array<glm::vec2, 3> flat_;
};

// Which texel of the chart that is growing lies at each place. All charts share
// it, and so it wraps round: the places of one chart never meet.
class TexelGrid {
 public:
  struct Holder {
    uint32_t index = kNone;
    float miss = 0;
  };

  TexelGrid(const Triangles& surface, float density) {
    glm::vec3 low = surface.points[0];
    glm::vec3 high = low;
    for (const glm::vec3 point : surface.points) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    const glm::uvec3 size = (high - low) * density + 4.0F;
    holders_ = Image<Holder>(std::bit_ceil(std::max(size.x, size.y)),
                             std::bit_ceil(std::max(size.y, size.z)));
  }

  Holder& operator[](glm::ivec2 place) {
    return holders_(place.x & (holders_.width() - 1),
                    place.y & (holders_.height() - 1));
  }

 private:
  Image<Holder> holders_;
};

// A chart that takes in triangles one by one.
class GrowingChart {
 public:
  GrowingChart(const Triangles& surface, glm::vec3 axis, float density,
               TexelGrid& holders)
      : surface_(surface), axis_(axis), density_(density), holders_(holders) {
    const glm::vec3 up = axis.z == 0 ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
    chart_.right = glm::cross(up, axis) * density;
    chart_.down = -up * density;
  }

  // The first triangle, whose nearest axis is the chart's, is never refused.
  bool TryAdd(uint32_t triangle) {
    if (!chart_.triangles.empty() && Stretches(triangle)) return false;
    claims_.clear();
    FlatTriangle(surface_, triangle, chart_).AppendClaims(claims_);
    if (std::ranges::any_of(claims_,
                            [&](const Claim& c) { return Hides(c); })) {
      return false;
    }
    for (const Claim& claim : claims_) Grant(claim);
    chart_.triangles.push_back(triangle);
    return true;
  }

  Chart Finish() && {
    chart_.low = chart_.texels[0].place;
    glm::ivec2 high = chart_.low;
    for (const Chart::Texel& texel : chart_.texels) {
      chart_.low = glm::min(chart_.low, texel.place);
      high = glm::max(high, texel.place);
      holders_[texel.place] = {};
    }
    chart_.size = high - chart_.low + 1;
    return std::move(chart_);
  }

 private:
  bool Stretches(uint32_t triangle) const {
    const float facing =
        glm::dot(DirectionOrUp(surface_.AreaNormal(triangle)), axis_);
    if (facing >= kMinFacing) return false;
    const auto [a, b, c] = surface_.Corners(triangle);
    const auto [near, far] = std::minmax(
        {glm::dot(a, axis_), glm::dot(b, axis_), glm::dot(c, axis_)});
    return facing < 0 || (far - near) * density_ > kShallow;
  }

  bool Hides(const Claim& claim) const {
    const uint32_t held = holders_[claim.texel.place].index;
    if (held == kNone) return false;
    const glm::vec3 gap = chart_.texels[held].point - claim.texel.point;
    return std::abs(glm::dot(gap, axis_)) * density_ > kSheetGap;
  }

  void Grant(const Claim& claim) {
    TexelGrid::Holder& held = holders_[claim.texel.place];
    if (held.index == kNone) {
      held = {static_cast<uint32_t>(chart_.texels.size()), claim.miss};
      chart_.texels.push_back(claim.texel);
    } else if (claim.miss < held.miss) {
      held.miss = claim.miss;
      chart_.texels[held.index] = claim.texel;
    }
  }

  const Triangles& surface_;
  glm::vec3 axis_;
  float density_;
  Chart chart_;
  TexelGrid& holders_;
  std::vector<Claim> claims_;
};

std::vector<uint32_t> LargestFirst(const Triangles& surface) {
  std::vector<float> areas(surface.count());
  for (size_t i = 0; i < areas.size(); ++i) {
    areas[i] = glm::length(surface.AreaNormal(i));
  }
  std::vector<uint32_t> order(areas.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return -areas[i]; });
  return order;
}

}  // namespace

std::vector<Chart> CutCharts(const Triangles& surface, float density) {
  const std::vector<uint32_t> neighbours = FindNeighbours(surface);
  std::vector<bool> taken(surface.count());
  std::vector<Chart> charts;
  TexelGrid holders(surface, density);
  for (const uint32_t seed : LargestFirst(surface)) {
    if (taken[seed]) continue;
    GrowingChart chart(surface, NearestAxis(surface.AreaNormal(seed)), density,
                       holders);
    std::vector<uint32_t> queue = {seed};
    for (size_t next = 0; next < queue.size(); ++next) {
      const size_t triangle = queue[next];
      if (triangle == kNone || taken[triangle] || !chart.TryAdd(triangle)) {
        continue;
      }
      taken[triangle] = true;
      for (int i = 0; i < 3; ++i) queue.push_back(neighbours[3 * triangle + i]);
    }
    charts.push_back(std::move(chart).Finish());
  }
  return charts;
}

}  // namespace eyebake
