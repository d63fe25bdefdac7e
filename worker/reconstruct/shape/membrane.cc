#include "worker/reconstruct/shape/membrane.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "worker/reconstruct/shape/components.h"

namespace eyebake {
namespace {

// The film is relaxed on fewer levels than values are spread over.
constexpr size_t kRelaxedLevels = 6;
constexpr size_t kLevels = 8;
// At the finest level; each coarser one is cheap, and gets more.
constexpr int kSweeps = 5;
constexpr int kMoreSweeps = 12;
// Jacobi's method would swing without it.
constexpr float kInertia = 0.2f;
// This much weight outweighs what a coarser level says.
constexpr float kSureWeight = 4;

// A film on cells twice the size, and each fine node's place in it.
struct Coarsening {
  Membrane coarse;
  std::vector<int> group;
};

Coarsening Coarsen(const Membrane& fine) {
  Coarsening result{.group = FindComponents(
                        fine.nodes.size(), fine.links, [&](int from, int to) {
                          const Membrane::Node& a = fine.nodes[from];
                          const Membrane::Node& b = fine.nodes[to];
                          return (a.cell >> 1) == (b.cell >> 1) &&
                                 a.highest <= b.reach && b.highest <= a.reach;
                        })};
  auto& [coarse, group] = result;
  for (size_t i = 0; i < fine.nodes.size(); ++i) {
    const Membrane::Node& node = fine.nodes[i];
    if (group[i] == std::ssize(coarse.nodes)) {
      coarse.nodes.push_back(
          {node.cell >> 1, node.lowest, node.highest, node.reach});
    }
    Membrane::Node& merged = coarse.nodes[group[i]];
    merged.lowest = std::min(merged.lowest, node.lowest);
    merged.highest = std::min(merged.highest, node.highest);
    merged.reach = std::max(merged.reach, node.reach);
  }
  // Repeats of a link come close together.
  std::vector<std::array<int, 2>> recent(coarse.nodes.size(), {-1, -1});
  for (const auto& [from, to] : fine.links) {
    const auto [a, b] = std::minmax(group[from], group[to]);
    if (a == b || recent[a][0] == b || recent[a][1] == b) continue;
    recent[a] = {b, recent[a][0]};
    coarse.links.emplace_back(a, b);
  }
  return result;
}

void ListNeighbours(const Membrane& membrane, std::vector<int>& first,
                    std::vector<int>& neighbours) {
  first.assign(membrane.nodes.size() + 1, 0);
  for (const auto& [a, b] : membrane.links) {
    ++first[a];
    ++first[b];
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  neighbours.resize(first.back());
  for (const auto& [a, b] : membrane.links) {
    neighbours[--first[a]] = b;
    neighbours[--first[b]] = a;
  }
}

}  // namespace

MembraneSolver::MembraneSolver(const Membrane& membrane) : levels_(kLevels) {
  levels_.front().membrane = &membrane;
  for (size_t i = 0; i < kLevels; ++i) {
    Level& level = levels_[i];
    tbb::parallel_invoke(
        [&] { ListNeighbours(*level.membrane, level.first, level.neighbours); },
        [&] {
          if (i + 1 == kLevels) return;
          auto [coarse, group] = Coarsen(*level.membrane);
          level.group = std::move(group);
          levels_[i + 1].membrane = &coarse_.emplace_back(std::move(coarse));
        });
  }
}

template <typename Weigh, typename Confine>
void MembraneSolver::Level::Smooth(Weigh weigh, Confine confine,
                                   std::vector<float>& values) const {
  constexpr int kNodesAtOnce = 1024;
  const int count = static_cast<int>(values.size());
  std::vector<float> next(count);
  tbb::parallel_for(0, count, kNodesAtOnce, [&](int start) {
    for (int a = start; a < std::min(start + kNodesAtOnce, count); ++a) {
      float pull = 0;
      float total = kInertia;
      for (int i = first[a]; i < first[a + 1]; ++i) {
        const float weight = weigh(a, neighbours[i]);
        pull += (values[neighbours[i]] - values[a]) * weight;
        total += weight;
      }
      next[a] = confine(a, values[a] + pull / total);
    }
  });
  values = std::move(next);
}

std::vector<float> MembraneSolver::RelaxLevel(size_t level) const {
  const Level& here = levels_[level];
  const std::vector<Membrane::Node>& nodes = here.membrane->nodes;
  const auto confine = [&](size_t node, float height) {
    return glm::clamp(height, nodes[node].lowest, nodes[node].highest);
  };
  std::vector<float> heights(nodes.size());
  if (level + 1 < kRelaxedLevels) {
    const std::vector<float> rough = RelaxLevel(level + 1);
    for (size_t i = 0; i < nodes.size(); ++i) {
      heights[i] = confine(i, rough[here.group[i]]);
    }
  } else {
    std::ranges::transform(nodes, heights.begin(), &Membrane::Node::highest);
  }
  // A steep link pulls no harder than a gentle one. That is what sets least
  // area apart from least slope, and it lets walls stand.
  const float per_cell = 1.0f / (1 << level);
  const auto tension = [&](int a, int b) {
    if (heights[a] > nodes[b].reach || heights[b] > nodes[a].reach) return 0.0f;
    const float slope = (heights[b] - heights[a]) * per_cell;
    return 1 / std::sqrt(1 + slope * slope);
  };
  for (size_t sweep = 0; sweep < kSweeps + kMoreSweeps * level; ++sweep) {
    here.Smooth(tension, confine, heights);
  }
  return heights;
}

std::vector<float> MembraneSolver::SpreadLevel(
    size_t level, const std::vector<glm::vec2>& weighted) const {
  const std::vector<int>& group = levels_[level].group;
  std::vector<float> values(weighted.size());
  if (level + 1 < kLevels) {
    std::vector<glm::vec2> sums(levels_[level + 1].membrane->nodes.size(),
                                glm::vec2(0));
    for (size_t i = 0; i < group.size(); ++i) sums[group[i]] += weighted[i];
    const std::vector<float> rough = SpreadLevel(level + 1, sums);
    for (size_t i = 0; i < group.size(); ++i) values[i] = rough[group[i]];
  }
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = (weighted[i].x + kSureWeight * values[i]) /
                (weighted[i].y + kSureWeight);
  }
  for (int sweep = 0; sweep < 2; ++sweep) {
    levels_[level].Smooth([](int, int) { return 1.0f; },
                          [](int, float value) { return value; }, values);
  }
  return values;
}

}  // namespace eyebake
