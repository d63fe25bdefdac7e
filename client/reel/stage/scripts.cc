#include "client/reel/stage/scripts.h"

#include <algorithm>

#include "client/director/space.h"
#include "common/film/scene.h"

namespace eyebake {
namespace {

// How far a model with its shadow, and an effect, may reach, in their sizes. A
// flyer's shadow lies up to kShadowReach times its height to the side.
constexpr float kActorReach = 5;
constexpr float kEffectReach = 5;
constexpr float kShadowReach = 2;

// A shot is close if its subject spans this share of the picture's height.
constexpr float kCloseSpan = 0.22f;

// A ball around all that an item may draw, and the size of the item itself.
struct Extent {
  Ball reach;
  float size;
};

Extent ExtentOf(const FilmActor& actor, float height) {
  return {{actor.position, kActorReach * actor.size + kShadowReach * height},
          actor.size};
}

Extent ExtentOf(const FilmEffect& effect, float height) {
  if (effect.kind == FilmEffect::Kind::kSprite) {
    const float largest = effect.size * kMaxSpriteSide;
    return {{effect.position, largest}, largest};
  }
  return {{effect.position, kEffectReach * effect.size +
                                glm::distance(effect.position, effect.end) +
                                height},
          effect.size};
}

// Keeps what may touch the picture and covers a pixel; past the `limit`, the
// nearest of it.
template <typename Item>
void Cull(const Frustum& view, const HeightField& ground, int height,
          size_t limit, std::vector<Item>& items) {
  const auto distance = [&](const Item& item) {
    return glm::distance(item.position, view.eye);
  };
  std::erase_if(items, [&](const Item& item) {
    const auto [reach, size] =
        ExtentOf(item, std::abs(item.position.z - ground.At(item.position)));
    return !view.Touches(reach) ||
           size * static_cast<float>(height) < distance(item) * view.half.y;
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

bool IsClose(const Battle& battle, const Film& film, const Shot& shot) {
  if (shot.subject == kNoUnit || shot.frame_count == 0) return false;
  const auto& [time, camera] =
      film.frames[shot.first_frame + shot.frame_count / 2];
  return Frustum(camera, film.aspect)
             .Span(BallOf(battle.tracks[shot.subject].At(time)), 1) >
         kCloseSpan;
}

}  // namespace

std::vector<FilmScript> WriteScripts(const Stage& stage, const Film& film,
                                     const Shot& shot,
                                     const PictureOptions& options) {
  const glm::ivec2 size = options.size;
  const bool rings = options.rings && !IsClose(stage.battle(), film, shot);
  const int count =
      (shot.frame_count + kPicturesPerScript - 1) / kPicturesPerScript;
  std::vector<FilmScript> scripts(count, {.width = size.x, .height = size.y});
  for (int i = 0; i < shot.frame_count; ++i) {
    const int frame = shot.first_frame + i;
    const auto& [time, camera] = film.frames[frame];
    const Frustum view(camera, film.aspect);
    FilmPicture picture = stage.At(time);
    picture.camera = {view.eye, ToGlm(camera.target), camera.fov};
    picture.fade = film.FadeAt(frame);
    std::erase_if(picture.effects, [&](const FilmEffect& effect) {
      return !rings && effect.kind == FilmEffect::Kind::kTeamRing;
    });
    Cull(view, stage.ground(), size.y, kMaxPictureActors, picture.actors);
    Cull(view, stage.ground(), size.y, kMaxPictureEffects, picture.effects);
    AddPicture(std::move(picture), stage.cast(),
               scripts[i * count / shot.frame_count]);
  }
  return scripts;
}

}  // namespace eyebake
