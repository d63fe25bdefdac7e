// Prints a generated battle log.

#include <iostream>

#include "absl/strings/numbers.h"
#include "tests/support/battles/generate.h"

int main(int argc, char** argv) {
  eyebake::BattleRecipe recipe;
  if (argc != 4 || !absl::SimpleAtoi(argv[1], &recipe.units) ||
      !absl::SimpleAtod(argv[2], &recipe.seconds) ||
      !absl::SimpleAtoi(argv[3], &recipe.seed)) {
    std::cerr << "usage: generate-battle UNITS SECONDS SEED\n";
    return 2;
  }
  std::cout << eyebake::GenerateBattle(recipe);
}
