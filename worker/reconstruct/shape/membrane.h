// A soap film between two obstacles.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_MEMBRANE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_MEMBRANE_H_

#include <deque>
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

// A membrane on ever coarser grids. Solving from coarse to fine takes linear
// time.
class MembraneSolver {
 public:
  // `membrane` must outlive this.
  explicit MembraneSolver(const Membrane& membrane);

  // Each node's height on a film of about the least area; where that leaves a
  // choice, the highest.
  std::vector<float> Relax() const { return RelaxLevel(0); }

  // Spreads values over the film. Each is given as (value * weight, weight),
  // and a node of no weight takes the mean of the nearest that have some, or 0.
  std::vector<float> Spread(const std::vector<glm::vec2>& weighted) const {
    return SpreadLevel(0, weighted);
  }

 private:
  struct Level {
    const Membrane* membrane = nullptr;
    // Each node's place in the next level, if there is one.
    std::vector<int> group;
  };

  std::vector<float> RelaxLevel(size_t level) const;
  std::vector<float> SpreadLevel(size_t level,
                                 const std::vector<glm::vec2>& weighted) const;

  std::deque<Membrane> coarse_;
  std::vector<Level> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_MEMBRANE_H_
