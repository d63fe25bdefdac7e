#include "worker/film/check_script.h"

#include <algorithm>

#include "common/film/range.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr float kMaxDegrees = 1e6f;

bool IsSound(const FilmActor& actor, std::span<const CastModels> cast) {
  return actor.unit >= FilmActor::kMarker && actor.unit < std::ssize(cast) &&
         actor.pose >= 0 && Within(actor.position, kMaxFilmLength) &&
         Within({actor.heading, actor.pitch, actor.roll}, kMaxDegrees) &&
         Within(actor.size, 0, kMaxFilmLength) && Within(actor.glow, -1, 1) &&
         Within(actor.scale.value_or(1), 1e-3f, 1e3f);
}

bool IsSound(const FilmEffect& effect, size_t sprites) {
  return effect.kind >= FilmEffect::Kind::kContactShadow &&
         effect.kind <= FilmEffect::Kind::kSprite &&
         (effect.kind != FilmEffect::Kind::kSprite ||
          static_cast<size_t>(effect.sprite) < sprites) &&
         Within(effect.position, kMaxFilmLength) &&
         Within(effect.end, kMaxFilmLength) &&
         Within(effect.size, 0, kMaxFilmLength) && Within(effect.age, 0, 1);
}

absl::Status CheckPicture(const FilmPicture& picture,
                          std::span<const CastModels> cast, size_t sprites) {
  const FilmCamera& camera = picture.camera;
  if (!Within(camera.position, kMaxFilmLength) ||
      !Within(camera.target, kMaxFilmLength) || !Within(camera.fov, 1, 170) ||
      !Within(picture.fade, 0, 1)) {
    return InvalidArgument("the camera is out of range");
  }
  if (picture.actors.size() > kMaxPictureActors ||
      picture.effects.size() > kMaxPictureEffects) {
    return InvalidArgument("it has {} actors and {} effects, past {} and {}",
                           picture.actors.size(), picture.effects.size(),
                           kMaxPictureActors, kMaxPictureEffects);
  }
  for (size_t i = 0; i < picture.actors.size(); ++i) {
    if (!IsSound(picture.actors[i], cast)) {
      return InvalidArgument("actor {} is out of range", i);
    }
  }
  for (size_t i = 0; i < picture.effects.size(); ++i) {
    if (!IsSound(picture.effects[i], sprites)) {
      return InvalidArgument("effect {} is out of range", i);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckScript(const FilmScript& script,
                         std::span<const CastModels> cast, size_t sprites) {
  if (std::min(script.width, script.height) < kMinFilmSide ||
      std::max(script.width, script.height) > kMaxFilmSide) {
    return InvalidArgument("the pictures are {}x{}; sides go from {} to {}",
                           script.width, script.height, kMinFilmSide,
                           kMaxFilmSide);
  }
  if (script.pictures.size() > kMaxScriptPictures) {
    return InvalidArgument("the script has {} pictures, past {}",
                           script.pictures.size(), kMaxScriptPictures);
  }
  if (script.cast.size() != cast.size()) {
    return InvalidArgument("the script names {} units, and {} were given",
                           script.cast.size(), cast.size());
  }
  for (size_t unit = 0; unit < cast.size(); ++unit) {
    for (size_t pose = 0; pose < cast[unit].poses.size(); ++pose) {
      if (IsSound(cast[unit].poses[pose].mesh)) continue;
      return InvalidArgument("{}: the mesh of pose {} is damaged",
                             script.cast[unit], pose);
    }
  }
  for (size_t i = 0; i < script.pictures.size(); ++i) {
    RETURN_IF_ERROR(Annotate(CheckPicture(script.pictures[i], cast, sprites),
                             fmt::format("picture {}", i)));
  }
  return absl::OkStatus();
}

}  // namespace eyebake
