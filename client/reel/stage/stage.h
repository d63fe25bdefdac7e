// Acts a battle out: what stands where, in which pose, what flies between, and
// what is heard.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_STAGE_H_
#define EYEBAKE_CLIENT_REEL_STAGE_STAGE_H_

#include <span>
#include <vector>

#include "client/director/plan/film.h"
#include "client/reel/stage/performance.h"
#include "client/reel/stage/scenery.h"

namespace eyebake {

// Something that is heard.
struct Cue {
  // For an engine, the moment that was asked about.
  double time = 0;
  Ball source;
  UnitId unit = kNoUnit;
  BuiltInSound sound = BuiltInSound::kRifle;
  // The roster's file in its place, or null. It lives as long as the stage.
  const std::string* file = nullptr;
  // From 0 to 1.
  float strength = 1;
};

class Stage {
 public:
  // The battle, the cast and the ground must outlive it. Only the span can be
  // shown.
  Stage(const Battle& battle, const FilmSpan& span,
        std::span<const CastMember> cast, const HeightField& ground,
        std::span<const Scenery> scenery);

  const Battle& battle() const { return battle_; }
  std::span<const CastMember> cast() const { return cast_; }
  const HeightField& ground() const { return ground_; }

  // All that is on stage at `time`, with no camera. Actors index the cast.
  FilmPicture At(double time) const;

  // The shots, hits and deaths from `from` up to, but not including, `to`.
  std::vector<Cue> Events(double from, double to) const;
  std::vector<Cue> Engines(double time) const;

 private:
  Performance PerformanceOf(const Track& track, double time) const;
  // The unit's volleys from `from` up to `to`.
  std::span<const Volley> Volleys(const Track& track, double from,
                                  double to) const;
  void AddLiving(const Track& track, double time, FilmPicture& picture) const;
  void AddDead(const Track& track, double time, FilmPicture& picture) const;
  void AddVolley(const Track& track, const Volley& volley, double time,
                 FilmPicture& picture) const;

  const Battle& battle_;
  std::span<const CastMember> cast_;
  const HeightField& ground_;
  std::vector<Role> roles_;
  std::vector<FilmActor> scenery_;
  // For each of those, or null.
  std::vector<const Animation*> scenery_animations_;
  // For each track.
  std::vector<std::vector<Volley>> volleys_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_STAGE_H_
