#include "client/reel/stage/scenery.h"

#include "client/director/space.h"
#include "client/reel/stage/roles.h"

namespace eyebake {

float Footing(const HeightField& ground, glm::vec2 place, float radius,
              float height) {
  const float middle = ground.At(place);
  float lowest = middle;
  for (int heading = 0; heading < 360; heading += 45) {
    lowest = std::min(
        lowest,
        ground.At(place + radius * Facing(static_cast<float>(heading))));
  }
  // At a cliff's edge it would be buried.
  return std::max(lowest, middle - height / 5);
}

std::vector<FilmActor> SceneryActors(std::span<const Scenery> scenery,
                                     std::span<const CastMember> cast,
                                     const HeightField& ground) {
  std::vector<FilmActor> actors;
  for (const Scenery& item : scenery) {
    const Role role = RoleOf(item.unit, cast);
    const CastMember* hull =
        role.hull == FilmActor::kMarker ? nullptr : &cast[role.hull];
    const float radius =
        item.scale * (hull != nullptr ? hull->radius() : item.size);
    const float height =
        hull != nullptr ? item.scale * hull->height() : 2 * radius;
    const float lift = hull != nullptr ? -item.scale * hull->ground : 0;
    for (const glm::vec2 place : item.places) {
      FilmActor actor{
          .unit = role.hull,
          .position = {place, Footing(ground, place, radius, height) + lift},
          .heading = item.heading,
          .size = radius,
          .team = item.color,
          .scale = item.scale};
      actors.push_back(actor);
      if (role.turret == FilmActor::kMarker) continue;
      const glm::vec3 mount = item.scale * *hull->turret_mount;
      const glm::vec2 ahead = Facing(item.heading);
      actor.unit = role.turret;
      actor.position +=
          glm::vec3(mount.x * RightOf(ahead) + mount.y * ahead, mount.z);
      actors.push_back(actor);
    }
  }
  return actors;
}

World WorldOf(std::span<const Scenery> scenery,
              std::span<const CastMember> cast, const HeightField& ground) {
  const Image<float>& heights = ground.heights();
  const glm::vec2 north_west = ground.WorldFromGrid(glm::vec2(-0.5f));
  const glm::vec2 south_east =
      ground.WorldFromGrid(glm::vec2(heights.width(), heights.height()) - 0.5f);
  World world{.terrain = {{heights.pixels().begin(), heights.pixels().end()},
                          heights.width(),
                          north_west.x,
                          south_east.y,
                          south_east.x,
                          north_west.y}};
  for (const FilmActor& actor : SceneryActors(scenery, cast, ground)) {
    glm::vec3 low(-actor.size, -actor.size, 0);
    glm::vec3 high(actor.size, actor.size, 2 * actor.size);
    if (actor.unit != FilmActor::kMarker) {
      low = *actor.scale * cast[actor.unit].low;
      high = *actor.scale * cast[actor.unit].high;
    }
    const glm::vec2 middle = (low + high) / 2.0f;
    const glm::vec2 ahead = Facing(actor.heading);
    const glm::vec2 place = glm::vec2(actor.position) +
                            middle.x * RightOf(ahead) + middle.y * ahead;
    // It is no lower for having been sunk into a slope.
    const float top =
        std::max(actor.position.z + high.z, ground.At(place) + high.z - low.z);
    world.obstacles.push_back({{place.x, place.y, top - (high.z - low.z)},
                               actor.heading,
                               FromGlm(high - low)});
  }
  return world;
}

}  // namespace eyebake
