#include "worker/correct/voxelize.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

// All in voxels, with the centre of each at whole numbers.

namespace eyebake {
namespace {

constexpr float kBand = Volume::kBand;

float SquaredDistance(const Triangle& triangle, glm::vec3 normal,
                      glm::vec3 point) {
  bool is_over_face = normal != glm::vec3(0);
  float least = std::numeric_limits<float>::max();
  for (int i = 0; i < 3; ++i) {
    const glm::vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    const glm::vec3 to = point - triangle[i];
    is_over_face &= glm::dot(glm::cross(edge, to), normal) >= 0;
    const glm::vec3 gap =
        to -
        edge * glm::clamp(glm::dot(to, edge) / (glm::dot(edge, edge) + 1e-12F),
                          0.0F, 1.0F);
    least = std::min(least, glm::dot(gap, gap));
  }
  const float height = glm::dot(point - triangle[0], normal);
  return is_over_face ? height * height : least;
}

// A convex polygon, cut from a triangle by up to four planes.
struct Polygon {
  // The part whose coordinate on `axis` is within the band about `middle`.
  Polygon Near(int axis, float middle) const {
    return Clipped(axis, 1, middle + kBand).Clipped(axis, -1, middle - kBand);
  }

  // The whole numbers within the band of it.
  std::pair<int, int> Reach(int axis) const {
    const auto [low, high] =
        std::ranges::minmax(std::span(points).first(count), {},
                            [&](glm::vec3 point) { return point[axis]; });
    return {FloorToInt(low[axis] - kBand) + 1, FloorToInt(high[axis] + kBand)};
  }

  Polygon Clipped(int axis, float side, float limit) const {
    Polygon kept;
    for (size_t i = 0; i < count && kept.count + 2 <= points.size(); ++i) {
      const glm::vec3 from = points[i];
      const glm::vec3 to = points[(i + 1) % count];
      const float before = (from[axis] - limit) * side;
      const float after = (to[axis] - limit) * side;
      if (before <= 0) kept.points[kept.count++] = from;
      if ((before <= 0) != (after <= 0))
        kept.points[kept.count++] =
            glm::mix(from, to, before / (before - after));
    }
    return kept;
  }

  std::array<glm::vec3, 10> points{};
  size_t count = 0;
};

// Where a column passes through a triangle: upward into the solid if `turn`
// is 1.
struct Crossing {
  float z = 0;
  int turn = 0;

