#include "client/director/plan/narrator.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace eyebake {
namespace {

constexpr const char* kNobodyInSight = "Nobody is in sight.";
constexpr const char* kSelected = "The player has selected it.";
constexpr const char* kObjective = "It is an objective.";

constexpr size_t kMaxNamedDeaths = 4;
// Of the four or so steps in a unit's last half second.
constexpr int kStepsToSeeDeath = 2;

std::string ExplainRank(const Battle& battle, UnitId subject, double time,
                        const Features& weights) {
  const std::vector<Unit> units = battle.At(time);
  const std::vector<RankedUnit> ranking = Rank(units, weights);
  const auto entry = std::ranges::find(
      ranking, subject,
      [&](const RankedUnit& ranked) { return units[ranked.index].id; });
  const auto largest = std::ranges::max_element(entry->parts);
  return fmt::format(
      "It ranks {} of {}, with an importance of {:.2f}{}.",
      entry - ranking.begin() + 1, ranking.size(), entry->importance,
      *largest > 0 ? fmt::format(", most of all for \"{}\"",
                                 kFeatureNames[largest - entry->parts.begin()])
                   : "");
}

std::string ListDeaths(std::span<const std::string> names) {
  if (names.size() == 1) return fmt::format("It shows {} die.", names[0]);
  const size_t named = std::min(names.size(), kMaxNamedDeaths);
  return fmt::format("It shows {} deaths: {}{}.", names.size(),
                     fmt::join(names.first(named), ", "),
                     named < names.size() ? " and more" : "");
}

}  // namespace

std::vector<std::string> ExplainPick(const Battle& battle,
                                     const Direction& direction, double time,
                                     const Features& weights) {
  if (direction.subject == kNoUnit) return {kNobodyInSight};
  std::string rank = ExplainRank(battle, direction.subject, time, weights);
  switch (direction.reason) {
    case PickReason::kSelected:
      return {kSelected, rank};
    case PickReason::kObjective:
      return {kObjective, rank};
    case PickReason::kTarget:
      return {"The last subject was aiming at it.", rank};
    case PickReason::kImportant:
      break;
  }
  return {"It was drawn from the five most important units.", rank};
}

std::vector<std::string> Narrator::Explain(
    const Take& take, std::span<const Footage> footage) const {
  const int middle = static_cast<int>(footage.size()) / 2;
  const int step = take.first_step + middle;
  const double time = timeline_.TimeOf(step);
  const Frustum view(footage[middle].camera, aspect_);
  const Unit subject = battle_.tracks[take.subject].At(time);
  if (!subject.visible) return {kNobodyInSight};

  std::vector<std::string> reasons;
  if (take.purpose == Purpose::kOpening) {
    reasons.emplace_back(viewfinder_.SeesOfOtherSide(view, step) > 0
                             ? "It opens on both sides."
                             : "It opens the trailer.");
  } else if (take.purpose == Purpose::kClimax) {
    reasons.emplace_back("It slows down for the biggest death.");
  } else if (take.purpose == Purpose::kEnding) {
    reasons.emplace_back("It ends on what is left.");
  }
  if (subject.selected) reasons.emplace_back(kSelected);
  if (subject.objective) reasons.emplace_back(kObjective);
  if (const auto names = DeathsSeen(take, footage); !names.empty()) {
    reasons.push_back(ListDeaths(names));
  }
  if (take.rival != kNoUnit && take.purpose != Purpose::kOpening) {
    reasons.push_back(fmt::format(
        "It fights {}{}.", battle_.Name(take.rival, time),
        viewfinder_.Sees(view, take.rival, step) > 0 ? ", and both are in frame"
                                                     : ""));
  }
  if (reasons.empty()) {
    reasons.push_back(
        fmt::format("In a lull, it {} with a clear view.",
                    subject.speed > 0 ? "is on the move" : "stands out"));
  }
  const auto seen = std::ranges::count_if(
      timeline_.moment(step).on_stage,
      [&](UnitId unit) { return viewfinder_.Sees(view, unit, step) > 0; });
  if (seen > 2) reasons.push_back(fmt::format("{} units are in view.", seen));
  return reasons;
}

std::vector<std::string> Narrator::DeathsSeen(
    const Take& take, std::span<const Footage> footage) const {
  std::map<UnitId, int> sightings;
  std::vector<std::string> names;
  for (int i = 0; i + 1 < std::ssize(footage); ++i) {
    const int step = take.first_step + i;
    const Frustum view(footage[i].camera, aspect_);
    for (const Beat& beat : timeline_.moment(step).beats) {
      if (beat.kind == Beat::Kind::kDying &&
          viewfinder_.Sees(view, beat.unit, step) > 0 &&
          ++sightings[beat.unit] == kStepsToSeeDeath) {
        names.push_back(battle_.Name(beat.unit, timeline_.TimeOf(step)));
      }
    }
  }
  return names;
}

}  // namespace eyebake
