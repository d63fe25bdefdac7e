// The units that stand about in a scene, and take no part in the battle.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_SCENERY_H_
#define EYEBAKE_CLIENT_REEL_STAGE_SCENERY_H_

#include <span>
#include <string>
#include <vector>

#include "client/director/director.h"
#include "client/reel/stage/cast.h"
#include "common/film/height_field.h"
#include "common/film/script.h"

namespace eyebake {

struct Scenery {
  std::string unit;
  // In world space.
  std::vector<glm::vec2> places;
  float heading = 0;
  float scale = 1;
  // Its radius, where there is no model to go by.
  float size = 40;
  Rgba color{170, 170, 170, 255};
};

// The height at which something upright of this size stands, so that no side
// of it is in the air.
float Footing(const HeightField& ground, glm::vec2 place, float radius,
              float height);

// Actors index the cast.
std::vector<FilmActor> SceneryActors(std::span<const Scenery> scenery,
                                     std::span<const CastMember> cast,
                                     const HeightField& ground);

// The same, and the ground, as a director takes them.
World WorldOf(std::span<const Scenery> scenery,
              std::span<const CastMember> cast, const HeightField& ground);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_SCENERY_H_
