// What the roster says of a unit's effects and sounds in a film.

#ifndef EYEBAKE_CLIENT_ROSTER_FILM_KEYS_H_
#define EYEBAKE_CLIENT_ROSTER_FILM_KEYS_H_

#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "common/image.h"

namespace eyebake {

enum class Body { kFlesh, kMachine };
enum class MissileStyle {
  kBullet,
  kShell,
  kRocket,
  kBolt,
  kAcid,
  kFlame,
  kNone
};
enum class MuzzleStyle { kFlash, kSmoke, kNone };
enum class HitStyle { kSparks, kBlood, kBlast, kAcid, kNone };
enum class DeathStyle { kFall, kBurn, kBurst, kNone };

struct SpriteKeys {
  // Empty if there is no sprite.
  std::string path;
  // Of the cells of a sheet.
  std::optional<glm::ivec2> frame;
  std::optional<int> ms;
  float scale = 1;
  bool glows = false;
  std::optional<Rgba> color_key;
};

template <typename Style>
struct EffectKeys {
  std::optional<Style> style;
  SpriteKeys sprite;
};

// An empty path is silence.
struct SoundKeys {
  std::vector<std::string> Files() const {
    std::vector<std::string> files;
    for (const auto& file : {shot, hit, death, engine}) {
      if (file && !file->empty()) files.push_back(*file);
    }
    return files;
  }

  std::optional<std::string> shot, hit, death, engine;
};

struct FilmKeys {
  // Calls `visit` with each path that is given.
  void ForEachPath(auto visit) {
    for (SpriteKeys* sprite :
         {&missile.sprite, &muzzle.sprite, &hit.sprite, &death.sprite}) {
      if (!sprite->path.empty()) visit(sprite->path);
    }
    for (auto* sound :
         {&sounds.shot, &sounds.hit, &sounds.death, &sounds.engine}) {
      if (*sound && !(*sound)->empty()) visit(**sound);
    }
  }

  std::optional<Body> body;
  std::optional<Rgba> blood;
  EffectKeys<MissileStyle> missile;
  EffectKeys<MuzzleStyle> muzzle;
  EffectKeys<HitStyle> hit;
  EffectKeys<DeathStyle> death;
  SoundKeys sounds;
};

struct RosterKey;
struct RosterUnit;

// How each is read.
std::vector<RosterKey> MakeFilmKeys();

// The unit's, with each path as it is found from here.
FilmKeys FoundFilmKeys(const RosterUnit& unit);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_FILM_KEYS_H_
