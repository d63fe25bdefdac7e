#include <fmt/core.h>

#include <algorithm>

#include "client/director/plan/film.h"

namespace eyebake {
namespace {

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

std::vector<std::string> Explain(const Battle& battle,
                                 const Direction& direction, double time,
                                 const Features& weights) {
  if (direction.subject == kNoUnit) return {"Nobody is in sight."};
  std::string rank = ExplainRank(battle, direction.subject, time, weights);
  switch (direction.reason) {
    case PickReason::kSelected:
      return {"The player has selected it.", rank};
    case PickReason::kObjective:
      return {"It is an objective.", rank};
    case PickReason::kTarget:
      return {"The last subject was aiming at it.", rank};
    case PickReason::kImportant:
      break;
  }
  return {"It was drawn from the five most important units.", rank};
}

// A shot of an empty field lingers on the last subject, or waits for the first.
void NameEmptyShots(std::vector<Shot>& shots) {
  const auto first = std::ranges::find_if(
      shots, [](const Shot& shot) { return shot.subject != kNoUnit; });
  UnitId subject = first == shots.end() ? kNoUnit : first->subject;
  for (Shot& shot : shots) {
    if (shot.subject == kNoUnit) shot.subject = subject;
    subject = shot.subject;
  }
}

}  // namespace

Film DirectClassic(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings) {
  Film film{.span = span, .aspect = settings.aspect};
  LiveDirector director(settings);
  for (int frame = 0; frame < span.frames(); ++frame) {
    const double time = span.TimeOf(frame);
    const Direction direction =
        director.Step(static_cast<float>(1 / span.fps), battle.At(time));
    if (direction.cut || frame == 0) {
      if (frame > 0) film.shots.back().end = time;
      film.shots.push_back(
          {.start = time,
           .end = span.end,
           .first_frame = frame,
           .kind = direction.subject == kNoUnit
                       ? "hold"
                       : settings.shots[direction.shot].name,
           .subject = direction.subject,
           .reasons = Explain(battle, direction, time, settings.weights)});
    }
    ++film.shots.back().frame_count;
    film.frames.push_back(direction.camera);
  }
  NameEmptyShots(film.shots);
  return film;
}

}  // namespace eyebake
