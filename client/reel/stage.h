// Acts a battle out: what stands where, in which pose, and what flies between.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_H_
#define EYEBAKE_CLIENT_REEL_STAGE_H_

#include <span>
#include <vector>

#include "client/director/plan/film.h"
#include "client/reel/roles.h"
#include "common/film/script.h"

namespace eyebake {

class Stage {
 public:
  // Both must outlive it.
  Stage(const Battle& battle, std::span<const CastMember> cast);

  // All that is on stage at `time`, with no camera. Actors index the cast.
  FilmPicture At(double time) const;

 private:
  const Battle& battle_;
  std::span<const CastMember> cast_;
  std::vector<Role> roles_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_H_
