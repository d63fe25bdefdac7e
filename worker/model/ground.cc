#include "worker/model/ground.h"

#include <algorithm>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {

// The median, which a jump or a collapse does not move. Reliefs only guess at
// it, so they count when there is nothing else.
float UnitGround(std::span<const PoseFacts> poses) {
  // So that a small edit of one pose does not move the others' files.
  constexpr double kStep = 0.125;
  std::vector<float> solids;
  std::vector<float> reliefs;
  for (const PoseFacts& pose : poses) {
    if (pose.ground)
      (pose.method == Method::kRelief ? reliefs : solids)
          .push_back(*pose.ground);
  }
  std::vector<float>& grounds = solids.empty() ? reliefs : solids;
  if (grounds.empty()) return 0;
  std::ranges::sort(grounds);
  return static_cast<float>(
      RoundedTo(grounds[(grounds.size() - 1) / 2], kStep));
}

}  // namespace eyebake
