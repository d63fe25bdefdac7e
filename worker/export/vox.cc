// The format is described in github.com/ephtracy/voxel-model.

#include "worker/export/vox.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "common/bytes.h"
#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/export/quantize.h"
#include "worker/model/surface.h"

namespace eyebake {
namespace {

constexpr int kVersion = 150;
constexpr int kTileSide = 256;
// A SIZE chunk, and an XYZI chunk up to its voxels.
constexpr int kTileHeaderBytes = 24 + 16;
// Index 0 means no voxel.
constexpr int kColors = 255;
// Sizes are signed 32-bit numbers, and a voxel takes four bytes.
constexpr int64_t kMaxVoxels = 500'000'000;

// Inside voxels of one column that share a colour: one on the surface, and the
// hidden ones above it.
struct Stack {
  glm::ivec3 base;
  int height;
};

struct PaintedStacks {
  std::vector<Stack> stacks;
  std::vector<Rgba> colors;
};

// Adds one column, given with its four neighbours.
void AddColumn(const PaintedVolume& model, glm::ivec2 place,
               std::vector<float> (&columns)[5], PaintedStacks& painted) {
  const Volume& volume = model.volume;
  const Volume::Extent extent = volume.ColumnExtent(place.x, place.y);
  if (extent.empty()) return;
  constexpr glm::ivec2 kSteps[] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  for (int i = 0; i < 5; ++i) {
    columns[i].resize(extent.size() + 2);
    volume.ReadColumn(place.x + kSteps[i].x, place.y + kSteps[i].y,
                      extent.low - 1, columns[i]);
  }
  const auto& [own, left, right, back, front] = columns;
  for (int i = 1; i <= extent.size(); ++i) {
    if (own[i] >= 0) continue;
    if (std::max({left[i], right[i], back[i], front[i], own[i - 1],
                  own[i + 1]}) < 0) {
      ++painted.stacks.back().height;
      continue;
    }
    const glm::ivec3 voxel(place, extent.low - 1 + i);
    const glm::vec3 normal = DirectionOrUp(
        {right[i] - left[i], front[i] - back[i], own[i + 1] - own[i - 1]});
    const glm::vec3 on_surface = glm::vec3(voxel) + 0.5F - normal * own[i];
    painted.stacks.push_back({voxel, 1});
    painted.colors.push_back(
        model.paint(on_surface * volume.voxel(), normal).color);
  }
}

PaintedStacks PaintStacks(const PaintedVolume& model) {
  PaintedStacks painted;
  std::vector<float> columns[5];
  for (int y = model.volume.low().y; y < model.volume.high().y; ++y) {
    for (int x = model.volume.low().x; x < model.volume.high().x; ++x) {
      AddColumn(model, {x, y}, columns, painted);
    }
  }
  return painted;
}

struct Tile {
  glm::ivec3 corner{0};
  glm::ivec3 size{1};
  // Each is x, y, z and a colour index.
  std::string voxels;
};

// An empty model gets an empty tile, since a file must hold one.
std::vector<Tile> CutTiles(std::span<const Stack> stacks,
                           std::span<const uint8_t> colors) {
  if (stacks.empty()) return {Tile()};
  glm::ivec3 low = stacks[0].base;
  for (const Stack& stack : stacks) low = glm::min(low, stack.base);
  std::map<std::tuple<int, int, int>, Tile> tiles;
  for (size_t i = 0; i < stacks.size(); ++i) {
    glm::ivec3 voxel = stacks[i].base;
    for (const int top = voxel.z + stacks[i].height; voxel.z < top;) {
      const glm::ivec3 corner = low + (voxel - low) / kTileSide * kTileSide;
      Tile& tile = tiles[{corner.z, corner.y, corner.x}];
      tile.corner = corner;
      for (; voxel.z < std::min(top, corner.z + kTileSide); ++voxel.z) {
        tile.size = glm::max(tile.size, voxel - corner + 1);
        AppendBytes<glm::vec<3, uint8_t>>(voxel - corner, tile.voxels);
        AppendBytes<uint8_t>(colors[i] + 1, tile.voxels);
      }
    }
  }
  std::vector<Tile> listed;
  listed.reserve(tiles.size());
  for (auto& [place, tile] : tiles) listed.push_back(std::move(tile));
  return listed;
}

std::string Numbers(std::initializer_list<int64_t> numbers) {
  std::string bytes;
  for (const int64_t number : numbers) AppendBytes<int32_t>(number, bytes);
  return bytes;
}

std::string WithLength(const std::string& text) {
  return Numbers({std::ssize(text)}) + text;
}

void AppendChunk(std::string_view id, const std::string& content,
                 std::string& out) {
  out.append(id).append(Numbers({std::ssize(content), 0})).append(content);
}

// A transform holds a group, which holds a transform and a shape per tile.
void AppendScene(std::span<const Tile> tiles, std::string& out) {
  constexpr int kEmptyDict = 0;
  constexpr int kReserved = -1;
  const auto transform = [&](int node, int layer, const std::string& frame) {
    AppendChunk(
        "nTRN",
        Numbers({node, kEmptyDict, node + 1, kReserved, layer, 1}) + frame,
        out);
  };
  transform(0, /*layer=*/-1, Numbers({kEmptyDict}));
  std::string group = Numbers({1, kEmptyDict, std::ssize(tiles)});
  for (int i = 0; i < std::ssize(tiles); ++i) group += Numbers({2 + 2 * i});
  AppendChunk("nGRP", group, out);
  for (int i = 0; i < std::ssize(tiles); ++i) {
    const glm::ivec3 centre = tiles[i].corner + tiles[i].size / 2;
    transform(
        2 + 2 * i, /*layer=*/0,
        Numbers({1}) + WithLength("_t") +
            WithLength(fmt::format("{} {} {}", centre.x, centre.y, centre.z)));
    AppendChunk("nSHP", Numbers({3 + 2 * i, kEmptyDict, 1, i, kEmptyDict}),
                out);
  }
}

}  // namespace

absl::Status WriteVox(const PaintedVolume& model, const ByteSink& sink) {
  const StageTimer timer("vox");
  const PaintedStacks painted = PaintStacks(model);
  int64_t voxels = 0;
  for (const Stack& stack : painted.stacks) voxels += stack.height;
  if (voxels > kMaxVoxels) {
    return InvalidArgument(
        "the model has {} voxels, and a .vox holds at most {}; raise `voxel`, "
        "or leave vox out of --outputs",
        voxels, kMaxVoxels);
  }
  Paletted colors = ReduceColors(painted.colors, kColors);
  const std::vector<Tile> tiles = CutTiles(painted.stacks, colors.indices);

  std::string scene;
  AppendScene(tiles, scene);
  colors.palette.resize(kColors + 1, {0, 0, 0, 255});
  std::string palette;
  for (const Rgba color : colors.palette) AppendBytes<Rgba>(color, palette);
  AppendChunk("RGBA", palette, scene);

  const int64_t children =
      kTileHeaderBytes * std::ssize(tiles) + 4 * voxels + std::ssize(scene);
  RETURN_IF_ERROR(
      sink("VOX " + Numbers({kVersion}) + "MAIN" + Numbers({0, children})));
  for (const auto& [corner, size, cells] : tiles) {
    std::string head;
    AppendChunk("SIZE", Numbers({size.x, size.y, size.z}), head);
    RETURN_IF_ERROR(
        sink(head + "XYZI" +
             Numbers({4 + std::ssize(cells), 0, std::ssize(cells) / 4})));
    RETURN_IF_ERROR(sink(cells));
  }
  return sink(scene);
}

}  // namespace eyebake
