// The units that play in a film.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_CAST_H_
#define EYEBAKE_CLIENT_REEL_STAGE_CAST_H_

#include <optional>

#include "client/roster/film_keys.h"
#include "common/unit_spec.h"

namespace eyebake {

// An effect's frames, as an animation whose poses index FilmScene::sprites.
struct SpriteClip {
  Animation frames;
  // Art pixels to one of its own.
  float scale = 1;
};

struct EffectSprites {
  std::optional<SpriteClip> missile, muzzle, hit, death;
};

// A baked unit. Points and heights are in its unit space.
struct CastMember {
  UnitSpec spec;
  // The z of its feet.
  float ground = 0;
  // The box around the model of its first pose.
  glm::vec3 low{0};
  glm::vec3 high{0};
  // Where the origin of `spec.turret` sits, if it has a turret.
  std::optional<glm::vec3> turret_mount;
  // As FoundFilmKeys gives them.
  FilmKeys film;
  // LoadEffectSprites fills these in.
  EffectSprites sprites;

  UnitKind kind() const { return spec.camera.kind; }
  float height() const { return high.z - ground; }
  // Of a ball that stands for the model.
  float radius() const {
    const glm::vec3 box = high - low;
    return glm::max(glm::max((box.x + box.y) / 4, box.z / 2), 1.0f);
  }
  // It stands as a person does, and so falls over.
  bool IsUpright() const {
    return !turret_mount && kind() != UnitKind::kBuilding &&
           height() > 0.85f * glm::min(high.x - low.x, high.y - low.y) &&
           height() > 1.4f * radius();
  }
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_CAST_H_
