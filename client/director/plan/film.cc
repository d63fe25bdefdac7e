#include "client/director/plan/film.h"

#include <algorithm>

#include "client/director/plan/editor.h"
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

// The camera `steps` into the footage, between two of its steps.
CameraPose CameraAt(std::span<const Footage> footage, double steps) {
  const int last = static_cast<int>(footage.size()) - 1;
  const int b = std::clamp(static_cast<int>(steps), 0, last - 1);
  const int a = std::max(b - 1, 0);
  const int c = b + 1;
  const int d = std::min(c + 1, last);
  const float t = std::clamp(static_cast<float>(steps - b), 0.0f, 1.0f);
  const auto curve = [&](Vec3 CameraPose::*point) {
    const auto at = [&](int i) { return ToGlm(footage[i].camera.*point); };
    return Spline(at(a), at(b), at(c), at(d), static_cast<float>(b - a),
                  static_cast<float>(d - c), t);
  };
  glm::vec3 eye = curve(&CameraPose::position);
  eye.z = std::max(
      eye.z,
      std::min(footage[b].camera.position.z, footage[c].camera.position.z) / 2);
  return {FromGlm(eye), FromGlm(curve(&CameraPose::target)),
          std::lerp(footage[b].camera.fov, footage[c].camera.fov, t)};
}

bool HasCast(const Timeline& timeline) {
  for (int step = 0; step <= timeline.last_step(); ++step) {
    if (!timeline.moment(step).on_stage.empty()) return true;
  }
  return false;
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

Film DirectPlanned(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings) {
  const Timeline timeline(battle, span, settings.weights);
  if (!HasCast(timeline)) return DirectClassic(battle, span, settings);
  const Viewfinder viewfinder(timeline, settings);
  const Narrator narrator(battle, timeline, viewfinder, settings.aspect);

  Film film{.span = span, .aspect = settings.aspect};
  int frame = 0;
  for (const auto& [take, steps] : Edit(timeline, settings)) {
    const std::vector<Footage> footage =
        viewfinder.Shoot(take, steps, /*persist=*/true);
    const bool last = take.first_step + steps == timeline.last_step();
    Shot shot{.start = timeline.TimeOf(take.first_step),
              .end = last ? span.end : timeline.TimeOf(take.first_step + steps),
              .first_frame = frame,
              .kind = settings.shots[take.style].name,
              .subject = take.subject,
              .reasons = narrator.Explain(take, footage)};
    // A frame that falls on a cut, within rounding, opens the next shot.
    for (; frame < span.frames() &&
           (last || span.TimeOf(frame) + kInstant <= shot.end);
         ++frame) {
      const double time = span.TimeOf(frame);
      CameraPose camera =
          CameraAt(footage, (time - shot.start) / timeline.step_seconds());
      camera.position =
          FromGlm(Crowd(battle.At(time)).Outside(ToGlm(camera.position)));
      film.frames.push_back(camera);
    }
    shot.frame_count = frame - shot.first_frame;
    film.shots.push_back(std::move(shot));
  }
  return film;
}

}  // namespace eyebake
