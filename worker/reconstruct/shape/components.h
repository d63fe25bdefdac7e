// The connected parts of a graph.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_COMPONENTS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_COMPONENTS_H_

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace eyebake {

// Each of `count` nodes' group, by the links for which `joins(a, b)` holds.
// Groups are numbered from 0 in the order of their first nodes.
template <typename Joins>
std::vector<int> FindComponents(size_t count,
                                std::span<const std::pair<int, int>> links,
                                Joins joins) {
  std::vector<int> leader(count);
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int node) {
    while (leader[node] != node) node = leader[node] = leader[leader[node]];
    return node;
  };
  for (const auto& [a, b] : links) {
    if (!joins(a, b)) continue;
    const auto [first, second] = std::minmax({find(a), find(b)});
    leader[second] = first;
  }
  std::vector<int> group(count);
  int groups = 0;
  for (int node = 0; node < std::ssize(group); ++node) {
    group[node] = leader[node] == node ? groups++ : group[leader[node]];
  }
  return group;
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_COMPONENTS_H_
