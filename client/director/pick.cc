#include "client/director/pick.h"

#include <functional>
#include <vector>

#include "client/director/space.h"

namespace eyebake {
namespace {

constexpr size_t kShortlist = 5;
constexpr float kTargetChance = 0.5f;

template <typename Predicate>
std::vector<int> Where(std::span<const Unit> units,
                       std::span<const int> indices, Predicate holds) {
  std::vector<int> kept;
  for (const int i : indices) {
    if (holds(units[i])) kept.push_back(i);
  }
  return kept;
}

// One of the first few, with a change of type if they offer one, or else a
// change of unit.
int FreshChoice(std::span<const Unit> units, std::vector<int> ranked,
                const std::optional<Unit>& previous, Random& random) {
  if (ranked.size() > kShortlist) ranked.resize(kShortlist);
  if (!previous) return random.OneOf(ranked);
  std::vector<int> fresh = Where(units, ranked, [&](const Unit& unit) {
    return unit.type != previous->type;
  });
  if (fresh.empty()) {
    fresh = Where(units, ranked,
                  [&](const Unit& unit) { return unit.id != previous->id; });
  }
  return random.OneOf(fresh.empty() ? ranked : fresh);
}

}  // namespace

std::optional<Pick> PickSubject(std::span<const Unit> units,
                                const std::optional<Unit>& previous,
                                const Features& weights, Random& random) {
  std::vector<int> ranked;
  for (const RankedUnit& unit : Rank(units, weights)) {
    ranked.push_back(unit.index);
  }
  if (ranked.empty()) return std::nullopt;

  for (const auto& [flag, reason] :
       {std::pair(&Unit::selected, PickReason::kSelected),
        std::pair(&Unit::objective, PickReason::kObjective)}) {
    const std::vector<int> goals = Where(units, ranked, std::mem_fn(flag));
    if (goals.empty()) continue;
    return Pick{FreshChoice(units, goals, previous, random), reason};
  }
  if (previous && random.Chance(kTargetChance)) {
    for (const int i : ranked) {
      if (units[i].id == previous->target) return Pick{i, PickReason::kTarget};
    }
  }
  return Pick{FreshChoice(units, ranked, previous, random),
              PickReason::kImportant};
}

}  // namespace eyebake
