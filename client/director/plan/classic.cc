#include <algorithm>

#include "client/director/plan/film.h"
#include "client/director/plan/narrator.h"

namespace eyebake {
namespace {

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
           .reasons = ExplainPick(battle, direction, time, settings.weights)});
    }
    ++film.shots.back().frame_count;
    film.frames.push_back(direction.camera);
  }
  NameEmptyShots(film.shots);
  return film;
}

}  // namespace eyebake
