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
    // A neighbour whose film is above this has come away from it.
    float reach = 0;
  };

  // Two nodes in neighbouring cells, between which the film is stretched.
  using Link = std::pair<int, int>;

  std::vector<Node> nodes;
  std::vector<Link> links;
};

// Each node's height on a film of about the least area; where that leaves a
// choice, the highest. It is solved from coarse to fine, so the time is linear.
std::vector<float> Relax(const Membrane& membrane);

// Spreads values over the film. Each is given as (value * weight, weight), and
// a node of no weight takes the mean of the nearest that have some, or 0.
std::vector<float> Spread(const Membrane& membrane,
                          const std::vector<glm::vec2>& weighted);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_MEMBRANE_H_
