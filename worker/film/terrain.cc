#include "worker/film/terrain.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "worker/film/triangle.h"

namespace eyebake {
namespace {

constexpr float kTerrainTolerancePixels = 1;
// No square is split that spans less.
constexpr float kSmallestPixels = 16;
// A square is 2 to the power of its level cells a side.
constexpr int kLowestLevel = -6;
constexpr int kHighestLevel = 20;
// No true picture comes near this, but a script may hold any camera.
constexpr int kMaxSplitsPerRow = 1000;
// A pixel that is this much farther than those on both sides is in a crack.
constexpr float kCrackDepth = 1.01f;

// With its corners as Lens::Project gives them.
EYEBAKE_ALSO_AVX2 void FillVisible(const std::array<glm::vec3, 3>& points,
                                   const std::array<glm::vec3, 3>& places,
                                   const Lens& lens, Image<float>& nearness) {
  if (!FacesCamera(places[0], places[1], places[2])) return;
  // Nearness is linear in the picture. The plane gives it more exactly than a
  // thin triangle's corners do.
  const glm::vec3 normal =
      glm::cross(points[1] - points[0], points[2] - points[0]);
  const float scale =
      1 / (glm::dot(normal, points[0] - lens.eye()) * lens.focal());
  const float per_x = scale * glm::dot(normal, lens.right());
  const float per_y = -scale * glm::dot(normal, lens.up());
  const float at_middle =
      scale * lens.focal() * glm::dot(normal, lens.forward());
  const glm::vec2 middle =
      glm::vec2(lens.width() - 1, lens.height() - 1) / 2.0f;
  const float nearest = std::max({places[0].z, places[1].z, places[2].z});
  ScanTriangle(
      places[0], places[1], places[2], lens, [&](int y, PixelRange columns) {
        const float first =
            at_middle + per_y * (static_cast<float>(y) - middle.y);
        const float left = static_cast<float>(columns.begin) - middle.x;
        float* row = &nearness(columns.begin, y);
        for (int x = 0; x < columns.size(); ++x) {
          row[x] = std::max(
              row[x], std::min(nearest,
                               first + per_x * (left + static_cast<float>(x))));
        }
      });
}

// Draws what is in front of the camera of a triangle that reaches behind it.
void FillClipped(const std::array<glm::vec3, 3>& points, const Lens& lens,
                 Image<float>& nearness) {
  constexpr float kCut = 2 * Lens::kNear;
  std::array<glm::vec3, 4> kept;
  size_t count = 0;
  for (size_t i = 0; i < 3; ++i) {
    const glm::vec3 from = points[i];
    const glm::vec3 to = points[(i + 1) % 3];
    const float near = lens.Depth(from) - kCut;
    const float far = lens.Depth(to) - kCut;
    if (near > 0) kept[count++] = from;
    if ((near > 0) != (far > 0)) {
      kept[count++] = glm::mix(from, to, near / (near - far));
    }
  }
  for (size_t i = 2; i < count; ++i) {
    FillVisible(points,
                {lens.Project(kept[0]), lens.Project(kept[i - 1]),
                 lens.Project(kept[i])},
                lens, nearness);
  }
}

// Squares of two sizes do not quite meet, by up to two pixels of height. From
// above, such a crack may run any way.
EYEBAKE_ALSO_AVX2 void MendCracks(Image<float>& nearness) {
  const int width = nearness.width();
  const int last = nearness.height() - 1;
  std::vector<float> padded(width + 3);
  for (int y = 0; y <= last; ++y) {
    float* row = &nearness(0, y);
    std::copy_n(row, width, &padded[1]);
    const float* beside = padded.data();
    const float* above = &nearness(0, std::max(y - 1, 0));
    const float* below = &nearness(0, y + 2 <= last ? y + 2 : y - 1);
    for (int x = 0; x < width; ++x) {
      const float around = std::max(std::min(above[x], below[x]),
                                    std::min(beside[x], beside[x + 3]));
      row[x] = row[x] * kCrackDepth < around ? around : row[x];
    }
  }
}

}  // namespace

struct Terrain::Square {
  // Its north-west corner in the grid.
  glm::vec2 corner;
  int level;
  float side;
  // North-west, north-east, south-west and south-east.
  std::array<float, 4> heights;
};

Terrain::Terrain(const HeightField& ground) : ground_(ground) {
  const glm::ivec2 cells(ground.heights().width(), ground.heights().height());
  for (int level = 1; level <= kHighestLevel && !ground.level(); ++level) {
    const int side = 1 << level;
    const glm::ivec2 count = (cells + side - 1) / side + 2;
    Image<float> errors(count.x, count.y);
    for (int y = 0; y < count.y; ++y) {
      for (int x = 0; x < count.x; ++x) {
        const glm::ivec2 corner = (glm::ivec2(x, y) - 1) * side;
        const auto at = [&](int i, int j) {
          const glm::ivec2 cell = glm::clamp(
              corner + glm::ivec2(i, j) * (side / 2), glm::ivec2(0), cells - 1);
          return ground.heights()(cell.x, cell.y);
        };
        const float off = std::max(
            {std::abs(at(1, 0) - (at(0, 0) + at(2, 0)) / 2),
             std::abs(at(1, 2) - (at(0, 2) + at(2, 2)) / 2),
             std::abs(at(0, 1) - (at(0, 0) + at(0, 2)) / 2),
             std::abs(at(2, 1) - (at(2, 0) + at(2, 2)) / 2),
             std::abs(at(1, 1) -
                      (at(0, 0) + at(2, 0) + at(0, 2) + at(2, 2)) / 4)});
        float within = 0;
        for (int i = 0; i < 4; ++i) {
          within = std::max(
              within, ErrorOf(corner + glm::ivec2(i & 1, i >> 1) * (side / 2),
                              level - 1));
        }
        errors(x, y) = off + within;
      }
    }
    errors_.push_back(std::move(errors));
  }
}

float Terrain::ErrorOf(glm::vec2 corner, int level) const {
  if (level < 1) return 0;
  const Image<float>& errors = errors_[level - 1];
  const glm::vec2 place = corner * (1 / static_cast<float>(1 << level)) + 1.0f;
  const auto index = [](float value, int count) {
    return static_cast<int>(
        std::clamp(value, 0.0f, static_cast<float>(count - 1)));
  };
  return errors(index(place.x, errors.width()),
                index(place.y, errors.height()));
}

void Terrain::Draw(const Lens& lens, float range,
                   Image<float>& nearness) const {
  for (int y = 0; y < lens.height(); ++y) {
    const std::optional<PlaneRow> row =
        lens.Meet(y, ground_.lowest() - lens.eye().z);
    std::ranges::fill(nearness.row(y), row ? 1 / row->depth : 0);
  }
  if (ground_.level()) return;

  const float cell = std::min(ground_.cell().x, ground_.cell().y);
  int level = 0;
  while (level < kHighestLevel &&
         cell * static_cast<float>(1 << level) < range) {
    ++level;
  }
  const auto side = static_cast<float>(1 << level);
  int splits = kMaxSplitsPerRow * lens.height();
  const glm::vec2 home = glm::floor(ground_.GridFromWorld(lens.eye()) / side);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      Square square{(home + glm::vec2(x, y)) * side, level, side};
      for (int i = 0; i < 4; ++i) {
        square.heights[i] =
            ground_.AtGrid(square.corner + side * glm::vec2(i & 1, i >> 1));
      }
      Visit(square, lens, splits, nearness);
    }
  }
  MendCracks(nearness);
}

