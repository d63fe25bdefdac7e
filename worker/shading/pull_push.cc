#include "worker/shading/pull_push.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>

namespace eyebake {
namespace {

// The finest cell, in pixels: a few of them average noise away. A large unit
// gets larger ones.
constexpr float kCell = 3;
constexpr float kMostCells = 150000;
constexpr int kPixelStep = 2;
// This many pixels near a point settle its colour.
constexpr float kEnough = 4;

}  // namespace

PullPush::PullPush(std::span<const ViewSampler> samplers, int layers,
                   glm::vec3 low, glm::vec3 high)
    : layers_(layers), low_(low), cells_per_pixel_(1 / kCell) {
  glm::vec3 size = (high - low) * cells_per_pixel_;
  while (size.x * size.y * size.z > kMostCells) {
    cells_per_pixel_ /= 2;
    size /= 2;
  }
  Grid& finest = grids_.emplace_back(MakeGrid(glm::ivec3(size) + 1));
  struct Sample {
    int cell;
    glm::ivec2 pixel;
  };
  std::vector<std::vector<Sample>> samples(samplers.size());
  tbb::parallel_for(size_t{0}, samplers.size(), [&](size_t i) {
    std::vector<Sample> found;
    samplers[i].ForEachPoint(kPixelStep, [&](glm::vec3 point, int x, int y) {
      const glm::vec3 at = (point - low_) * cells_per_pixel_;
      found.push_back(
          {finest.Index(glm::clamp(at, glm::vec3(0), size)), {x, y}});
    });
    samples[i] = std::move(found);
  });
  for (size_t i = 0; i < samplers.size(); ++i) {
    for (const auto [cell, pixel] : samples[i]) {
      ++finest.counts[cell];
      for (int layer = 0; layer < layers_; ++layer) {
        finest.sums[cell * layers_ + layer] +=
            samplers[i].At(layer, pixel.x, pixel.y);
      }
    }
  }
  while (grids_.back().counts.size() > 1)
    grids_.push_back(Halve(grids_.back()));
  // The finest grid is too large to fill, and few of its cells are asked for.
  for (int level = std::ssize(grids_) - 2; level > 0; --level) TopUp(level);
}

void PullPush::TopUp(int level) {
  // Interpolating between full cells must not round to less than enough.
  constexpr float kFull = 1.01f * kEnough;
  Grid& grid = grids_[level];
  tbb::parallel_for(0, grid.size.z, [&](int z) {
    int cell = grid.Index({0, 0, z});
    for (int y = 0; y < grid.size.y; ++y) {
      for (int x = 0; x < grid.size.x; ++x, ++cell) {
        if (grid.counts[cell] >= kFull) continue;
        AddFrom(level + 1, (glm::vec3(x, y, z) + 0.5f) / 2.0f,
                kFull - grid.counts[cell],
                std::span(grid.sums).subspan(
                    static_cast<size_t>(cell) * layers_, layers_));
        grid.counts[cell] = kFull;
      }
    }
  });
}

PullPush::Grid PullPush::MakeGrid(glm::ivec3 size) const {
  const size_t cells = static_cast<size_t>(size.x) * size.y * size.z;
  return {size, std::vector<float>(cells),
          std::vector(cells * layers_, glm::vec4(0))};
}

PullPush::Grid PullPush::Halve(const Grid& fine) const {
  Grid coarse = MakeGrid((fine.size + 1) / 2);
  int from = 0;
  for (int z = 0; z < fine.size.z; ++z) {
    for (int y = 0; y < fine.size.y; ++y) {
      for (int x = 0; x < fine.size.x; ++x, ++from) {
        if (fine.counts[from] == 0) continue;
        const int to = coarse.Index({x / 2, y / 2, z / 2});
        coarse.counts[to] += fine.counts[from];
        for (int layer = 0; layer < layers_; ++layer) {
          coarse.sums[to * layers_ + layer] +=
              fine.sums[from * layers_ + layer];
        }
      }
    }
  }
  return coarse;
}

void PullPush::Add(glm::vec3 point, float weight, Texel sum) const {
  AddFrom(0, (point - low_) * cells_per_pixel_, weight, sum);
}

void PullPush::AddFrom(int level, glm::vec3 at, float weight, Texel sum) const {
  for (const Grid& grid : std::span(grids_).subspan(level)) {
    const glm::vec3 inside =
        glm::clamp(at - 0.5f, glm::vec3(0), glm::vec3(grid.size - 1));
    const glm::ivec3 first = inside;
    const glm::vec3 past = inside - glm::vec3(first);
    std::array<int, 8> cells{};
    std::array<float, 8> shares{};
    float count = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const glm::ivec3 step(i & 1, i >> 1 & 1, i >> 2);
      const glm::vec3 share = glm::abs(glm::vec3(1 - step) - past);
      cells[i] = grid.Index(glm::min(first + step, grid.size - 1));
      shares[i] = share.x * share.y * share.z;
      count += shares[i] * grid.counts[cells[i]];
    }
    at /= 2;
    if (count == 0) continue;
    // This grid gives what it is sure of, and leaves the rest to the next.
    const bool is_last = count >= kEnough || &grid == &grids_.back();
    const float taken = is_last ? weight : weight * count / kEnough;
    for (int layer = 0; layer < std::min<int>(layers_, sum.size()); ++layer) {
      glm::vec4 value(0);
      for (int i = 0; i < 8; ++i) {
        value += grid.sums[cells[i] * layers_ + layer] * shares[i];
      }
      sum[layer] += value * (taken / count);
    }
    if (is_last) return;
    weight -= taken;
  }
}

}  // namespace eyebake
