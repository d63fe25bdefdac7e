#include "worker/bake/draw/skin.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace eyebake {
namespace {

using Level = Volume::Level;

constexpr int kSmoothings = 2;

// The cube between the centres of voxel (x, y, z) and of (x + 1, y + 1, z + 1).
// Its corner i is the voxel at (i & 1, i >> 1 & 1, i >> 2) from the first.
struct Cell {
  int z;
  // A bit per corner.
  uint8_t inside;
  glm::vec3 point;
};

// The cells of one y that the surface crosses.
struct CellRow {
  // The number of the cell at `z` in a column, among those of all rows.
  int Find(int column, int z) const {
    const auto cell = std::ranges::lower_bound(
        cells.begin() + first[column], cells.begin() + first[column + 1], z, {},
        &Cell::z);
    return offset + static_cast<int>(cell - cells.begin());
  }

  std::vector<int> first = {0};
  std::vector<Cell> cells;
  int offset = 0;
  std::vector<std::array<int, 4>> quads;
};

glm::vec3 Corner(int i) { return {i & 1, i >> 1 & 1, i >> 2}; }

// The mean of the edges' crossings lies under a curved surface, so one Newton
// step then takes it there.
glm::vec3 PlacePoint(const std::array<float, 8>& level) {
  glm::vec3 sum(0);
  float count = 0;
#pragma GCC unroll 8
  for (int from = 0; from < 8; ++from) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const int to = from | 1 << axis;
      if (to == from || (level[from] < 0) == (level[to] < 0)) continue;
      sum += Corner(from);
      sum[axis] += level[from] / (level[from] - level[to]);
      ++count;
    }
  }
  const glm::vec3 at = sum / count;
  const auto face = [&](int corner, int u, int v) {
    const int du = 1 << u;
    const int dv = 1 << v;
    return glm::mix(
        glm::mix(level[corner], level[corner + du], at[u]),
        glm::mix(level[corner + dv], level[corner + du + dv], at[u]), at[v]);
  };
  const float left = face(0, 1, 2);
  const glm::vec3 slope(face(1, 1, 2) - left, face(2, 0, 2) - face(0, 0, 2),
                        face(4, 0, 1) - face(0, 0, 1));
  const float value = left + slope.x * at.x;
  return glm::clamp(at - slope * (value / (glm::dot(slope, slope) + 1)), 0.0f,
                    1.0f);
}

// Whether any of the eight cells from `i` up has corners of both signs.
bool AnyCrossed(const std::array<const Level*, 4>& columns, int i) {
  constexpr uint64_t kSigns = 0x8080808080808080;
  uint64_t any = 0;
  uint64_t all = kSigns;
  for (const Level* column : columns) {
    for (const int up : {0, 1}) {
      uint64_t eight = 0;
      std::memcpy(&eight, column + i + up, sizeof(eight));
      any |= eight;
      all &= eight;
    }
  }
  return (any & kSigns) != all;
}

void FindCells(const Volume& volume, int x, int y, std::vector<Level>& buffer,
               std::vector<Cell>& cells) {
  Volume::Extent reach{volume.high().z, volume.low().z};
  for (int i = 0; i < 4; ++i) {
    const Volume::Extent extent = volume.ColumnExtent(x + i % 2, y + i / 2);
    if (extent.empty()) continue;
    reach = {std::min(reach.low, extent.low - 1),
             std::max(reach.high, extent.high)};
  }
  if (reach.empty()) return;
  const size_t stride = reach.size() + 9;
  buffer.resize(std::max(buffer.size(), 4 * stride));
  std::array<const Level*, 4> columns{};
  for (int i = 0; i < 4; ++i) {
    const auto levels = std::span(buffer).subspan(i * stride, stride);
    volume.ReadLevels(x + i % 2, y + i / 2, reach.low, levels);
    columns[i] = levels.data();
  }
  for (int group = 0; group < reach.size(); group += 8) {
    if (!AnyCrossed(columns, group)) continue;
    for (int i = group; i < group + 8; ++i) {
      uint8_t inside = 0;
#pragma GCC unroll 8
      for (int corner = 0; corner < 8; ++corner) {
        inside |= (columns[corner % 4][i + corner / 4] < 0) << corner;
      }
      if (inside == 0 || inside == 0xff) continue;
      std::array<float, 8> level{};
      for (int corner = 0; corner < 8; ++corner) {
        const int z = i + corner / 4;
        level[corner] = columns[corner % 4][z];
      }
      const glm::vec3 first = glm::vec3(x, y, reach.low + i) + 0.5f;
      cells.push_back({reach.low + i, inside,
                       (first + PlacePoint(level)) * volume.voxel()});
    }
  }
}

