// Draws training samples and test sheets. train/samples.py gives it an order on
// each line.

#include <oneapi/tbb/global_control.h>

#include <iomanip>
#include <iostream>
#include <string>
#include <utility>

#include "common/files.h"
#include "common/status.h"
#include "train/one_view.h"
#include "train/turntable.h"

namespace eyebake {
namespace {

absl::Status Fill(const Order& order) {
  Random chance(order.seed);
  ASSIGN_OR_RETURN(Soup soup, MakeSoup(order, chance));
  const bool turns = order.prior == "turntable";
  const Unit unit = (turns ? MakeTurntable : MakeOneView)(std::move(soup),
                                                          order.kind, chance);
  if (order.task == "sheets") return WriteSheets(unit, order.out);
  const bool is_building = order.kind == "building" || order.kind == "turret";
  return WriteFile(order.out, turns ? SampleTurntable(unit, chance)
                                    : SampleOneView(unit, is_building, chance));
}

}  // namespace
}  // namespace eyebake

int main() {
  // The caller runs one of these on each core.
  const tbb::global_control threads(
      tbb::global_control::max_allowed_parallelism, 1);
  for (eyebake::Order order; std::cin >> order.prior >> order.task >>
                             std::quoted(order.out) >>
                             std::quoted(order.model) >> order.kind >>
                             order.sideways >> order.seed;) {
    if (const absl::Status status = eyebake::Fill(order); !status.ok()) {
      std::cerr << status << '\n';
      return 1;
    }
  }
}
