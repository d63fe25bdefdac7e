#include <tuple>

#include "common/film/scene.h"
#include "common/film/script.h"
#include "common/wire/mapping.h"
#include "proto/film.pb.h"

namespace eyebake {

auto Fields(Is<FilmActor> auto& v) {
  return std::tie(v.unit, v.pose, v.position, v.heading, v.pitch, v.roll,
                  v.size, v.team, v.glow, v.scale);
}
auto Fields(Is<FilmEffect> auto& v) {
  return std::tie(v.kind, v.position, v.end, v.size, v.age, v.color, v.seed,
                  v.sprite);
}
auto Fields(Is<FilmPicture> auto& v) {
  return std::tie(v.camera.position, v.camera.target, v.camera.fov, v.actors,
                  v.effects, v.fade);
}
auto Fields(Is<FilmScript> auto& v) {
  return std::tie(v.width, v.height, v.cast, v.pictures);
}
auto Fields(Is<FilmGround> auto& v) {
  return std::tie(v.color_png, v.heights_png, v.area.low.x, v.area.low.y,
                  v.area.high.x, v.area.high.y, v.low, v.high, v.detail,
                  v.detail_scale);
}
auto Fields(Is<FilmSky> auto& v) {
  return std::tie(v.zenith, v.horizon, v.clouds, v.hills, v.png);
}
auto Fields(Is<FilmSprite> auto& v) { return std::tie(v.png, v.glows); }
auto Fields(Is<FilmScene> auto& v) {
  return std::tie(v.ground, v.sky, v.sun.heading, v.sun.elevation, v.sun.color,
                  v.haze.color, v.haze.distance, v.sprites);
}

EYEBAKE_CODEC(FilmScript)
EYEBAKE_CODEC(FilmScene)

}  // namespace eyebake
