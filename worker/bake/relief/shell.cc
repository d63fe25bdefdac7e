#include "worker/bake/relief/shell.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Thinner than this many voxels, a slanting sheet would fall through the grid.
constexpr float kThinnest = 2.5F;

// Voxels are ruled in or out in stretches this many pixels long.
constexpr int kTile = 6;

// What the rays of a square of pixels, and of the squares around it, have in
// common.
struct Tile {
  // All are outside the solid beyond these depths.
  float first = std::numeric_limits<float>::max();
  float last = -first;
  // All are inside it between these.
  float core_first = -first;
  float core_last = first;
};

class Shell {
 public:
  Shell(Relief relief, float voxel)
      : camera_(Degrees(180), relief.view.camera.tilt),
        frame_(std::move(relief.view.frame)),
        front_(std::move(relief.view.depth)),
        back_(std::move(relief.back)),
        voxel_(voxel) {
    ForEachPixel(back_, [&](int x, int y) {
      // Reaching the neighbours' fronts closes steep surfaces.
      float back = std::max(back_(x, y), front_(x, y) + kThinnest * voxel);
      ForEachAround(front_, x, y, 1, [&](int u, int v) {
        if (Joined(front_(u, v), front_(x, y)))
          back = std::max(back, front_(u, v));
      });
      back_(x, y) = back;
    });
    SurveyTiles();
  }

  Volume Voxels() const {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    ForEachPixel(front_, [&](int x, int y) {
      if (std::isnan(front_(x, y))) return;
      for (const float w : {front_(x, y), back_(x, y)}) {
        const glm::vec3 point =
            camera_.UnitFromFrame({FromPivot(x, y, frame_.pivot), w});
        low = glm::min(low, point);
        high = glm::max(high, point);
      }
    });
    const glm::ivec3 first = glm::floor(low / voxel_ - Volume::kBand);
    return Volume::FromColumns(
        voxel_, first, glm::ceil(high / voxel_ + Volume::kBand),
        [&](int x, int y, std::span<float> distances) {
          FillColumn((glm::vec3(x, y, first.z) + 0.5F) * voxel_, distances);
        });
  }

  // Of the pixels near the point's ray, the one whose solid is nearest.
  Paint PaintAt(glm::vec3 point) const {
    const glm::vec3 at = camera_.FrameFromUnit(point);
    const glm::vec2 spot = glm::vec2(at) + frame_.pivot;
    Paint paint{.color = {128, 128, 128, 255}};
    float least = std::numeric_limits<float>::max();
    const int radius = 2 + static_cast<int>(voxel_);
    ForEachAround(
        front_, FloorToInt(spot.x), FloorToInt(spot.y), radius,
        [&](int x, int y) {
          if (!IsSolid(frame_.color(x, y))) return;
          const float away =
              std::max({front_(x, y) - at.z, at.z - back_(x, y), 1.0F}) +
              2 * glm::distance(glm::vec2(x, y) + 0.5F, spot);
          if (away >= least) return;
          least = away;
          paint = {frame_.color(x, y),
                   frame_.team.empty() ? uint8_t{0} : frame_.team(x, y)};
        });
    paint.color.a = 255;
    return paint;
  }

 private:
  void SurveyTiles() {
    tiles_ =
        Image<Tile>(front_.width() / kTile + 1, front_.height() / kTile + 1);
    ForEachPixel(front_, [&](int x, int y) {
      const bool on_border = x == 0 || y == 0 || x + 1 == front_.width() ||
                             y + 1 == front_.height();
      ForEachAround(tiles_, x / kTile, y / kTile, 1, [&](int u, int v) {
        Tile& tile = tiles_(u, v);
        if (frame_.color(x, y).a < 255 || on_border)
          tile.core_last = -std::numeric_limits<float>::max();
        if (frame_.color(x, y).a == 0) return;
        tile = {std::min(tile.first, front_(x, y)),
                std::max(tile.last, back_(x, y)),
                std::max(tile.core_first, front_(x, y)),
                std::min(tile.core_last, back_(x, y))};
      });
    });
  }

  // `foot` is the centre of the first voxel, in unit space.
  void FillColumn(glm::vec3 foot, std::span<float> distances) const {
    const glm::vec3 start = camera_.FrameFromUnit(foot);
    const glm::vec3 up = camera_.FrameFromUnit({0, 0, voxel_});
    const size_t stretch = std::max(static_cast<int>(kTile / voxel_), 1);
    const float margin = kTile / 2.0F + Volume::kBand * voxel_;
    for (size_t low = 0; low < distances.size(); low += stretch) {
      const glm::vec3 middle =
          start + up * (static_cast<float>(2 * low + stretch - 1) / 2);
      const glm::ivec2 at = glm::clamp(
          glm::ivec2((glm::vec2(middle) + frame_.pivot) * (1.0F / kTile)),
          {0, 0}, {tiles_.width() - 1, tiles_.height() - 1});
      const Tile& tile = tiles_(at.x, at.y);
      if (middle.z + margin < tile.first || middle.z - margin > tile.last)
        continue;
      const bool inside = middle.z - margin > tile.core_first &&
                          middle.z + margin < tile.core_last;
      for (size_t z = low; z < std::min(low + stretch, distances.size()); ++z) {
        distances[z] = inside ? -Volume::kBand
                              : Distance(start + up * static_cast<float>(z));
      }
    }
  }

  // In voxels, from a point at depth `w` on one pixel's ray.
  float PixelDistance(int x, int y, float w) const {
    if (!front_.Contains(x, y) || frame_.color(x, y).a == 0)
      return Volume::kBand;
    const float along = std::max(front_(x, y) - w, w - back_(x, y)) / voxel_;
    const float across =
        (1 - static_cast<float>(frame_.color(x, y).a) / 127.5F) * Volume::kBand;
    return std::min(std::max(along, across), Volume::kBand);
  }

  // Blending distances, not depths, hangs no skirt from a step in depth.
  float Distance(glm::vec3 in_frame) const {
    const glm::vec2 at = glm::vec2(in_frame) + frame_.pivot - 0.5F;
    const int x = FloorToInt(at.x);
    const int y = FloorToInt(at.y);
    const glm::vec2 part = at - glm::vec2(x, y);
    const auto along_row = [&](int row) {
      return glm::mix(PixelDistance(x, row, in_frame.z),
                      PixelDistance(x + 1, row, in_frame.z), part.x);
    };
    return glm::mix(along_row(y), along_row(y + 1), part.y);
  }

  Camera camera_;
  Frame frame_;
  Image<float> front_;
  Image<float> back_;
  float voxel_;
  Image<Tile> tiles_;
};

}  // namespace

Model MakeShell(Relief relief, float voxel) {
  const auto shell = std::make_shared<const Shell>(std::move(relief), voxel);
  return {shell->Voxels(), [shell](glm::vec3 point, glm::vec3) {
            return shell->PaintAt(point);
          }};
}

}  // namespace eyebake
