#include "worker/reconstruct/one_view/straighten.h"

#include <array>

namespace eyebake {
void Straighten(const Grid& grid, Field& distances) {
  // In cells: about the bulge that is flattened on a face a few cells wide.
  constexpr float kStrength = 0.25F;
  // Projected gradient descent on the dual (Chambolle, 2005). A longer step
  // would diverge in three dimensions.
  constexpr int kRounds = 30;
  constexpr float kStep = 0.16F;
  constexpr glm::ivec3 kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::array flows = {Field(grid, 0), Field(grid, 0), Field(grid, 0)};
  for (int round = 0; round < kRounds; ++round) {
    const Field last = distances;
    last.ForEachCell([&](glm::ivec3 cell) {
      for (int i = 0; i < 3; ++i) {
        const glm::ivec3 next = cell + kAxes[i];
        float& flow = flows[i][cell];
        const float change =
            glm::clamp(flow + kStep * (last[next] - last[cell]), -kStrength,
                       kStrength) -
            flow;
        flow += change;
        distances[cell] += change;
        distances[next] -= change;
      }
    });
  }
}

}  // namespace eyebake
