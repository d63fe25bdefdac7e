#include "worker/bake/shape/membrane.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace eyebake {
namespace {

constexpr int kLevels = 6;
constexpr int kSweeps = 12;
constexpr float kStiffness = 1.0f;

// Joins the linked nodes of each 2 x 2 block of cells. Returns each node's
// group; groups are numbered in the order of their first nodes.
std::vector<int> Group(const Membrane& fine) {
  std::vector<int> leader(fine.nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int node) {
    while (leader[node] != node) node = leader[node];
    return node;
  };
  for (const auto& [a, b] : fine.links) {
    if (fine.nodes[a].cell >> 1 != fine.nodes[b].cell >> 1) continue;
    const auto [first, second] = std::minmax({find(a), find(b)});
    leader[second] = first;
  }
  std::vector<int> group(leader.size());
  int count = 0;
  for (int node = 0; node < std::ssize(leader); ++node) {
    group[node] = leader[node] == node ? count++ : group[leader[node]];
  }
  return group;
}

Membrane Coarsen(const Membrane& fine, const std::vector<int>& group) {
  Membrane coarse;
  for (size_t i = 0; i < fine.nodes.size(); ++i) {
    const Membrane::Node& node = fine.nodes[i];
    if (group[i] == std::ssize(coarse.nodes)) {
      coarse.nodes.push_back({node.cell >> 1, node.lowest, node.highest});
    }
    Membrane::Node& merged = coarse.nodes[group[i]];
    merged.lowest = std::min(merged.lowest, node.lowest);
    merged.highest = std::min(merged.highest, node.highest);
  }
  std::vector<std::array<int, 2>> recent(coarse.nodes.size(), {-1, -1});
  for (const auto& [from, to] : fine.links) {
    const auto [a, b] = std::minmax(group[from], group[to]);
    if (a == b || recent[a][0] == b || recent[a][1] == b) continue;
    recent[a] = {b, recent[a][0]};
    coarse.links.emplace_back(a, b);
  }
  return coarse;
}

// One Jacobi step. A steep link pulls no harder than a gentle one, which is
// what sets least area apart from least slope, and lets walls stand.
void Sweep(const Membrane& membrane, float spacing, std::vector<float>& heights,
           std::vector<glm::vec2>& pulls) {
  constexpr float kInertia = 0.2f;
  pulls.assign(heights.size(), {0, kInertia});
  const float per_step = 1 / (spacing * kStiffness);
  for (const auto& [a, b] : membrane.links) {
    const float rise = heights[b] - heights[a];
    const float slope = rise * per_step;
    const float weight = 1 / std::sqrt(1 + slope * slope);
    pulls[a] += glm::vec2(rise * weight, weight);
    pulls[b] += glm::vec2(-rise * weight, weight);
  }
  for (size_t i = 0; i < heights.size(); ++i) {
    heights[i] =
        glm::clamp(heights[i] + pulls[i].x / pulls[i].y,
                   membrane.nodes[i].lowest, membrane.nodes[i].highest);
  }
}

std::vector<float> RelaxLevel(const Membrane& membrane, int level) {
  std::vector<float> heights;
  for (const Membrane::Node& node : membrane.nodes) {
    heights.push_back(node.highest);
  }
  if (level + 1 < kLevels) {
    const std::vector<int> group = Group(membrane);
    const std::vector<float> rough =
        RelaxLevel(Coarsen(membrane, group), level + 1);
    for (size_t i = 0; i < heights.size(); ++i) {
      heights[i] =
          glm::clamp(rough[group[i]], membrane.nodes[i].lowest, heights[i]);
    }
  }
  std::vector<glm::vec2> pulls;
  for (int sweep = 0; sweep < kSweeps * (level + 1); ++sweep) {
    Sweep(membrane, 1 << level, heights, pulls);
  }
  return heights;
}

}  // namespace

std::vector<float> Relax(const Membrane& membrane) {
  return RelaxLevel(membrane, 0);
}

}  // namespace eyebake
