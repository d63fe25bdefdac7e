#include "client/roster/film_keys.h"

#include "client/roster/keys.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/sprite.h"

namespace eyebake {
namespace {

using Names = std::vector<std::string>;

// Calls `read` with the place in `keys` of each member's key, and the member.
absl::Status ReadMembers(const TomlValue& table, const Names& keys, auto read) {
  for (const TomlValue& member : table.items) {
    const absl::StatusOr<size_t> index = AsWord({.text = member.key}, keys);
    const absl::Status status =
        index.ok() ? read(*index, member) : index.status();
    if (!status.ok()) {
      return InvalidArgument("has {}, which {}", Quoted(member.key),
                             Message(status));
    }
  }
  return absl::OkStatus();
}

template <typename Style>
absl::Status ReadEffect(const TomlValue& value, const Names& styles,
                        EffectKeys<Style>& effect) {
  constexpr int kMinute = 60'000;
  SpriteKeys& sprite = effect.sprite;
  if (value.type == TomlValue::Type::kText &&
      value.text.find('.') != std::string::npos) {
    sprite.path = value.text;
    return absl::OkStatus();
  }
  if (value.type != TomlValue::Type::kTable) {
    const absl::Status status =
        Set(effect.style, AsChoice<Style>(value, styles));
    if (status.ok()) return status;
    return InvalidArgument("{}; or else a sprite's file", Message(status));
  }
  RETURN_IF_ERROR(ReadMembers(
      value, {"sprite", "style", "frame", "ms", "scale", "glows", "color_key"},
      [&](size_t key, const TomlValue& member) {
        switch (key) {
          case 0:
            return Set(sprite.path, AsText(member));
          case 1:
            return Set(effect.style, AsChoice<Style>(member, styles));
          case 2:
            return Set(sprite.frame, AsIntegerPair(member, 1, kMaxFrameSide));
          case 3:
            return Set(sprite.ms, AsInteger(member, 1, kMinute));
          case 4:
            return Set(sprite.scale, AsNumber(member, 0.01, 100));
          case 5:
            return Set(sprite.glows, AsBool(member));
          default:
            return Set(sprite.color_key, AsColor(member));
        }
      }));
  if (sprite.path.empty()) return InvalidArgument("must name its `sprite`");
  return absl::OkStatus();
}

absl::Status ReadSounds(const TomlValue& value, RosterUnit& unit) {
  if (value.type != TomlValue::Type::kTable) {
    return InvalidArgument("must be a table such as {{ shot = \"shot.wav\" }}");
  }
  SoundKeys& sounds = unit.film.sounds;
  const std::array files = {&sounds.shot, &sounds.hit, &sounds.death,
                            &sounds.engine};
  return ReadMembers(value, {"shot", "hit", "death", "engine"},
                     [&](size_t key, const TomlValue& member) {
                       return Set(*files[key], AsText(member));
                     });
}

template <typename Style>
RosterKey EffectKey(std::string_view name, EffectKeys<Style> FilmKeys::*effect,
                    const Names& styles) {
  return {name, [=](const TomlValue& value, RosterUnit& unit) {
            return ReadEffect(value, styles, unit.film.*effect);
          }};
}

}  // namespace

std::vector<RosterKey> MakeFilmKeys() {
  return {
      {"body",
       [](const TomlValue& value, RosterUnit& unit) {
         return Set(unit.film.body,
                    AsChoice<Body>(value, {"flesh", "machine"}));
       }},
      {"blood",
       [](const TomlValue& value, RosterUnit& unit) {
         return Set(unit.film.blood, AsColor(value));
       }},
      EffectKey("missile", &FilmKeys::missile,
                {"bullet", "shell", "rocket", "bolt", "acid", "flame", "none"}),
      EffectKey("muzzle", &FilmKeys::muzzle, {"flash", "smoke", "none"}),
      EffectKey("hit", &FilmKeys::hit,
                {"sparks", "blood", "blast", "acid", "none"}),
      EffectKey("death", &FilmKeys::death, {"fall", "burn", "burst", "none"}),
      {"sounds", ReadSounds}};
}

FilmKeys FoundFilmKeys(const RosterUnit& unit) {
  FilmKeys keys = unit.film;
  keys.ForEachPath([&](std::string& path) { path = unit.Find(path); });
  return keys;
}

}  // namespace eyebake
