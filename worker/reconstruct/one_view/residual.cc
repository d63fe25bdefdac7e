#include "worker/reconstruct/one_view/residual.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <limits>
#include <numeric>
#include <tuple>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Of the picture, along a cell's side.
constexpr float kSamples = 2.5F;
// A cell's area of the outline is worth a block this many cells deep, and one
// of the background costs so many.
constexpr float kOutlineWorth = 6;
constexpr float kBackgroundCost = 7;
// Added to each logit. A wall is somewhere, even if the prior is unsure of
// every place where it may be.
constexpr float kBias = 0.8F;

// From -1 to 1 as the prior is sure, with a tail that tells the unlikely from
// the impossible.
float WeightOf(float logit) {
  return logit / (1 + std::abs(logit)) + 0.04F * std::min(logit, 0.0F);
}

float Interpolate(std::span<const float> sums, float at) {
  const float inside = glm::clamp(at, 0.0F, sums.size() - 1.001F);
  const int index = static_cast<int>(inside);
  return glm::mix(sums[index], sums[index + 1], inside - index);
}

}  // namespace

Residual::Residual(const View& view, const SiteGrid& grid, const Field& logits)
    : grid_(grid),
      weights_(grid, 0),
      ray_(grid.GridDirection(view.camera.Ray())) {
  weights_.ForEachCell([&](glm::ivec3 cell) {
    weights_[cell] = WeightOf(logits[cell] + kBias);
  });
  constexpr int kMargin = 16;
  const float pitch = grid.cell() / kSamples;
  const Image<Rgba>& color = view.frame.color;
  for (int axis = 0; axis < 3; ++axis)
    projection_[axis] = view.camera.FrameDirection(
        grid.UnitDirection(glm::mat3(kSamples)[axis]));
  origin_ =
      (glm::vec2(view.camera.FrameFromUnit(grid.UnitFromGrid(glm::vec3(0)))) +
       view.frame.pivot) /
          pitch +
      float{kMargin};
  worth_ = {static_cast<int>(color.width() / pitch) + 2 * kMargin,
            static_cast<int>(color.height() / pitch) + 2 * kMargin};
  ForEachPixel(worth_, [&](int x, int y) {
    const glm::ivec2 pixel =
        glm::floor((glm::vec2(x, y) + (0.5F - kMargin)) * pitch);
    const bool is_solid =
        color.Contains(pixel.x, pixel.y) && IsSolid(color(pixel.x, pixel.y));
    worth_(x, y) =
        (is_solid ? kOutlineWorth : -kBackgroundCost) / (kSamples * kSamples);
  });
}

glm::vec2 Residual::Project(glm::vec3 point) const {
  return origin_ + projection_ * point;
}

void Residual::ForEachRow(const Block& block, auto visit) const {
  std::vector<glm::vec2> points;
  for (const glm::vec3 corner : block.Corners())
    points.push_back(Project(corner));
  std::ranges::sort(
      points, {}, [](glm::vec2 point) { return std::pair(point.y, point.x); });
  // The convex hull's two sides, by Andrew's monotone chain.
  std::array<std::vector<glm::vec2>, 2> sides;
  for (int i = 0; i < 2; ++i) {
    std::vector<glm::vec2>& side = sides[i];
    side.reserve(points.size());
    for (const glm::vec2 point : points) {
      for (; side.size() >= 2; side.pop_back()) {
        const glm::vec2 last = side.back() - side.end()[-2];
        const glm::vec2 next = point - side.back();
        if ((last.x * next.y - last.y * next.x) * (2 * i - 1) > 0) break;
      }
      side.push_back(point);
    }
  }
  std::array<size_t, 2> reached = {1, 1};
  const int end = std::min(FloorToInt(points.back().y + 0.5F), worth_.height());
  for (int row = std::max(FloorToInt(points[0].y + 0.5F), 0); row < end;
       ++row) {
    glm::vec2 span(0);
    for (int i = 0; i < 2; ++i) {
      while (reached[i] + 1 < sides[i].size() &&
             sides[i][reached[i]].y < row + 0.5F)
        ++reached[i];
      const glm::vec2 from = sides[i][reached[i] - 1];
      const glm::vec2 to = sides[i][reached[i]];
      span[i] = glm::mix(
          from.x, to.x, (row + 0.5F - from.y) / std::max(to.y - from.y, 1e-4F));
    }
    visit(row, span[0], span[1]);
  }
}

