// Directs a whole recorded battle.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_

#include <cmath>
#include <string>
#include <vector>

#include "client/director/director.h"
#include "client/director/plan/battle.h"

namespace eyebake {

// The part of a battle that is filmed.
struct FilmSpan {
  // Both ends have a frame, if the rate allows.
  int frames() const {
    return static_cast<int>((end - start) * fps + 1e-6) + 1;
  }
  double TimeOf(int frame) const { return start + frame / fps; }

  double start = 0;
  double end = 0;
  double fps = 30;
};

struct Shot {
  // In the battle's time.
  double start = 0;
  double end = 0;
  // The frames from `start` up to, but not including, `end`.
  int first_frame = 0;
  int frame_count = 0;
  // The name of its style.
  std::string kind;
  // kNoUnit only if nobody is on stage in the whole film.
  UnitId subject = kNoUnit;
  // Why it was chosen, as sentences.
  std::vector<std::string> reasons;
};

struct FilmFrame {
  // The battle's.
  double time = 0;
  CameraPose camera;

  friend bool operator==(const FilmFrame&, const FilmFrame&) = default;
};

struct Film {
  // When a frame is shown, in the film's own time.
  double SecondsTo(int frame) const { return frame / span.fps; }
  double seconds() const { return SecondsTo(static_cast<int>(frames.size())); }
  // From 0 to 1, at which it is black and silent.
  float FadeAt(int frame) const {
    const double left = seconds() - SecondsTo(frame + 1);
    return left < fade_seconds ? static_cast<float>(1 - left / fade_seconds)
                               : 0;
  }

  FilmSpan span;
  float aspect = 1;
  // They follow each other from the span's start to its end, except that a
  // trailer skips.
  std::vector<Shot> shots;
  std::vector<FilmFrame> frames;
  // Picture and sound fade away over the last so many seconds.
  double fade_seconds = 0;
};

enum class DirectorKind { kPlanned, kClassic };

inline constexpr double kShortestTrailerSeconds = 5;

inline int TrailerFrames(double seconds, double fps) {
  return static_cast<int>(std::lround(seconds * fps));
}

// Plays the battle to a LiveDirector.
Film DirectClassic(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings);

// Chooses all shots and cuts together, knowing what is to come. Time and memory
// grow with the span's length times the units alive.
Film DirectPlanned(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings);

// The span's best moments, in `seconds` of film: from kShortestTrailerSeconds
// to less than the span lasts. The opening, the slow motion and the ending are
// always planned, and `director` films the rest.
Film DirectTrailer(const Battle& battle, const FilmSpan& span, double seconds,
                   DirectorKind director, const DirectorSettings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_