  friend auto operator<=>(Crossing, Crossing) = default;
};

void Cross(const Triangle& triangle, int x, int y,
           std::vector<Crossing>& crossings) {
  // Our own meshes have their points on the columns, so these miss those.
  const glm::dvec2 at(x + 0.000731, y + 0.000419);
  glm::dvec3 weights;
  for (int i = 0; i < 3; ++i) {
    const glm::dvec2 a = glm::dvec2(triangle[(i + 1) % 3]) - at;
    const glm::dvec2 b = glm::dvec2(triangle[(i + 2) % 3]) - at;
    weights[i] = a.x * b.y - a.y * b.x;
  }
  const auto [least, most] = std::minmax({weights.x, weights.y, weights.z});
  if (least <= 0 && most >= 0) return;
  const double z =
      glm::dot(weights, {triangle[0].z, triangle[1].z, triangle[2].z}) /
      (weights.x + weights.y + weights.z);
  crossings.push_back({static_cast<float>(z), most < 0 ? 1 : -1});
}

// Negates what is inside, by the winding number. A column that passes a hole or
// a flipped face does not wind back to nil: it goes by pairs if it can, and
// else by what both of its ends agree on.
void Sign(std::vector<Crossing>& crossings, int low,
          std::span<float> distances) {
  std::ranges::sort(crossings);
  int total = 0;
  for (const Crossing crossing : crossings) total += crossing.turn;
  int winding = 0;
  for (size_t i = 0; i + 1 < crossings.size(); ++i) {
    winding += crossings[i].turn;
    const bool inside = total != 0 && crossings.size() % 2 == 0
                            ? i % 2 == 0
                            : winding != 0 && winding != total;
    for (int z = FloorToInt(crossings[i].z) + 1;
         inside && z <= crossings[i + 1].z; ++z)
      distances[z - low] = -std::max(distances[z - low], 0.02F);
  }
}

void FillRow(std::span<const Triangle* const> triangles, glm::ivec3 low,
             glm::ivec3 high, int y, Volume::Row& row) {
  Image<float> squares(high.z - low.z, high.x - low.x, kBand * kBand);
  std::vector<std::vector<Crossing>> crossings(squares.height());
  for (const Triangle* triangle : triangles) {
    const auto& [a, b, c] = *triangle;
    glm::vec3 normal = glm::cross(b - a, c - a);
    normal =
        glm::length(normal) > 1e-9F ? glm::normalize(normal) : glm::vec3(0);
    const Polygon strip = Polygon{{a, b, c}, 3}.Near(1, static_cast<float>(y));
    if (strip.count == 0) continue;
    const auto [left, right] = strip.Reach(0);
    for (int x = left; x <= right; ++x) {
      const Polygon piece = strip.Near(0, static_cast<float>(x));
      if (piece.count == 0) continue;
      Cross(*triangle, x, y, crossings[x - low.x]);
      const auto [bottom, top] = piece.Reach(2);
      for (int z = bottom; z <= top; ++z) {
        float& square = squares(z - low.z, x - low.x);
        square =
            std::min(square, SquaredDistance(*triangle, normal, {x, y, z}));
      }
    }
  }
  std::vector<Volume::Level> levels(squares.width());
  for (int i = 0; i < squares.height(); ++i) {
    const std::span<float> distances = squares.row(i);
    for (float& value : distances) value = std::sqrt(value);
    Sign(crossings[i], low.z, distances);
    std::ranges::transform(distances, levels.begin(), Volume::LevelOf);
    row.Append(low.z, levels);
  }
}

// By y, x and z.
using VoxelSet = std::set<std::tuple<int, int, int>>;

// The voxel nearest to each point of the triangle that has none inside around
// it.
void FindLost(Triangle triangle, const Volume& volume, VoxelSet& lost) {
  constexpr float kSpacing = 0.7F;
  const auto edge = [&](int i) {
    return glm::distance(triangle[(i + 1) % 3], triangle[(i + 2) % 3]);
  };
  // Lines parallel to the shortest edge need the fewest points.
  std::swap(triangle[0], triangle[std::ranges::min({0, 1, 2}, {}, edge)]);
  const auto& [a, b, c] = triangle;
  const int lines = 1 + static_cast<int>(std::max(edge(1), edge(2)) / kSpacing);
  for (int i = 0; i < lines; ++i) {
    const float along =
        (static_cast<float>(i) + 0.5F) / static_cast<float>(lines);
    const int points = 1 + static_cast<int>(edge(0) * along / kSpacing);
    for (int j = 0; j < points; ++j) {
      const float across =
          (static_cast<float>(j) + 0.5F) / static_cast<float>(points);
      const glm::vec3 point = glm::mix(a, glm::mix(b, c, across), along);
      const glm::ivec3 corner = glm::floor(point);
      bool is_held = false;
      for (int k = 0; k < 8 && !is_held; ++k)
        is_held =
            volume.Distance(corner + glm::ivec3(k & 1, k >> 1 & 1, k >> 2)) < 0;
      const glm::ivec3 nearest = glm::round(point);
      if (!is_held) lost.emplace(nearest.y, nearest.x, nearest.z);
    }
  }
}

}  // namespace

Volume Voxelize(std::span<const Triangle> triangles, float voxel) {
  if (triangles.empty()) return {};
  std::vector<Triangle> scaled(triangles.begin(), triangles.end());
  glm::ivec3 low(std::numeric_limits<int>::max());
  glm::ivec3 high(std::numeric_limits<int>::min());
  for (Triangle& triangle : scaled) {
    for (glm::vec3& point : triangle) {
      point = point / voxel - 0.5F;
      low = glm::min(low, glm::ivec3(glm::floor(point - kBand)) - 1);
      high = glm::max(high, glm::ivec3(glm::floor(point + kBand)) + 2);
    }
  }
  std::vector<std::vector<const Triangle*>> rows(high.y - low.y);
  for (const Triangle& triangle : scaled) {
    const auto [first, last] =
        Polygon{{triangle[0], triangle[1], triangle[2]}, 3}.Reach(1);
    for (int y = first; y <= last; ++y) rows[y - low.y].push_back(&triangle);
  }
  Volume closed =
      Volume::FromRows(voxel, low, high, [&](int y, Volume::Row& row) {
        FillRow(rows[y - low.y], low, high, y, row);
      });

  VoxelSet lost;
  for (const Triangle& triangle : scaled) FindLost(triangle, closed, lost);
  if (lost.empty()) return closed;
  return Volume::FromColumns(
      voxel, low, high, [&](int x, int y, std::span<float> distances) {
        constexpr float kJustInside = -0.4F;
        closed.ReadColumn(x, y, low.z, distances);
        const auto end = lost.lower_bound({y, x, high.z});
        for (auto it = lost.lower_bound({y, x, low.z}); it != end; ++it)
          distances[std::get<2>(*it) - low.z] = kJustInside;
      });
}

}  // namespace eyebake
