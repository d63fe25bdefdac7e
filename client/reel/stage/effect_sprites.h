// Reads the sprites that the roster gives for effects.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_EFFECT_SPRITES_H_
#define EYEBAKE_CLIENT_REEL_STAGE_EFFECT_SPRITES_H_

#include <span>

#include "absl/status/status.h"
#include "client/reel/stage/cast.h"
#include "common/film/scene.h"

namespace eyebake {

// Adds their frames to the scene, and tells each member where its own are.
// Errors name the unit, the key and the file.
absl::Status LoadEffectSprites(std::span<CastMember> cast, FilmScene& scene);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_EFFECT_SPRITES_H_