void Terrain::Visit(const Square& square, const Lens& lens, int& splits,
                    Image<float>& nearness) const {
  const auto& [corner, level, side, heights] = square;
  const float error = ErrorOf(corner, level);
  const auto [low, high] = std::ranges::minmax(heights);
  const glm::vec3 middle(ground_.WorldFromGrid(corner + side / 2),
                         (low + high) / 2);
  const glm::vec3 half(side / 2 * ground_.cell(), (high - low) / 2 + error);
  if (!lens.Touches(middle, glm::length(half))) return;

  const float distance =
      glm::length(glm::max(glm::abs(lens.eye() - middle) - half, glm::vec3(0)));
  const float pixel = distance / lens.focal();
  const float width = 2 * std::max(half.x, half.y);
  const float twist =
      std::abs(heights[0] + heights[3] - heights[1] - heights[2]) / 4;
  // The last keeps corners that are behind the camera within a float's reach.
  if (splits > 0 && level > kLowestLevel && width > kSmallestPixels * pixel &&
      (error + twist > kTerrainTolerancePixels * pixel ||
       width > 4 * distance)) {
    --splits;
    const float step = side / 2;
    const auto at = [&](int x, int y) {
      return ground_.AtGrid(square.corner + step * glm::vec2(x, y));
    };
    const float grid[3][3] = {{heights[0], at(1, 0), heights[1]},
                              {at(0, 1), at(1, 1), at(2, 1)},
                              {heights[2], at(1, 2), heights[3]}};
    for (int y = 0; y < 2; ++y) {
      for (int x = 0; x < 2; ++x) {
        Visit(
            {corner + step * glm::vec2(x, y),
             level - 1,
             step,
             {grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]}},
            lens, splits, nearness);
      }
    }
    return;
  }

  std::array<glm::vec3, 4> points;
  std::array<glm::vec3, 4> places;
  for (int i = 0; i < 4; ++i) {
    points[i] = {
        ground_.WorldFromGrid(corner + side * glm::vec2(i & 1, i >> 1)),
        heights[i]};
    places[i] = lens.Project(points[i]);
  }
  for (const auto [a, b, c] : {std::array{0, 2, 3}, std::array{0, 3, 1}}) {
    if (std::min({places[a].z, places[b].z, places[c].z}) > 0) {
      FillVisible({points[a], points[b], points[c]},
                  {places[a], places[b], places[c]}, lens, nearness);
    } else {
      FillClipped({points[a], points[b], points[c]}, lens, nearness);
    }
  }
}

}  // namespace eyebake
