// Marching cubes (Lorensen and Cline, 1987). Dual methods make fewer slivers,
// but they halve the width of a one-voxel part.

#include "worker/export/surface.h"

#include <algorithm>
#include <array>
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
void AppendFan(std::vector<int> loop, std::vector<uint8_t>& edges) {
  const auto in_face = [&](int edge) { return ShareFace(loop[0], edge); };
  for (size_t turns = 0; turns < loop.size() &&
                         std::any_of(loop.begin() + 2, loop.end() - 1, in_face);
       ++turns) {
    std::ranges::rotate(loop, loop.begin() + 1);
  }
  for (size_t i = 2; i < loop.size(); ++i) {
    for (const int edge : {loop[0], loop[i - 1], loop[i]})
      edges.push_back(edge);
  }
}

// For each set of inside corners, the edges of its triangles' points.
using CubeTable = std::array<std::vector<uint8_t>, 256>;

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
      slice.assign(size_.x,
                   Column{.levels = std::vector<Volume::Level>(size_.z),
                          .points = std::vector<uint32_t>(3 * size_.z)});
    }
  }

  void Run(size_t slab_triangles, const std::function<void(Surface)>& on_slab) {
    for (int y = 0; y < size_.y; ++y) {
      std::swap(slices_[0], slices_[1]);
      for (int x = 0; x < size_.x; ++x) Load(x, y, slices_[1][x]);
      for (int x = 0; y > 0 && x + 1 < size_.x; ++x) MarchColumn(x, y - 1);
      if (surface_.triangles() < slab_triangles) continue;
      on_slab(std::exchange(surface_, {}));
      for (Column& column : slices_[1]) std::ranges::fill(column.points, 0);
    }
    if (surface_.triangles() > 0) on_slab(std::move(surface_));
  }

 private:
  struct Column {
    Volume::Extent extent;
    std::vector<Volume::Level> levels;
    // Per voxel and axis, 1 + the index of the point on that edge, or 0.
    std::vector<uint32_t> points;
  };
  using Slice = std::vector<Column>;

  void Load(int x, int y, Column& column) const {
    column.extent = volume_.ColumnExtent(low_.x + x, low_.y + y);
    volume_.ReadLevels(low_.x + x, low_.y + y, low_.z, column.levels);
    std::ranges::fill(column.points, 0);
  }

  void MarchColumn(int x, int y) {
    static const CubeTable kTable = MakeCubeTable();
    const std::array columns = {&slices_[0][x], &slices_[0][x + 1],
                                &slices_[1][x], &slices_[1][x + 1]};
    int bottom = size_.z;
    int top = 0;
    for (const Column* column : columns) {
      if (column->extent.empty()) continue;
      bottom = std::min(bottom, column->extent.low - low_.z);
      top = std::max(top, column->extent.high - low_.z);
    }
    int corners = 0;
    for (int z = bottom; z <= top; ++z) {
      corners >>= 4;
      for (int i = 0; i < 4; ++i) {
        corners |= (columns[i]->levels[z] < 0 ? 16 : 0) << i;
      }
      for (const int edge : kTable[corners]) {
        surface_.indices.push_back(PointOn(edge, {x, y, z - 1}, columns));
      }
    }
  }

  uint32_t PointOn(int edge, glm::ivec3 cube,
                   const std::array<Column*, 4>& columns) {
    const int from = edge / 3;
    const int axis = edge % 3;
    uint32_t& point = columns[from % 4]->points[3 * (cube.z + from / 4) + axis];
    if (point != 0) return point - 1;
    // Half a level more keeps points apart where a distance is exactly zero.
    const auto level = [&](int corner) {
      return 0.5F + columns[corner % 4]->levels[cube.z + corner / 4];
    };
    glm::vec3 place =
        low_ + cube + glm::ivec3(from % 2, from / 2 % 2, from / 4);
    place[axis] += level(from) / (level(from) - level(from | 1 << axis));
    surface_.points.push_back((place + 0.5F) * volume_.voxel());
    point = surface_.points.size();
    return point - 1;
  }

  const Volume& volume_;
  // The volume's box and one voxel more all round.
  glm::ivec3 low_;
  glm::ivec3 size_;
  std::array<Slice, 2> slices_;
  Surface surface_;
};

}  // namespace

void ExtractSurface(const Volume& volume, size_t slab_triangles,
                    const std::function<void(Surface)>& on_slab) {
  if (!volume.empty()) Marcher(volume).Run(slab_triangles, on_slab);
}

}  // namespace eyebake
