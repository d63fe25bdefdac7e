#include "common/wire/film.h"

#include <bit>

#include "common/status.h"
#include "proto/film.pb.h"

namespace eyebake {
namespace {

void Set(v1::Point* point, glm::vec3 value) {
  point->set_x(value.x);
  point->set_y(value.y);
  point->set_z(value.z);
}

glm::vec3 Get(const v1::Point& point) {
  return {point.x(), point.y(), point.z()};
}

void Pack(const FilmPicture& picture, v1::FilmPicture& message) {
  Set(message.mutable_position(), picture.camera.position);
  Set(message.mutable_target(), picture.camera.target);
  message.set_fov(picture.camera.fov);
  for (const FilmActor& actor : picture.actors) {
    v1::FilmActor& entry = *message.add_actors();
    entry.set_unit(actor.unit);
    entry.set_pose(actor.pose);
    Set(entry.mutable_position(), actor.position);
    entry.set_heading(actor.heading);
    entry.set_pitch(actor.pitch);
    entry.set_roll(actor.roll);
    entry.set_size(actor.size);
    entry.set_team(std::bit_cast<uint32_t>(actor.team));
    entry.set_glow(actor.glow);
  }
  for (const FilmEffect& effect : picture.effects) {
    v1::FilmEffect& entry = *message.add_effects();
    entry.set_kind(static_cast<int>(effect.kind));
    Set(entry.mutable_position(), effect.position);
    Set(entry.mutable_end(), effect.end);
    entry.set_size(effect.size);
    entry.set_age(effect.age);
    entry.set_color(std::bit_cast<uint32_t>(effect.color));
    entry.set_seed(effect.seed);
  }
}

FilmPicture Unpack(const v1::FilmPicture& message) {
  FilmPicture picture{
      {Get(message.position()), Get(message.target()), message.fov()}};
  for (const v1::FilmActor& actor : message.actors()) {
    picture.actors.push_back({.unit = actor.unit(),
                              .pose = actor.pose(),
                              .position = Get(actor.position()),
                              .heading = actor.heading(),
                              .pitch = actor.pitch(),
                              .roll = actor.roll(),
                              .size = actor.size(),
                              .team = std::bit_cast<Rgba>(actor.team()),
                              .glow = actor.glow()});
  }
  for (const v1::FilmEffect& effect : message.effects()) {
    picture.effects.push_back(
        {.kind = static_cast<FilmEffect::Kind>(effect.kind()),
         .position = Get(effect.position()),
         .end = Get(effect.end()),
         .size = effect.size(),
         .age = effect.age(),
         .color = std::bit_cast<Rgba>(effect.color()),
         .seed = effect.seed()});
  }
  return picture;
}

}  // namespace

std::string EncodeScript(const FilmScript& script) {
  v1::FilmScript message;
  message.set_width(script.width);
  message.set_height(script.height);
  message.mutable_cast()->Add(script.cast.begin(), script.cast.end());
  for (const FilmPicture& picture : script.pictures) {
    Pack(picture, *message.add_pictures());
  }
  return message.SerializeAsString();
}

absl::StatusOr<FilmScript> DecodeScript(std::string_view bytes) {
  v1::FilmScript message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return InvalidArgument("the film's script is damaged");
  }
  FilmScript script{.width = message.width(),
                    .height = message.height(),
                    .cast = {message.cast().begin(), message.cast().end()}};
  for (const v1::FilmPicture& picture : message.pictures()) {
    script.pictures.push_back(Unpack(picture));
  }
  return script;
}

}  // namespace eyebake
