#include "worker/reconstruct/shape/membrane.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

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

// Moves each value to the mean of its neighbours'. Each link has a weight.
void Smooth(std::span<const Membrane::Link> links,
            std::span<const float> weights, std::span<float> values) {
  // The pull on each, and the weight of its links.
  std::vector<glm::vec2> sums(values.size(), {0, kInertia});
  for (size_t i = 0; i < links.size(); ++i) {
    const auto [a, b] = links[i];
    const float pull = (values[b] - values[a]) * weights[i];
    sums[a] += glm::vec2(pull, weights[i]);
    sums[b] += glm::vec2(-pull, weights[i]);
  }
  for (size_t i = 0; i < values.size(); ++i) values[i] += sums[i].x / sums[i].y;
}

// A steep link pulls no harder than a gentle one. That is what sets least area
// apart from least slope, and it lets walls stand.
std::vector<float> Tensions(const Membrane& membrane,
                            std::span<const float> heights, float cell) {
  std::vector<float> tensions(membrane.links.size());
  std::ranges::transform(
      membrane.links, tensions.begin(), [&](Membrane::Link link) {
        const auto [a, b] = link;
        const bool is_torn = std::max(heights[a] - membrane.nodes[b].reach,
                                      heights[b] - membrane.nodes[a].reach) > 0;
        return is_torn ? std::numeric_limits<float>::infinity()
                       : heights[b] - heights[a];
      });
  // Apart from the loop above, so that it is vectorised.
  for (float& rise : tensions)
    rise = cell / std::sqrt(cell * cell + rise * rise);
  return tensions;
}

}  // namespace

MembraneSolver::MembraneSolver(const Membrane& membrane) : levels_(kLevels) {
  levels_.front().membrane = &membrane;
  for (size_t i = 0; i + 1 < kLevels; ++i) {
    auto [coarse, group] = Coarsen(*levels_[i].membrane);
    levels_[i].group = std::move(group);
    levels_[i + 1].membrane = &coarse_.emplace_back(std::move(coarse));
  }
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
  for (size_t sweep = 0; sweep < kSweeps + kMoreSweeps * level; ++sweep) {
    Smooth(here.membrane->links, Tensions(*here.membrane, heights, 1 << level),
           heights);
    for (size_t i = 0; i < nodes.size(); ++i)
      heights[i] = confine(i, heights[i]);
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
  const std::span links = levels_[level].membrane->links;
  const std::vector<float> even(links.size(), 1);
  for (int sweep = 0; sweep < 2; ++sweep) Smooth(links, even, values);
  return values;
}

}  // namespace eyebake
