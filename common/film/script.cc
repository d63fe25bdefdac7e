#include "common/film/script.h"

#include <tuple>

#include "common/wire/mapping.h"
#include "proto/film.pb.h"

namespace eyebake {

auto Fields(Is<FilmActor> auto& v) {
  return std::tie(v.unit, v.pose, v.position, v.heading, v.pitch, v.roll,
                  v.size, v.team, v.glow);
}
auto Fields(Is<FilmEffect> auto& v) {
  return std::tie(v.kind, v.position, v.end, v.size, v.age, v.color, v.seed);
}
auto Fields(Is<FilmPicture> auto& v) {
  return std::tie(v.camera.position, v.camera.target, v.camera.fov, v.actors,
                  v.effects);
}
auto Fields(Is<FilmScript> auto& v) {
  return std::tie(v.width, v.height, v.cast, v.pictures);
}

EYEBAKE_CODEC(FilmScript)

}  // namespace eyebake
