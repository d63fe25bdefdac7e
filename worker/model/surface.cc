// Marching cubes (Lorensen and Cline, 1987). Dual methods make fewer slivers,
// but they halve the width of a one-voxel part.

#include "worker/model/surface.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace eyebake {
namespace {

// Bit i of a cube's corner is its offset along axis i. An edge is numbered
// 3 * (its lower corner) + (its axis).
constexpr int kEdgeNumbers = 24;
constexpr int kNoEdge = -1;

int EdgeBetween(int a, int b) { return 3 * (a & b) + (a ^ b) / 2; }

bool ShareFace(int a, int b) {
  const int along = 1 << a % 3 | 1 << b % 3;
  return (~((a / 3) ^ (b / 3)) & ~along & 7) != 0;
}

// For each edge that the surface crosses, the next one along its outline.
std::array<int, kEdgeNumbers> Outlines(int inside_corners) {
  std::array<int, kEdgeNumbers> next;
  next.fill(kNoEdge);
  for (int face = 0; face < 6; ++face) {
    const int base = face % 2 << face / 2;
    int u = 1 << (face / 2 + 1) % 3;
    int v = 1 << (face / 2 + 2) % 3;
    if (base == 0) std::swap(u, v);
    // Counter-clockwise, seen from outside the cube.
    const std::array ring = {base, base | u, base | u | v, base | v};
    const auto inside = [&](int i) {
      return (inside_corners >> ring[i & 3] & 1) != 0;
    };
    const auto edge = [&](int i) {
      return EdgeBetween(ring[i & 3], ring[(i + 1) & 3]);
    };
    for (int i = 0; i < 4; ++i) {
      if (inside(i) || !inside(i + 1)) continue;
      int back = i;
      while (!inside(back)) --back;
      next[edge(i)] = edge(back);
    }
  }
  return next;
}

// A diagonal that lay in a face could be the next cube's too, and pinch.
void AppendFan(std::vector<int> loop, std::vector<Surface::Quad>& quads) {
  const auto in_face = [&](int edge) { return ShareFace(loop[0], edge); };
  for (size_t turns = 0; turns < loop.size() &&
                         std::any_of(loop.begin() + 2, loop.end() - 1, in_face);
       ++turns) {
    std::ranges::rotate(loop, loop.begin() + 1);
  }
  for (size_t i = 2; i < loop.size(); i += 2) {
    quads.push_back({loop[0], loop[i - 1], loop[i],
                     loop[std::min(i + 1, loop.size() - 1)]});
  }
}

// For each set of inside corners, the edges of its quads' points.
using CubeTable = std::array<std::vector<Surface::Quad>, 256>;

CubeTable MakeCubeTable() {
  CubeTable table;
  for (int corners = 0; corners < 256; ++corners) {
    std::array<int, kEdgeNumbers> next = Outlines(corners);
    for (int start = 0; start < kEdgeNumbers; ++start) {
      std::vector<int> loop;
      for (int edge = start; next[edge] != kNoEdge;
           edge = std::exchange(next[edge], kNoEdge)) {
        loop.push_back(edge);
      }
      if (!loop.empty()) AppendFan(std::move(loop), table[corners]);
    }
  }
  return table;
}

// Sweeps along y, holding the two slices of voxels that a layer of cubes joins.
class Marcher {
 public:
  explicit Marcher(const Volume& volume)
      : volume_(volume),
        low_(volume.low() - 1),
        size_(volume.high() + 1 - low_) {
    for (Slice& slice : slices_) {
      slice.assign(
          size_.x,
          Column{.levels = std::vector<Volume::Level>(size_.z + kGroup),
                 .points = std::vector<glm::ivec3>(size_.z, glm::ivec3(-1))});
    }
  }

  Surface Run() && {
    for (int y = 0; y < size_.y; ++y) {
      const size_t first = surface_.points.size();
      std::swap(slices_[0], slices_[1]);
      for (int x = 0; x < size_.x; ++x) Load(x, y, slices_[1][x]);
      for (int x = 0; y > 0 && x + 1 < size_.x; ++x) MarchColumn(x, y - 1);
      AddBounds(std::span(surface_.points).subspan(first));
    }
    return std::move(surface_);
  }

 private:
  // Cubes are ruled out so many at a time.
  static constexpr int kGroup = 8;
  static constexpr uint64_t kLowBits = 0x0101010101010101;

  struct Column {
    Volume::Extent extent;
    std::vector<Volume::Level> levels;
    // Per voxel and axis, the index of the point on that edge. One below
    // `first_point` is left over from an earlier slice.
    std::vector<glm::ivec3> points;
    int first_point = 0;
  };
  using Slice = std::vector<Column>;
  using Columns = std::array<Column*, 4>;