void Residual::Explain(std::span<const Block> blocks) {
  const int radius = grid_.radius();
  Image<float> open(2 * radius, 2 * radius);
  levels_.resize(grid_.height(), {2 * radius + 1, 2 * radius + 1});
  for (int z = 0; z < grid_.height(); ++z) {
    std::ranges::fill(open.pixels(), 1);
    for (const Block& block : blocks) {
      const float share =
          std::min<float>(block.high, z + 1) - std::max<float>(block.low, z);
      if (share <= 0) continue;
      const glm::vec2 size = glm::max(block.SizeAt(z + 0.5F), 0.05F);
      const glm::ivec2 first =
          glm::max(block.centre - size + 1.0F * radius, 0.0F);
      const glm::ivec2 last =
          glm::min(block.centre + size + 1.0F * radius, 2.0F * radius - 1);
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const glm::vec2 aside =
              glm::abs(glm::vec2(x, y) + (0.5F - radius) - block.centre);
          const glm::vec2 within =
              block.round
                  ? glm::vec2((1 - glm::length(aside / size)) * size.x, 1)
                  : size - aside;
          const glm::vec2 covered = glm::clamp(within + 0.5F, 0.0F, 1.0F);
          open(x, y) =
              std::max(open(x, y) - share * covered.x * covered.y, 0.0F);
        }
      }
    }
    Image<float>& sums = levels_[z];
    for (int y = 0; y < 2 * radius; ++y) {
      float row = 0;
      for (int x = 0; x < 2 * radius; ++x) {
        row += open(x, y) * weights_[{x - radius, y - radius, z}];
        sums(x + 1, y + 1) = sums(x + 1, y) + row;
      }
    }
  }
  rows_ = worth_.Crop({-1, 0, worth_.width() + 1, worth_.height()});
  for (const Block& block : blocks) {
    ForEachRow(block, [&](int y, float left, float right) {
      const int end = std::min(FloorToInt(right + 0.5F), worth_.width());
      for (int x = std::max(FloorToInt(left + 0.5F), 0); x < end; ++x)
        rows_(x + 1, y) = std::min(rows_(x + 1, y), 0.0F);
    });
  }
  for (int y = 0; y < rows_.height(); ++y)
    std::partial_sum(rows_.row(y).begin(), rows_.row(y).end(),
                     rows_.row(y).begin());
}

float Residual::Integral(int z, glm::vec2 low, glm::vec2 high) const {
  const Image<float>& sums = levels_[z];
  const auto radius = static_cast<float>(grid_.radius());
  const auto up_to = [&](float y) {
    const float inside = glm::clamp(y + radius, 0.0F, 2 * radius - 0.001F);
    const auto along = [&](int row) {
      return Interpolate(sums.row(row), high.x + radius) -
             Interpolate(sums.row(row), low.x + radius);
    };
    const int row = static_cast<int>(inside);
    return glm::mix(along(row), along(row + 1), inside - row);
  };
  return up_to(high.y) - up_to(low.y);
}

float Residual::VolumeGain(const Block& block) const {
  float gain = 0;
  for (int z = static_cast<int>(block.low);
       z < block.high && z < grid_.height(); ++z) {
    const float bottom = std::max<float>(block.low, z);
    const float share = std::min<float>(block.high, z + 1) - bottom;
    const glm::vec2 size = block.SizeAt(bottom + share / 2);
    const auto box = [&](glm::vec2 part) {
      return share * Integral(z, block.centre - size * part,
                              block.centre + size * part);
    };
    // A cross of two boxes stands for a circle.
    gain += block.round ? box({0.97F, 0.58F}) + box({0.58F, 0.97F}) -
                              box({0.58F, 0.58F})
                        : box({1, 1});
  }
  return gain;
}

float Residual::Gain(const Block& block) const {
  float gain = VolumeGain(block);
  ForEachRow(block, [&](int y, float left, float right) {
    gain += Interpolate(rows_.row(y), right) - Interpolate(rows_.row(y), left);
  });
  return gain;
}

std::vector<Block> Residual::Seeds() const {
  const auto cube = [](glm::vec3 centre, float half) {
    return Block{centre, glm::vec2(half), glm::vec2(half),
                 std::max(centre.z - half, 0.0F),
                 std::max(centre.z, 0.0F) + half};
  };
  const auto best_of = [](float& most, Block& best, float gain,
                          const Block& block) {
    if (gain > most) std::tie(most, best) = std::pair(gain, block);
  };
  std::vector<Block> seeds;
  float most = 0;
  Block best;
  weights_.ForEachCell([&](glm::ivec3 cell) {
    if (((cell.x | cell.y | cell.z) & 1) != 0 || weights_[cell] <= 0) return;
    const Block block = cube(CentreOf(cell), 2.5F);
    best_of(most, best, VolumeGain(block), block);
  });
  if (most > 0) seeds.push_back(best);

  Image<float> bare(worth_.width(), worth_.height());
  ForEachPixel(bare, [&](int x, int y) {
    bare(x, y) = std::max(rows_(x + 1, y) - rows_(x, y), 0.0F);
  });
  bare = BoxSums(BoxSums(bare, 2), 1);
  const auto widest =
      std::ranges::max_element(bare.pixels()) - bare.pixels().begin();
  const glm::vec2 pixel =
      glm::vec2(widest % bare.width(), widest / bare.width()) + 0.5F;
  const glm::vec3 on_ray =
      (pixel - origin_) * projection_ / (kSamples * kSamples);
  most = std::numeric_limits<float>::lowest();
  for (int step = -2 * grid_.height(); step < 2 * grid_.height(); ++step) {
    const glm::vec3 point = on_ray + ray_ * static_cast<float>(step);
    if (point.z < -0.5F || point.z > grid_.height() ||
        glm::length(glm::vec2(point)) > grid_.radius() - 1)
      continue;
    best_of(most, best, weights_.Sample(point), cube(point, 0.8F));
  }
  seeds.push_back(best);
  return seeds;
}

}  // namespace eyebake
