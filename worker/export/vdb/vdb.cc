#include "worker/export/vdb/vdb.h"

#include <fmt/core.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <tbb/parallel_for.h>

#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <vector>

#include "common/colors.h"
#include "common/stopwatch.h"
#include "worker/export/vdb/level_set.h"

namespace eyebake {
namespace {

using FloatLeaf = openvdb::FloatTree::LeafNodeType;
using ColorLeaf = openvdb::Vec3STree::LeafNodeType;

constexpr int kSide = FloatLeaf::DIM;
// Every voxel that the surface passes through is this near it, in voxels.
constexpr float kColorBand = 0.9f;

// One leaf's worth of each grid. With no leaves, it is wholly inside.
struct Block {
  openvdb::Coord origin;
  std::unique_ptr<FloatLeaf> surface;
  std::unique_ptr<FloatLeaf> density;
  std::unique_ptr<ColorLeaf> color;
  std::vector<openvdb::Coord> crossings;
};

// The levels of a stack of blocks, with a border of one voxel.
class Pillar {
 public:
  Pillar(const Volume& volume, glm::ivec3 low, int blocks)
      : height_(blocks * kSide + 2), levels_(kWidth * kWidth * height_) {
    for (size_t i = 0; i < kWidth * kWidth; ++i) {
      volume.ReadLevels(low.x - 1 + i / kWidth, low.y - 1 + i % kWidth,
                        low.z - 1,
                        std::span(levels_).subspan(i * height_, height_));
    }
  }

  // Those of a block in one of the columns, which go by x and then y.
  std::span<const Volume::Level, kSide + 2> Column(size_t column,
                                                   size_t block) const {
    return std::span(levels_)
        .subspan(column * height_ + block * kSide)
        .first<kWidth>();
  }

  bool AllAre(Volume::Level level, int block) const {
    std::array<Volume::Level, kWidth> same;
    same.fill(level);
    for (size_t i = 0; i < kWidth * kWidth; ++i) {
      if (std::memcmp(Column(i, block).data(), same.data(), kWidth) != 0)
        return false;
    }
    return true;
  }

  static constexpr size_t kWidth = kSide + 2;

 private:
  size_t height_;
  std::vector<Volume::Level> levels_;
};

// A block's distances with a border of one voxel, for the gradient.
class Neighbourhood {
 public:
  Neighbourhood(const Pillar& pillar, int block) {
    constexpr size_t kWidth = Pillar::kWidth;
    for (size_t i = 0; i < kWidth * kWidth; ++i) {
      const auto levels = pillar.Column(i, block);
      for (size_t z = 0; z < kWidth; ++z)
        distances_[i / kWidth][i % kWidth][z] =
            levels[z] / Volume::kLevelsPerVoxel;
    }
  }

  float operator()(int x, int y, int z) const {
    return distances_[x + 1][y + 1][z + 1];
  }

  glm::vec3 Normal(int x, int y, int z) const {
    const Neighbourhood& at = *this;
    const glm::vec3 slope(at(x + 1, y, z) - at(x - 1, y, z),
                          at(x, y + 1, z) - at(x, y - 1, z),
                          at(x, y, z + 1) - at(x, y, z - 1));
    return slope == glm::vec3(0) ? glm::vec3(0, 0, 1) : glm::normalize(slope);
  }