  void Load(int x, int y, Column& column) const {
    column.extent = volume_.ColumnExtent(low_.x + x, low_.y + y);
    volume_.ReadLevels(low_.x + x, low_.y + y, low_.z, column.levels);
    column.first_point = static_cast<int>(surface_.points.size());
  }

  // A byte for each of the group of cubes from `z` up: its inside corners.
  static uint64_t InsideCorners(const Columns& columns, int z) {
    uint64_t inside = 0;
    for (int corner = 0; corner < 8; ++corner) {
      uint64_t group = 0;
      std::memcpy(&group, &columns[corner % 4]->levels[z + corner / 4], kGroup);
      inside |= (group >> 7 & kLowBits) << corner;
    }
    return inside;
  }

  void MarchColumn(int x, int y) {
    static const CubeTable kTable = MakeCubeTable();
    const Columns columns = {&slices_[0][x], &slices_[0][x + 1], &slices_[1][x],
                             &slices_[1][x + 1]};
    int bottom = size_.z;
    int top = 0;
    for (const Column* column : columns) {
      if (column->extent.empty()) continue;
      bottom = std::min(bottom, column->extent.low - 1 - low_.z);
      top = std::max(top, column->extent.high - low_.z);
    }
    for (int group = bottom; group < top; group += kGroup) {
      const uint64_t inside = InsideCorners(columns, group);
      // The bits that differ from their byte's first.
      for (uint64_t mixed = inside ^ (inside & kLowBits) * 0xff; mixed != 0;) {
        const int shift = std::countr_zero(mixed) & ~7;
        mixed &= ~(uint64_t{0xff} << shift);
        const int z = group + shift / 8;
        for (Surface::Quad quad : kTable[inside >> shift & 0xff]) {
          for (int& edge : quad) edge = PointOn(edge, {x, y, z}, columns);
          surface_.quads.push_back(quad);
        }
      }
    }
  }

  int PointOn(int edge, glm::ivec3 cube, const Columns& columns) {
    const int from = edge / 3;
    const int axis = edge % 3;
    Column& column = *columns[from % 4];
    int& point = column.points[cube.z + from / 4][axis];
    if (point >= column.first_point) return point;
    // Half a level more keeps points apart where a distance is exactly zero.
    const auto level = [&](int corner) {
      return 0.5F + columns[corner % 4]->levels[cube.z + corner / 4];
    };
    glm::vec3 place = low_ + cube + Corner(from);
    place[axis] += level(from) / (level(from) - level(from | 1 << axis));
    point = static_cast<int>(surface_.points.size());
    surface_.points.push_back((place + 0.5F) * volume_.voxel());
    return point;
  }

  static glm::ivec3 Corner(int i) { return {i & 1, i >> 1 & 1, i >> 2}; }

  void AddBounds(std::span<const glm::vec3> points) {
    if (points.empty()) return;
    glm::vec3 low = points.front();
    glm::vec3 high = low;
    for (const glm::vec3 point : points) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    for (int i = 0; i < 8; ++i)
      surface_.bounds.push_back(glm::mix(low, high, glm::bvec3(Corner(i))));
  }

  const Volume& volume_;
  // The volume's box and one voxel more all round.
  glm::ivec3 low_;
  glm::ivec3 size_;
  std::array<Slice, 2> slices_;
  Surface surface_;
};

}  // namespace

Surface ExtractSurface(const Volume& volume) {
  return volume.empty() ? Surface() : Marcher(volume).Run();
}

float Lowest(const Surface& surface) {
  return std::ranges::min(surface.points, {},
                          [](glm::vec3 point) { return point.z; })
      .z;
}

std::vector<PackedNormal> SmoothNormals(const Surface& surface) {
  constexpr int kRounds = 2;
  const std::vector<glm::vec3>& points = surface.points;
  std::vector<glm::vec3> normals(points.size(), glm::vec3(0));
  for (int round = 0; round <= kRounds; ++round) {
    const std::vector<glm::vec3> rough = normals;
    for (const Surface::Quad& quad : surface.quads) {
      const auto [a, b, c, d] = quad;
      const glm::vec3 sum =
          round == 0 ? glm::cross(points[c] - points[a], points[d] - points[b])
                     : rough[a] + rough[b] + rough[c] + rough[d];
      for (const int point : quad) normals[point] += sum;
    }
  }
  std::vector<PackedNormal> packed(normals.size());
  std::ranges::transform(normals, packed.begin(), [](glm::vec3 normal) {
    return Pack(DirectionOrUp(normal));
  });
  return packed;
}

}  // namespace eyebake
