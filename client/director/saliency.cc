// Bottom-up attention from the game's own data: slides 13 to 18 of BattleCam.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/director/director.h"
#include "client/director/space.h"

namespace eyebake {
namespace {

enum class Salient { kLarge, kSmall, kNearMean };

constexpr std::array<Salient, kFeatureNames.size()> kModes = {
    Salient::kLarge, Salient::kLarge,    Salient::kLarge,   Salient::kLarge,
    Salient::kSmall, Salient::kNearMean, Salient::kNearMean};

// Values this close, for their size, differ by rounding alone.
constexpr double kFlatRange = 1e-6;
// Importances are compared in such steps, so that rounding breaks no tie.
constexpr double kTieStep = 1e-6;

struct Spread {
  double min;
  double max;
  double mean;
};

Spread SpreadOf(std::span<const double> values) {
  const auto [min, max] = std::ranges::minmax(values);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return {min, max, sum / static_cast<double>(values.size())};
}

void ToSaliency(Salient mode, std::span<double> values) {
  const auto [min, max, mean] = SpreadOf(values);
  const double range = max - min;
  const bool flat = range <= kFlatRange * std::max(-min, max);
  for (double& value : values) {
    if (flat) {
      value = 0;
    } else if (mode == Salient::kNearMean) {
      value = 1 - std::abs(value - mean) / range;
    } else {
      value = (mode == Salient::kLarge ? value - min : max - value) / range;
    }
  }
}

double InhibitionFactor(Inhibition inhibition,
                        std::span<const double> saliencies) {
  const auto [min, max, mean] = SpreadOf(saliencies);
  return inhibition == Inhibition::kRange ? max - min
                                          : (max - mean) * (max - mean);
}

// The units on stage, with their raw values in `parts`.
std::vector<RankedUnit> Measure(std::span<const Unit> units) {
  std::vector<UnitId> aimed_at;
  for (const Unit& unit : units) {
    if (OnStage(unit) && unit.target != kNoUnit) {
      aimed_at.push_back(unit.target);
    }
  }
  std::ranges::sort(aimed_at);

  std::vector<RankedUnit> measured;
  measured.reserve(units.size());
  for (int i = 0; i < std::ssize(units); ++i) {
    const Unit& unit = units[i];
    if (!OnStage(unit)) continue;
    const auto attackers =
        static_cast<double>(std::ranges::equal_range(aimed_at, unit.id).size());
    measured.push_back(
        {.index = i,
         .parts = {unit.size, unit.power, unit.speed, attackers, unit.health,
                   unit.position.x, unit.position.y}});
  }
  return measured;
}

}  // namespace

std::vector<RankedUnit> Rank(std::span<const Unit> units,
                             const Features& weights, Inhibition inhibition) {
  std::vector<RankedUnit> ranked = Measure(units);
  if (ranked.empty()) return ranked;

  std::vector<double> values(ranked.size());
  for (size_t feature = 0; feature < weights.size(); ++feature) {
    for (size_t i = 0; i < ranked.size(); ++i) {
      values[i] = ranked[i].parts[feature];
    }
    ToSaliency(kModes[feature], values);
    const double gain = weights[feature] * InhibitionFactor(inhibition, values);
    for (size_t i = 0; i < ranked.size(); ++i) {
      ranked[i].parts[feature] = gain * values[i];
      ranked[i].importance += ranked[i].parts[feature];
    }
  }

  std::vector<std::pair<double, int>> order;
  order.reserve(ranked.size());
  for (int i = 0; i < std::ssize(ranked); ++i) {
    order.emplace_back(-std::round(ranked[i].importance / kTieStep), i);
  }
  std::ranges::sort(order);
  std::vector<RankedUnit> sorted;
  sorted.reserve(ranked.size());
  for (const auto& [key, i] : order) sorted.push_back(ranked[i]);
  return sorted;
}

}  // namespace eyebake