// Adds a quad for each cut edge that ends at a cell's last corner.
void JoinCells(CellRow& row, const CellRow& next) {
  for (int x = 0; x + 1 < std::ssize(row.first); ++x) {
    for (int i = row.first[x]; i < row.first[x + 1]; ++i) {
      const auto [z, inside, point] = row.cells[i];
      const int here = row.offset + i;
      const bool last_inside = (inside >> 7) != 0;
      const auto is_cut = [&, inside = inside](int corner) {
        return (inside >> corner & 1) != last_inside;
      };
      const auto add = [&](std::array<int, 4> quad) {
        if (last_inside) std::swap(quad[1], quad[3]);
        row.quads.push_back(quad);
      };
      if (is_cut(6)) {
        const int ahead = next.Find(x, z);
        add({here, ahead, ahead + 1, here + 1});
      }
      if (is_cut(5)) {
        const int beside = row.Find(x + 1, z);
        add({here, here + 1, beside + 1, beside});
      }
      if (is_cut(3)) {
        add({here, row.Find(x + 1, z), next.Find(x + 1, z), next.Find(x, z)});
      }
    }
  }
}

void AddBounds(std::span<const Cell> cells, std::vector<glm::vec3>& bounds) {
  if (cells.empty()) return;
  glm::vec3 low = cells.front().point;
  glm::vec3 high = low;
  for (const Cell& cell : cells) {
    low = glm::min(low, cell.point);
    high = glm::max(high, cell.point);
  }
  for (int i = 0; i < 8; ++i) bounds.push_back(glm::mix(low, high, Corner(i)));
}

// A quad's points are in its own row and the next, so bands of rows that are
// not neighbours share none. Each point's quads come in one order, whatever the
// number of threads.
template <typename Visitor>
void ForEachQuad(std::span<const CellRow> rows, Visitor visit) {
  constexpr size_t kBand = 8;
  for (const size_t start : {size_t{0}, kBand}) {
    tbb::parallel_for(start, rows.size(), 2 * kBand, [&](size_t first) {
      for (const CellRow& row :
           rows.subspan(first, std::min(kBand, rows.size() - first))) {
        for (const std::array<int, 4>& quad : row.quads) visit(quad);
      }
    });
  }
}

std::vector<PackedNormal> SmoothNormals(std::span<const CellRow> rows,
                                        std::span<const glm::vec3> points) {
  std::vector<glm::vec3> normals(points.size(), glm::vec3(0));
  ForEachQuad(rows, [&](const std::array<int, 4>& quad) {
    const glm::vec3 area = glm::cross(points[quad[2]] - points[quad[0]],
                                      points[quad[3]] - points[quad[1]]);
    for (const int point : quad) normals[point] += area;
  });
  std::vector<glm::vec3> rough;
  for (int round = 0; round < kSmoothings; ++round) {
    rough = normals;
    ForEachQuad(rows, [&](const std::array<int, 4>& quad) {
      const glm::vec3 sum =
          rough[quad[0]] + rough[quad[1]] + rough[quad[2]] + rough[quad[3]];
      for (const int point : quad) normals[point] += sum;
    });
  }
  std::vector<PackedNormal> packed(normals.size());
  tbb::parallel_for(size_t{0}, normals.size(), [&](size_t i) {
    const float length = glm::length(normals[i]);
    packed[i] =
        Pack(length > 0 ? normals[i] * (1 / length) : glm::vec3(0, 0, 1));
  });
  return packed;
}

// Takes the rows' cells, so that the two are not held at once.
void TakePoints(std::span<CellRow> rows, Skin& skin) {
  skin.points.reserve(rows.back().offset);
  for (CellRow& row : rows) {
    for (const Cell& cell : row.cells) skin.points.push_back(cell.point);
    AddBounds(row.cells, skin.bounds);
    row.cells = std::vector<Cell>();
  }
}

void CopyQuads(std::span<const CellRow> rows, Skin& skin) {
  size_t quads = 0;
  for (const CellRow& row : rows) quads += row.quads.size();
  skin.quads.reserve(quads);
  for (const CellRow& row : rows) {
    skin.quads.insert(skin.quads.end(), row.quads.begin(), row.quads.end());
  }
}

}  // namespace

Skin BuildSkin(const Volume& volume) {
  if (volume.empty()) return {};
  const glm::ivec3 low = volume.low() - 1;
  const glm::ivec3 high = volume.high();
  // The last row stays empty.
  std::vector<CellRow> rows(high.y - low.y + 1);
  tbb::parallel_for(low.y, high.y, [&](int y) {
    CellRow& row = rows[y - low.y];
    std::vector<Level> buffer;
    for (int x = low.x; x < high.x; ++x) {
      FindCells(volume, x, y, buffer, row.cells);
      row.first.push_back(static_cast<int>(row.cells.size()));
    }
  });
  for (size_t j = 1; j < rows.size(); ++j) {
    rows[j].offset =
        rows[j - 1].offset + static_cast<int>(rows[j - 1].cells.size());
  }
  tbb::parallel_for(size_t{1}, rows.size(),
                    [&](size_t j) { JoinCells(rows[j - 1], rows[j]); });

  Skin skin;
  tbb::parallel_invoke([&] { TakePoints(rows, skin); },
                       [&] { CopyQuads(rows, skin); });
  skin.normals = SmoothNormals(rows, skin.points);
  return skin;
}

}  // namespace eyebake
