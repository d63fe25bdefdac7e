// Judges films by what is on screen, with geometry of its own.

#ifndef EYEBAKE_TESTS_CLIENT_DIRECTOR_PLAN_SCREEN_H_
#define EYEBAKE_TESTS_CLIENT_DIRECTOR_PLAN_SCREEN_H_

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <string_view>
#include <vector>

#include "client/director/plan/film.h"
#include "client/reel/log/battle_log.h"

namespace eyebake {

inline Battle Parse(std::string_view csv) {
  return ParseBattleLog(csv).value().battle;
}

inline glm::dvec3 Point(Vec3 v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 Center(const Unit& u) {
  return Point(u.position) + glm::dvec3(0, 0, u.size);
}
inline glm::dvec3 Forward(const CameraPose& camera) {
  return glm::normalize(Point(camera.target) - Point(camera.position));
}

// Of the picture, at the point's depth.
inline double HalfHeight(const CameraPose& camera, glm::dvec3 point) {
  return glm::dot(point - Point(camera.position), Forward(camera)) *
         std::tan(glm::radians(camera.fov / 2));
}

inline bool InFrame(const Film& film, int frame, glm::dvec3 point) {
  const CameraPose& camera = film.frames[frame].camera;
  const glm::dvec3 to = point - Point(camera.position);
  const glm::dvec3 forward = Forward(camera);
  const glm::dvec3 right = glm::normalize(glm::cross(forward, {0, 0, 1}));
  const double half = HalfHeight(camera, point);
  return std::abs(glm::dot(to, right)) < half * film.aspect &&
         std::abs(glm::dot(to, glm::cross(right, forward))) < half;
}

// The unit's share of the picture's height; 0 if it is not seen.
inline double Seen(const Film& film, int frame, const Unit& unit,
                   const std::vector<Unit>& units) {
  if (!InFrame(film, frame, Center(unit))) return 0;
  const CameraPose& camera = film.frames[frame].camera;
  const glm::dvec3 to = Center(unit) - Point(camera.position);
  for (const Unit& other : units) {
    const glm::dvec3 offset = Center(other) - Point(camera.position);
    const double t = glm::dot(offset, to) / glm::dot(to, to);
    if (other.id != unit.id && t > 0 && t < 1 &&
        glm::distance(offset, t * to) < other.size) {
      return 0;
    }
  }
  const double span = unit.size / HalfHeight(camera, Center(unit));
  return span >= 0.06 ? span : 0;
}

// The share of deaths whose unit `sees` accepts, given the frame, for half of
// its last half second.
double DeathsSeen(const Battle& battle, const Film& film, auto sees) {
  double deaths = 0;
  double seen = 0;
  for (const Track& track : battle.tracks) {
    if (track.deaths.empty()) continue;
    int frames = 0;
    for (int frame = 0; frame < std::ssize(film.frames); ++frame) {
      const double time = film.frames[frame].time;
      if (time <= track.deaths[0] - 0.5 || time > track.deaths[0]) continue;
      frames += sees(frame, track.At(time));
    }
    ++deaths;
    seen += frames >= film.span.fps / 4;
  }
  return seen / deaths;
}

inline double DeathsSeen(const Battle& battle, const Film& film) {
  return DeathsSeen(battle, film, [&](int frame, const Unit& unit) {
    return Seen(film, frame, unit, battle.At(film.frames[frame].time)) > 0;
  });
}

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_CLIENT_DIRECTOR_PLAN_SCREEN_H_
