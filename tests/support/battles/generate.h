// Simulates battles for the directors to film.

#ifndef EYEBAKE_TESTS_SUPPORT_BATTLES_GENERATE_H_
#define EYEBAKE_TESTS_SUPPORT_BATTLES_GENERATE_H_

#include <cstdint>
#include <string>

namespace eyebake {

struct BattleRecipe {
  // In both armies together, one in six of them flyers.
  int units = 400;
  double seconds = 60;
  // The fallen are replaced at the rear, so that the battle never thins out.
  bool reinforcements = false;
  uint64_t seed = 1;
};

// A battle log in CSV, at five rows a second, of the example units. Two armies
// advance on each other in blocks; each unit closes with the nearest enemy that
// it can hit, fires until one of them falls, and keeps out of its neighbours.
std::string GenerateBattle(const BattleRecipe& recipe);

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_SUPPORT_BATTLES_GENERATE_H_
