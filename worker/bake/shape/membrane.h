// A soap film between two obstacles.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_MEMBRANE_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_MEMBRANE_H_

#include <utility>
#include <vector>

#include "common/geometry.h"

namespace eyebake {

// Heights over a grid, with any number of nodes to a cell.
struct Membrane {
  struct Node {
    glm::ivec2 cell{0};
    // The film stays between the two, so a node with equal ones pins it.
    float lowest = 0;
    float highest = 0;
  };

  std::vector<Node> nodes;
  // Pairs of nodes in neighbouring cells, between which the film is stretched.
  std::vector<std::pair<int, int>> links;
};

// Each node's height on a film of about the least area; where that leaves a
// choice, the highest. It is solved from coarse to fine, so the time is linear.
std::vector<float> Relax(const Membrane& membrane);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_MEMBRANE_H_
