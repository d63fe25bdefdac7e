// One render job of a film: what each of its pictures shows.
//
// Everything is in world space: x east, y north, z up, in art
// pixels. A picture depends on no other, so a film can be cut into jobs
// anywhere.

#ifndef EYEBAKE_COMMON_FILM_SCRIPT_H_
#define EYEBAKE_COMMON_FILM_SCRIPT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

inline constexpr int kMinFilmSide = 16;
inline constexpr int kMaxFilmSide = 4096;
inline constexpr int kMaxScriptPictures = 1000;
inline constexpr int kMaxPictureActors = 20000;
inline constexpr int kMaxPictureEffects = 5000;

// It never rolls: z is up.
struct FilmCamera {
  glm::vec3 position{0};
  glm::vec3 target{0};
  // Vertical, in degrees.
  float fov = 45;
};

// A hull, a turret or a marker.
struct FilmActor {
  static constexpr int kMarker = -1;

  // An index into FilmScript::cast, or kMarker.
  int unit = kMarker;
  int pose = 0;
  // Where the origin of its unit space is. A marker stands on it.
  glm::vec3 position{0};
  // In degrees: clockwise from north, nose up, and right side down.
  float heading = 0;
  float pitch = 0;
  float roll = 0;
  // The radius of a marker.
  float size = 0;
  Rgba team;
  // From -1 (burnt black) through 0 (as drawn) to 1 (lit up by a hit).
  float glow = 0;
  // Enlarges a model.
  std::optional<float> scale;
};

struct FilmEffect {
  enum class Kind {
    // On the ground under `position`.
    kContactShadow,
    kTeamRing,
    kScorch,
    // A glowing round that flies from `position` to `end`.
    kBolt,
    // These point from `position` to `end`.
    kMuzzleFlash,
    kSparks,
    kExplosion,
    // Stored scripts hold these numbers, so new kinds go at the end.
    // They fly as a bolt does.
    kBullet,
    kShell,
    kRocket,
    kAcid,
    kFlame,
    kMuzzleSmoke,
    // A few drops, many, and the pool on the ground, all of `color`.
    kSplash,
    kBurst,
    kPool,
    kBlast,
    kDust,
    kFire,
    // Its middle is at `position`, and its right side points to `end` if that
    // is elsewhere. `size` is that of one of its pixels.
    kSprite,
  };

  Kind kind = Kind::kContactShadow;
  glm::vec3 position{0};
  glm::vec3 end{0};
  // The radius of the unit that it belongs to.
  float size = 0;
  // From 0, when it begins, to 1, when it has faded away.
  float age = 0;
  Rgba color;
  // Scatters its particles.
  uint32_t seed = 0;
  // Into FilmScene::sprites.
  int sprite = 0;
};

struct FilmPicture {
  FilmCamera camera;
  std::vector<FilmActor> actors;
  std::vector<FilmEffect> effects;
  // At 1 it is black.
  float fade = 0;
};

// It has a codec, which leaves the ranges for the renderer to check.
struct FilmScript {
  int width = 0;
  int height = 0;
  // The names of the units that appear, turrets included.
  std::vector<std::string> cast;
  std::vector<FilmPicture> pictures;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_SCRIPT_H_
