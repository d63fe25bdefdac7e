#include "worker/export/vdb/vdb.h"

#include <openvdb/io/Stream.h>
#include <openvdb/math/Stencils.h>
#include <openvdb/openvdb.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>
#include <vector>

#include "common/digest.h"
#include "common/stopwatch.h"

namespace eyebake {
namespace {

using FloatLeaf = openvdb::FloatTree::LeafNodeType;
using ColorLeaf = openvdb::Vec3STree::LeafNodeType;

constexpr int kSide = FloatLeaf::DIM;
// OpenVDB's tools need a band this wide to each side, in voxels.
constexpr float kHalfWidth = 3;
// A distance of 0 would be inside to some of them and outside to others.
constexpr float kLeastDistance = 1e-3f;
// Every voxel that the surface passes through is this near it, in voxels.
constexpr float kColorBand = 0.9f;

// x^2.4 is x^2 times the fifth root of x^2, and Newton's method finds that root
// with the same bits on every machine, which pow() does not promise.
constexpr std::array<float, 256> kLinearFromSrgb = [] {
  std::array<float, 256> table{};
  for (int level = 0; level < 256; ++level) {
    const double encoded = level / 255.0;
    const double x = (encoded + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 24; ++i) {
      root = (4 * root + x * x / (root * root * root * root)) / 5;
    }
    table[level] = encoded <= 0.04045 ? encoded / 12.92 : x * x * root;
  }
  return table;
}();

// One leaf's worth of each grid. With no leaves, it is wholly inside.
struct Block {
  openvdb::Coord origin;
  std::unique_ptr<FloatLeaf> surface;
  std::unique_ptr<FloatLeaf> density;
  std::unique_ptr<ColorLeaf> color;
  // The voxels that have a neighbour across the surface.
  std::vector<openvdb::Coord> crossings;
};

// A block's distances with a border of one voxel, for the gradient.
class Neighbourhood {
 public:
  Neighbourhood(const Volume& volume, openvdb::Coord origin) {
    for (int x = -1; x <= kSide; ++x) {
      for (int y = -1; y <= kSide; ++y) {
        volume.ReadColumn(origin.x() + x, origin.y() + y, origin.z() - 1,
                          distances_[x + 1][y + 1]);
      }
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

  bool IsCrossing(int x, int y, int z) const {
    const auto around = Around(x, y, z);
    const bool inside = (*this)(x, y, z) < 0;
    return std::ranges::any_of(
        around, [&](float other) { return (other < 0) != inside; });
  }

  // The volume's band is a voxel narrower than the file's. The rest follows
  // from the neighbours, as in fast marching.
  float Widened(int x, int y, int z) const {
    const float own = (*this)(x, y, z);
    if (std::abs(own) < Volume::kBand)
      return std::abs(own) < kLeastDistance ? kLeastDistance : own;
    const auto around = Around(x, y, z);
    const float side = std::copysign(1.0f, own);
    std::array<float, 3> nearest;
    for (size_t axis = 0; axis < 3; ++axis) {
      nearest[axis] =
          std::min(side * around[2 * axis], side * around[2 * axis + 1]);
    }
    std::ranges::sort(nearest);
    float distance = kHalfWidth;
    float count = 0;
    float sum = 0;
    float squares = 0;
    for (const float next : nearest) {
      if (next >= std::min(distance, Volume::kBand)) break;
      ++count;
      sum += next;
      squares += next * next;
      distance = (sum + std::sqrt(sum * sum - count * (squares - 1))) / count;
    }
    return side * std::max(distance, Volume::kBand);
  }

 private:
  std::array<float, 6> Around(int x, int y, int z) const {
    const Neighbourhood& at = *this;
    return {at(x - 1, y, z), at(x + 1, y, z), at(x, y - 1, z),
            at(x, y + 1, z), at(x, y, z - 1), at(x, y, z + 1)};
  }

  float distances_[kSide + 2][kSide + 2][kSide + 2];
};

// Rounded up to what a half float holds, since it is saved as one.
float Background(float voxel) {
  openvdb::math::half width(kHalfWidth * voxel);
  if (width < double{kHalfWidth} * voxel) width.setBits(width.bits() + 1);
  return width;
}

Block SurfaceBlock(const Model& model, openvdb::Coord origin) {
  const float voxel = model.volume.voxel();
  const float background = Background(voxel);
  const Neighbourhood distances(model.volume, origin);
  Block block{origin, std::make_unique<FloatLeaf>(origin),
              std::make_unique<FloatLeaf>(origin, 0.0f),
              std::make_unique<ColorLeaf>(origin, openvdb::Vec3s(0.0f))};
  for (openvdb::Index i = 0; i < FloatLeaf::SIZE; ++i) {
    const openvdb::Coord at = FloatLeaf::offsetToLocalCoord(i);
    const float distance = distances(at.x(), at.y(), at.z());
    const float wide = distances.Widened(at.x(), at.y(), at.z());
    if (std::abs(wide) >= kHalfWidth) {
      block.surface->setValueOff(i, std::copysign(background, wide));
    } else {
      block.surface->setValueOn(i, wide * voxel);
      if (distances.IsCrossing(at.x(), at.y(), at.z()))
        block.crossings.push_back(origin + at);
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
std::vector<Block> BlockStack(const Model& model, int x, int y,
                              glm::ivec3 low) {
  const Volume& volume = model.volume;
  std::vector<bool> in_band((volume.high().z - low.z) / kSide + 1);
  const auto mark = [&](int z, std::span<const float> run) {
    const int last = (z + static_cast<int>(run.size()) - low.z) / kSide;
    for (int i = (z - 1 - low.z) / kSide; i <= last; ++i) in_band[i] = true;
  };
  for (int i = -1; i <= kSide; ++i) {
    for (int j = -1; j <= kSide; ++j) volume.ForEachRun(x + i, y + j, mark);
  }
  std::vector<Block> stack;
  for (int i = 0; i < std::ssize(in_band); ++i) {
    const openvdb::Coord origin(x, y, low.z + i * kSide);
    if (in_band[i]) {
      stack.push_back(SurfaceBlock(model, origin));
    } else if (volume.Distance({x, y, origin.z()}) < 0) {
      stack.push_back({origin});
    }
  }
  return stack;
}

std::vector<std::vector<Block>> AllBlocks(const Model& model) {
  if (model.volume.empty()) return {};
  const glm::ivec3 low = (model.volume.low() - 1) & ~(kSide - 1);
  const glm::ivec3 count = (model.volume.high() - low + kSide) / kSide;
  std::vector<std::vector<Block>> stacks(static_cast<size_t>(count.x) *
                                         count.y);
  tbb::parallel_for(0, count.x * count.y, [&](int i) {
    stacks[i] = BlockStack(model, low.x + i / count.y * kSide,
                           low.y + i % count.y * kSide, low);
  });
  return stacks;
}

// Where solids were cut by one another, or a part is thinner than a voxel, the
// field is no true distance. This nudges the voxels at the surface until its
// gradient is as near 1 as checkLevelSet asks, by the same stencil. A voxel
// changes side only as a last resort, as a lone one must.
void Renormalize(const std::vector<openvdb::Coord>& crossings,
                 openvdb::FloatGrid& grid) {
  // Of the squared gradient. The check allows 0.5, and saving rounds.
  constexpr float kSlack = 0.45f;
  constexpr float kStep = 0.3f;
  constexpr int kMostRounds = 200;
  constexpr int kStencilReach = 3;
  const auto voxel = static_cast<float>(grid.voxelSize()[0]);
  openvdb::math::WenoStencil<openvdb::FloatGrid> stencil(grid);
  auto values = grid.getAccessor();
  std::vector<openvdb::Coord> open = crossings;
  for (int round = 0; round < kMostRounds && !open.empty(); ++round) {
    for (const openvdb::Coord at : std::exchange(open, {})) {
      stencil.moveTo(at);
      const float squared = stencil.normSqGrad();
      if (!stencil.zeroCrossing() || std::abs(squared - 1) <= kSlack) continue;
      const float old = stencil.getCenterValue() / voxel;
      float distance = std::min(std::abs(old) + kStep * (1 - std::sqrt(squared)), Volume::kBand);
      if (distance < kLeastDistance) distance = std::abs(old) > 2 * kLeastDistance ? kLeastDistance : -kLeastDistance;
      values.setValue(at, (old < 0 ? -distance : distance) * voxel);
      for (int step = -kStencilReach; step <= kStencilReach; ++step) {
        open.insert(open.end(),
                    {at.offsetBy(step, 0, 0), at.offsetBy(0, step, 0),
                     at.offsetBy(0, 0, step)});
      }
    }
    std::ranges::sort(open, std::less());
    open.erase(std::unique(open.begin(), open.end()), open.end());
  }
}

template <typename Grid>
typename Grid::Ptr NewGrid(const char* name,
                           typename Grid::ValueType background,
                           openvdb::GridClass grid_class, float voxel) {
  const auto grid = Grid::create(background);
  grid->setName(name);
  grid->setGridClass(grid_class);
  grid->setSaveFloatAsHalf(true);
  grid->setTransform(openvdb::math::Transform::createLinearTransform(voxel));
  grid->transform().postTranslate(openvdb::Vec3d(voxel / 2));
  return grid;
}

openvdb::GridCPtrVec BuildGrids(const Model& model) {
  const float voxel = model.volume.voxel();
  const float outside = Background(voxel);
  const auto surface = NewGrid<openvdb::FloatGrid>(
      "surface", outside, openvdb::GRID_LEVEL_SET, voxel);
  const auto density = NewGrid<openvdb::FloatGrid>(
      "density", 0, openvdb::GRID_FOG_VOLUME, voxel);
  const auto color = NewGrid<openvdb::Vec3SGrid>("color", openvdb::Vec3s(0.0f),
                                                 openvdb::GRID_UNKNOWN, voxel);
  std::vector<openvdb::Coord> crossings;
  for (std::vector<Block>& stack : AllBlocks(model)) {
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
  Renormalize(crossings, *surface);
  return {density, surface, color};
}

// OpenVDB stamps each file with a random UUID. Ours follows the content.
void ReplaceUuid(std::string& file) {
  constexpr size_t kOffset = 21;
  constexpr size_t kLength = 36;
  const Digest content =
      Digest::Of(std::string_view(file).substr(kOffset + kLength));
  for (size_t i = 0; i < kLength; ++i) {
    if (file[kOffset + i] != '-') file[kOffset + i] = content.hex()[i];
  }
}

}  // namespace

void PrepareVdb() { openvdb::initialize(); }

std::string EncodeVdb(const Model& model) {
  const StageTimer timer("vdb");
  PrepareVdb();
  // In memory, since OpenVDB does not report a failed write to a file.
  std::ostringstream bytes;
  bytes.exceptions(std::ios::badbit);
  openvdb::io::Stream stream(bytes);
  // Blosc would double the time, to save a tenth of the size.
  stream.setCompression(openvdb::io::COMPRESS_ACTIVE_MASK);
  stream.write(BuildGrids(model));
  std::string file = std::move(bytes).str();
  ReplaceUuid(file);
  return file;
}

}  // namespace eyebake
