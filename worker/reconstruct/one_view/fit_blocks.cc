#include "worker/reconstruct/one_view/fit_blocks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "worker/reconstruct/one_view/residual.h"

namespace eyebake {
namespace {

constexpr int kMostRounds = 22;
// In cells. A block must gain this much, and each way in which it is not plain
// this share of its volume.
constexpr float kBlockCost = 22;
constexpr float kFreedomCost = 0.012F;
constexpr float kThinnest = 0.3F;

float CostOf(const Block& block) {
  const glm::bvec2 tapers = glm::notEqual(block.top, block.base);
  const int freedoms = (block.centre.x != 0) + (block.centre.y != 0) +
                       (block.base.x != block.base.y) * (block.round ? 4 : 1) +
                       tapers.x + tapers.y +
                       (glm::any(tapers) && block.top.x * block.top.y != 0) +
                       2 * (block.bulge != 0) + (block.low != 0);
  return kBlockCost + freedoms * (1 + kFreedomCost * block.Volume());
}

// Calls `visit` with each change of `step` cells.
void ForEachNudge(float step, auto visit) {
  for (const glm::vec2 along :
       {glm::vec2(step, 0), glm::vec2(0, step), glm::vec2(step)}) {
    // Its middle stays, or else one of its faces does.
    for (const float shift : {0.0F, 1.0F, -1.0F}) {
      if (shift != 0 && along.x == along.y) continue;
      visit([&](Block& b) {
        b.base += along / 2.0F, b.top += along / 2.0F,
            b.centre += along * shift / 2.0F;
      });
    }
    visit([&](Block& b) { b.base += along; });
    visit([&](Block& b) { b.top += along; });
    visit([&](Block& b) { b.base += along / 2.0F, b.top -= along / 2.0F; });
    visit([&](Block& b) { b.centre += along; });
  }
  visit([&](Block& b) { b.centre += glm::vec2(step, -step); });
  visit([&](Block& b) { b.low += step; });
  visit([&](Block& b) { b.high += step; });
  visit([&](Block& b) {
    b.top += (b.top - b.base) * step / (b.high - b.low), b.high += step;
  });
  visit(
      [&](Block& b) { b.bulge = glm::clamp(b.bulge + step / 2, 0.0F, 1.0F); });
}

// The same with each that makes it plainer, or of another kind.
void ForEachSnap(auto visit) {
  for (int axis = 0; axis < 2; ++axis) {
    visit([&](Block& b) { b.centre[axis] = 0; });
    visit([&](Block& b) {
      b.base[axis] = b.top[axis] = (b.base[axis] + b.top[axis]) / 2;
    });
    visit([&](Block& b) {
      b.high += (b.high - b.low) * b.top[axis] / (b.base[axis] + 1),
          b.top[axis] = 0;
    });
  }
  visit([](Block& b) {
    b.base = glm::vec2(b.base.x + b.base.y) / 2.0F,
    b.top = glm::vec2(b.top.x + b.top.y) / 2.0F;
  });
  visit([](Block& b) { b.low = 0; });
  visit([](Block& b) { b.bulge = 0; });
  visit([](Block& b) {
    const float scale = std::exchange(b.round, !b.round) ? 0.85F : 1.13F;
    b.base *= scale, b.top *= scale;
  });
}

// A block, and what it gains over its cost.
struct Fitted {
  Block block;
  float merit = 0;
};

// By pattern search, from steps of `step` cells down.
Fitted Improved(const Block& start, float step, const Residual& residual) {
  const SiteGrid& grid = residual.grid();
  Fitted best{start, residual.Gain(start) - CostOf(start)};
  const auto attempt = [&](auto change) {
    Block block = best.block;
    change(block);
    block.base = glm::max(block.base, kThinnest);
    block.top = glm::max(block.top, 0.0F);
    block.low = std::max(block.low, 0.0F);
    const glm::vec2 reach =
        glm::abs(block.centre) + glm::max(block.base, block.top);
    if (block == best.block || block.high < block.low + kThinnest ||
        block.high > grid.height() ||
        std::max(reach.x, reach.y) > grid.radius())
      return;
    const float merit = residual.Gain(block) - CostOf(block);
    if (merit > best.merit + 0.05F) best = {block, merit};
  };
  for (int sweep = 0; step > 0.2F && sweep < 40; ++sweep) {
    const float before = best.merit;
    ForEachNudge(step, attempt);
    ForEachNudge(-step, attempt);
    ForEachSnap(attempt);
    if (best.merit < before + 0.003F * std::abs(before) + 0.5F) step /= 2;
  }
  return best;
}

class Fitter {
 public:
  explicit Fitter(Residual residual) : residual_(std::move(residual)) {}

