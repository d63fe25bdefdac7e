#include "worker/bake/shape/membrane.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "worker/bake/shape/groups.h"

namespace eyebake {
namespace {

constexpr int kLevels = 6;
// At the finest level; coarser ones are cheap, and get more.
constexpr int kSweeps = 10;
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
  Coarsening result{
      .group = FindGroups(fine.nodes.size(), fine.links, [&](int from, int to) {
        const Membrane::Node& a = fine.nodes[from];
        const Membrane::Node& b = fine.nodes[to];
        return a.cell >> 1 == b.cell >> 1 && a.highest <= b.reach &&
               b.highest <= a.reach;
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

// Moves each value to the mean of its neighbours', as `weigh(a, b)` weighs
// them.
template <typename Weigh>
void Smooth(const Membrane& membrane, Weigh weigh, std::vector<float>& values) {
  std::vector<glm::vec2> pulls(values.size(), {0, kInertia});
  for (const auto& [a, b] : membrane.links) {
    const float weight = weigh(a, b);
    const float pull = (values[b] - values[a]) * weight;
    pulls[a] += glm::vec2(pull, weight);
    pulls[b] += glm::vec2(-pull, weight);
  }
  for (size_t i = 0; i < values.size(); ++i)
    values[i] += pulls[i].x / pulls[i].y;
}

std::vector<float> RelaxLevel(const Membrane& membrane, int level) {
  const std::vector<Membrane::Node>& nodes = membrane.nodes;
  std::vector<float> heights(nodes.size());
  const auto confine = [&] {
    for (size_t i = 0; i < nodes.size(); ++i)
      heights[i] = glm::clamp(heights[i], nodes[i].lowest, nodes[i].highest);
  };
  if (level + 1 < kLevels) {
    const auto [coarse, group] = Coarsen(membrane);
    const std::vector<float> rough = RelaxLevel(coarse, level + 1);
    for (size_t i = 0; i < nodes.size(); ++i) heights[i] = rough[group[i]];
    confine();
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
  for (int sweep = 0; sweep < kSweeps * (level + 1); ++sweep) {
    Smooth(membrane, tension, heights);
    confine();
  }
  return heights;
}

std::vector<float> SpreadLevel(const Membrane& membrane,
                               const std::vector<glm::vec2>& weighted,
                               int level) {
  std::vector<float> values(weighted.size());
  if (level <= kLevels) {
    const auto [coarse, group] = Coarsen(membrane);
    std::vector<glm::vec2> sums(coarse.nodes.size(), glm::vec2(0));
    for (size_t i = 0; i < group.size(); ++i) sums[group[i]] += weighted[i];
    const std::vector<float> rough = SpreadLevel(coarse, sums, level + 1);
    for (size_t i = 0; i < group.size(); ++i) values[i] = rough[group[i]];
  }
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = (weighted[i].x + kSureWeight * values[i]) /
                (weighted[i].y + kSureWeight);
  }
  for (int sweep = 0; sweep < 2; ++sweep)
    Smooth(
        membrane, [](int, int) { return 1.0f; }, values);
  return values;
}

}  // namespace

std::vector<float> Relax(const Membrane& membrane) {
  return RelaxLevel(membrane, 0);
}

std::vector<float> Spread(const Membrane& membrane,
                          const std::vector<glm::vec2>& weighted) {
  return SpreadLevel(membrane, weighted, 0);
}

}  // namespace eyebake
