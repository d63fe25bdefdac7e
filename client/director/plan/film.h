// Directs a whole recorded battle.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_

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

struct Film {
  FilmSpan span;
  float aspect = 1;
  // They follow each other from the span's start to its end.
  std::vector<Shot> shots;
  std::vector<CameraPose> frames;
};

// Plays the battle to a LiveDirector.
Film DirectClassic(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings);

// Chooses all shots and cuts together, knowing what is to come. Time and memory
// grow with the span's length times the units alive.
Film DirectPlanned(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_FILM_H_
