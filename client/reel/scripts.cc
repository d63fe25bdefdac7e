#include "client/reel/scripts.h"

#include <algorithm>

#include "client/director/space.h"
#include "client/reel/stage.h"

namespace eyebake {
namespace {

// How far a model with its shadow, and an effect, may reach, in their sizes. A
// flyer's shadow lies up to kShadowReach times its height to the side.
constexpr float kActorReach = 5;
constexpr float kEffectReach = 5;
constexpr float kShadowReach = 2;

Ball Reach(const FilmActor& actor) {
  return {actor.position,
          kActorReach * actor.size + kShadowReach * std::abs(actor.position.z)};
}

Ball Reach(const FilmEffect& effect) {
  return {effect.position, kEffectReach * effect.size +
                               glm::distance(effect.position, effect.end) +
                               std::abs(effect.position.z)};
}

// Keeps what may touch the picture and covers a pixel; past the `limit`, the
// nearest of it.
template <typename Item>
void Cull(const Frustum& view, int height, size_t limit,
          std::vector<Item>& items) {
  const auto distance = [&](const Item& item) {
    return glm::distance(item.position, view.eye);
  };
  std::erase_if(items, [&](const Item& item) {
    return !view.Touches(Reach(item)) ||
           item.size * static_cast<float>(height) <
               distance(item) * view.half.y;
  });
  if (items.size() <= limit) return;
  std::ranges::stable_sort(items, {}, distance);
  items.resize(limit);
}

// Renumbers the actors from the whole cast to the script's own.
void AddPicture(FilmPicture picture, std::span<const CastMember> cast,
                FilmScript& script) {
  for (FilmActor& actor : picture.actors) {
    if (actor.unit == FilmActor::kMarker) continue;
    const std::string& name = cast[actor.unit].spec.name;
    actor.unit = static_cast<int>(std::ranges::find(script.cast, name) -
                                  script.cast.begin());
    if (actor.unit == std::ssize(script.cast)) script.cast.push_back(name);
  }
  script.pictures.push_back(std::move(picture));
}

}  // namespace

std::vector<FilmScript> WriteScripts(const Battle& battle,
                                     std::span<const CastMember> cast,
                                     const Film& film, const Shot& shot,
                                     glm::ivec2 size) {
  const Stage stage(battle, cast);
  const int count =
      (shot.frame_count + kPicturesPerScript - 1) / kPicturesPerScript;
  std::vector<FilmScript> scripts(count, {.width = size.x, .height = size.y});
  for (int i = 0; i < shot.frame_count; ++i) {
    const int frame = shot.first_frame + i;
    const auto& [time, camera] = film.frames[frame];
    const Frustum view(camera, film.aspect);
    FilmPicture picture = stage.At(time);
    picture.camera = {view.eye, ToGlm(camera.target), camera.fov};
    Cull(view, size.y, kMaxPictureActors, picture.actors);
    Cull(view, size.y, kMaxPictureEffects, picture.effects);
    AddPicture(std::move(picture), cast, scripts[i * count / shot.frame_count]);
  }
  return scripts;
}

}  // namespace eyebake