  // If a neighbour lies across the surface, the true distance to that (after
  // Russo and Smereka, 2000). The volume's gradient need not be 1.
  std::optional<float> ToSurface(int x, int y, int z) const {
    const Neighbourhood& at = *this;
    const float own = at(x, y, z);
    const auto crosses = [own](float other) -> int {
      return (other < 0) != (own < 0);
    };
    if (crosses(at(x - 1, y, z)) + crosses(at(x + 1, y, z)) +
            crosses(at(x, y - 1, z)) + crosses(at(x, y + 1, z)) +
            crosses(at(x, y, z - 1)) + crosses(at(x, y, z + 1)) ==
        0) {
      return std::nullopt;
    }
    glm::vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      const float back =
          (*this)(x - (axis == 0), y - (axis == 1), z - (axis == 2));
      const float ahead =
          (*this)(x + (axis == 0), y + (axis == 1), z + (axis == 2));
      slope[axis] = std::max({std::abs(ahead - back) / 2,
                              crosses(back) ? std::abs(back - own) : 0,
                              crosses(ahead) ? std::abs(ahead - own) : 0});
    }
    return own / glm::length(slope);
  }

 private:
  float distances_[kSide + 2][kSide + 2][kSide + 2];
};

// `side` is that of a voxel, in metres.
Block SurfaceBlock(const PaintedVolume& model, float side,
                   openvdb::Coord origin, const Neighbourhood& distances) {
  const float voxel = model.volume.voxel();
  const float background = LevelSetBackground(side);
  Block block{origin, std::make_unique<FloatLeaf>(origin),
              std::make_unique<FloatLeaf>(origin, 0.0f),
              std::make_unique<ColorLeaf>(origin, openvdb::Vec3s(0.0f))};
  for (openvdb::Index i = 0; i < FloatLeaf::SIZE; ++i) {
    const openvdb::Coord at = FloatLeaf::offsetToLocalCoord(i);
    const float distance = distances(at.x(), at.y(), at.z());
    if (const auto near = distances.ToSurface(at.x(), at.y(), at.z())) {
      block.surface->setValueOn(i, *near * side);
      block.crossings.push_back(origin + at);
    } else {
      block.surface->setValueOff(i, distance < 0 ? -background : background);
    }
    if (distance < 0.5f) {
      block.density->setValueOn(i, std::min(0.5f - distance, 1.0f));
    }
    if (std::abs(distance) >= kColorBand) continue;
    const openvdb::Coord index = origin + at;
    const glm::vec3 centre = glm::vec3(index.x(), index.y(), index.z()) + 0.5f;
    const glm::vec3 normal = distances.Normal(at.x(), at.y(), at.z());
    const Rgba color =
        model.paint((centre - normal * distance) * voxel, normal).color;
    block.color->setValueOn(i,
                            {kLinearFromSrgb[color.r], kLinearFromSrgb[color.g],
                             kLinearFromSrgb[color.b]});
  }
  return block;
}

// The blocks above (x, y) that hold anything. `low` is aligned to blocks.
std::vector<Block> BlockStack(const PaintedVolume& model, float side, int x,
                              int y, glm::ivec3 low) {
  const Volume& volume = model.volume;
  std::vector<Block> stack;
  const int blocks = (volume.high().z - low.z) / kSide + 1;
  const Pillar pillar(volume, {x, y, low.z}, blocks);
  for (int i = 0; i < blocks; ++i) {
    const openvdb::Coord origin(x, y, low.z + i * kSide);
    if (pillar.AllAre(-Volume::kOutside, i)) {
      stack.push_back({origin});
    } else if (!pillar.AllAre(Volume::kOutside, i)) {
      stack.push_back(SurfaceBlock(model, side, origin, {pillar, i}));
    }
  }
  return stack;
}

std::vector<std::vector<Block>> AllBlocks(const PaintedVolume& model,
                                          float side) {
  if (model.volume.empty()) return {};
  const glm::ivec3 low = (model.volume.low() - 1) & ~(kSide - 1);
  const glm::ivec3 count = (model.volume.high() - low + kSide) / kSide;
  std::vector<std::vector<Block>> stacks(static_cast<size_t>(count.x) *
                                         count.y);
  tbb::parallel_for(0, count.x * count.y, [&](int i) {
    stacks[i] = BlockStack(model, side, low.x + i / count.y * kSide,
                           low.y + i % count.y * kSide, low);
  });
  return stacks;
}

// The half turn is what Blender gives a .glb, whose front is toward its -y.
openvdb::math::Transform::Ptr MetresFromIndex(float voxel,
                                              const Placement& placement) {
  const glm::vec3 half_turn(-1, -1, 1);
  const glm::vec3 scale = half_turn * (voxel / placement.pixels_per_metre);
  const glm::vec3 first = half_turn * placement.InMetres(glm::vec3(voxel / 2));
  return std::make_shared<openvdb::math::Transform>(
      std::make_shared<openvdb::math::ScaleTranslateMap>(
          openvdb::Vec3d(scale.x, scale.y, scale.z),
          openvdb::Vec3d(first.x, first.y, first.z)));
}

template <typename Grid>
typename Grid::Ptr NewGrid(const char* name,
                           typename Grid::ValueType background,
                           openvdb::GridClass grid_class,
                           const openvdb::math::Transform::Ptr& transform) {
  const auto grid = Grid::create(background);
  grid->setName(name);
  grid->setGridClass(grid_class);
  grid->setSaveFloatAsHalf(true);
  grid->setTransform(transform);
  return grid;
}

openvdb::GridCPtrVec BuildGrids(const PaintedVolume& model,
                                const Placement& placement) {
  const float side = model.volume.voxel() / placement.pixels_per_metre;
  const auto transform = MetresFromIndex(model.volume.voxel(), placement);
  const float outside = LevelSetBackground(side);
  const auto surface = NewGrid<openvdb::FloatGrid>(
      "surface", outside, openvdb::GRID_LEVEL_SET, transform);
  const auto density = NewGrid<openvdb::FloatGrid>(
      "density", 0, openvdb::GRID_FOG_VOLUME, transform);
  const auto color = NewGrid<openvdb::Vec3SGrid>(
      "color", openvdb::Vec3s(0.0f), openvdb::GRID_UNKNOWN, transform);
  std::vector<openvdb::Coord> crossings;
  for (std::vector<Block>& stack : AllBlocks(model, side)) {
    for (Block& block : stack) {
      if (block.surface == nullptr) {
        surface->tree().addTile(1, block.origin, -outside, /*active=*/false);
        density->tree().addTile(1, block.origin, 1, /*active=*/true);
        continue;
      }
      crossings.insert(crossings.end(), block.crossings.begin(),
                       block.crossings.end());
      surface->tree().addLeaf(block.surface.release());
      if (!block.density->isEmpty()) {
        density->tree().addLeaf(block.density.release());
      }
      if (!block.color->isEmpty()) color->tree().addLeaf(block.color.release());
    }
  }
  CompleteLevelSet(std::move(crossings), *surface);
  return {density, surface, color};
}

// OpenVDB stamps each file with a random UUID. Ours follows the content.
void ReplaceUuid(std::string& file) {
  constexpr size_t kOffset = 21;
  constexpr size_t kLength = 36;
  const std::string content = fmt::format(
      "{:036x}", std::hash<std::string_view>()(
                     std::string_view(file).substr(kOffset + kLength)));
  for (size_t i = 0; i < kLength; ++i) {
    if (file[kOffset + i] != '-') file[kOffset + i] = content[i];
  }
}

}  // namespace

void PrepareVdb() { openvdb::initialize(); }

std::string EncodeVdb(const PaintedVolume& model, const Placement& placement) {
  const StageTimer timer("vdb");
  PrepareVdb();
  // In memory, since OpenVDB does not report a failed write to a file.
  std::ostringstream bytes;
  bytes.exceptions(std::ios::badbit);
  openvdb::io::Stream stream(bytes);
  // Blosc would double the time, to save a tenth of the size.
  stream.setCompression(openvdb::io::COMPRESS_ACTIVE_MASK);
  stream.write(BuildGrids(model, placement));
  std::string file = std::move(bytes).str();
  ReplaceUuid(file);
  return file;
}

}  // namespace eyebake