  std::vector<Block> Run() && {
    for (int round = 1; round <= kMostRounds && Add(); ++round) {
      if (round <= 3) Split(blocks_.size() - 1, 2);
      if (round % 4 == 1) RefitAll();
    }
    RefitAll();
    DropLoose();
    return std::move(blocks_);
  }

 private:
  bool Add() {
    residual_.Explain(blocks_);
    Fitted best;
    const auto consider = [&](const Fitted& fitted) {
      if (fitted.merit > best.merit) best = fitted;
    };
    for (Block seed : residual_.Seeds()) {
      const float step = blocks_.size() < 3 ? 4 : 2;
      consider(Improved(seed, step, residual_));
      seed.round = true;
      if (blocks_.size() < 3) consider(Improved(seed, step, residual_));
    }
    if (best.merit > 0) blocks_.push_back(best.block);
    return best.merit > 0;
  }

  // As one of the blocks, with the others as they are.
  Fitted Refitted(size_t index, float step) {
    std::vector<Block> others = blocks_;
    others.erase(others.begin() + index);
    residual_.Explain(others);
    return Improved(blocks_[index], step, residual_);
  }

  void RefitAll() {
    for (size_t i = 0; i < blocks_.size();) {
      const Fitted fitted = Refitted(i, 1);
      blocks_[i] = fitted.block;
      if (fitted.merit > 0) {
        ++i;
      } else {
        blocks_.erase(blocks_.begin() + i);
      }
    }
  }

  // One block is a poor mean of walls and their roof, and no step leads from it
  // to the two.
  void Split(size_t index, int depth) {
    const std::vector<Block> whole = blocks_;
    const Block block = whole[index];
    if (depth == 0 || block.high - block.low < 6) return;
    float most = Refitted(index, 0).merit;
    std::vector<Block> best = whole;
    for (const float share : {0.3F, 0.55F, 0.78F}) {
      blocks_ = whole;
      Block& upper = blocks_.emplace_back(block);
      upper.low = blocks_[index].high = glm::mix(block.low, block.high, share);
      upper.base = blocks_[index].top = block.SizeAt(upper.low);
      blocks_[index].base = blocks_[index].top =
          (block.base + upper.base) / 2.0F;
      blocks_[index].bulge = 0;
      upper = Refitted(whole.size(), 2).block;
      blocks_[index] = Refitted(index, 2).block;
      const Fitted refitted = Refitted(whole.size(), 1);
      upper = refitted.block;
      std::vector<Block> others = whole;
      others.erase(others.begin() + index);
      residual_.Explain(others);
      const float merit =
          refitted.merit + Improved(blocks_[index], 0, residual_).merit;
      if (merit > most) std::tie(most, best) = std::pair(merit, blocks_);
    }
    blocks_ = best;
    if (best.size() == whole.size()) return;
    Split(whole.size(), depth - 1);
    Split(index, depth - 1);
  }

  static bool Touch(const Block& a, const Block& b) {
    constexpr float kGap = 0.6F;
    const float low = std::max(a.low, b.low);
    const float high = std::min(a.high, b.high);
    return low <= high + kGap &&
           std::ranges::any_of(std::array{low, high}, [&](float z) {
             return glm::all(glm::lessThan(glm::abs(a.centre - b.centre),
                                           a.SizeAt(z) + b.SizeAt(z) + kGap));
           });
  }

  // From the lowest up, a block in the air reaches down to the highest thing
  // under it, unless it is too small to matter.
  void DropLoose() {
    std::ranges::stable_sort(blocks_, {}, &Block::low);
    float volume = 0;
    for (const Block& block : blocks_) volume += block.Volume();
    std::vector<Block> standing;
    for (Block block : blocks_) {
      const auto stands = [&] {
        return block.low == 0 ||
               std::ranges::any_of(standing, [&](const Block& other) {
                 return Touch(block, other);
               });
      };
      if (!stands() && block.Volume() < 0.004F * volume) continue;
      while (!stands()) block.low = std::max(block.low - 0.5F, 0.0F);
      standing.push_back(block);
    }
    blocks_ = std::move(standing);
  }

  Residual residual_;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> FitBlocks(const View& view, const SiteGrid& grid,
                             const Field& logits) {
  return Fitter(Residual(view, grid, logits)).Run();
}

}  // namespace eyebake
