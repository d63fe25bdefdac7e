// Films on ground whose formula is known, among walls, judged by brute force.

#include <gtest/gtest.h>

#include <memory>

#include "client/director/surroundings.h"
#include "tests/client/director/plan/screen.h"
#include "tests/support/battles/generate.h"

namespace eyebake {
namespace {

double Hills(glm::dvec3 at) {
  return 110 * std::sin(at.x / 260) * std::cos(at.y / 330) - 0.05 * at.x;
}

World HillyWorld() {
  constexpr int kSide = 400;
  World world{.terrain = {.columns = kSide,
                          .west = -4000,
                          .south = -3000,
                          .east = 4000,
                          .north = 5000}};
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      world.terrain.heights.push_back(
          static_cast<float>(Hills({20 * column - 3990, 4990 - 20 * row, 0})));
    }
  }
  for (int i = 0; i < 12; ++i) {
    const glm::vec3 at(i % 4 * 700 - 1000, i / 4 * 900 - 350, 0);
    world.obstacles.push_back({{at.x, at.y, static_cast<float>(Hills(at))},
                               static_cast<float>(25 * i),
                               {260, 120, 220}});
  }
  return world;
}

bool InObstacle(const World& world, glm::dvec3 point) {
  return std::ranges::any_of(world.obstacles, [&](const Obstacle& obstacle) {
    const glm::dvec3 off = point - Point(obstacle.position);
    const double sin = std::sin(glm::radians(obstacle.heading));
    const double cos = std::cos(glm::radians(obstacle.heading));
    return std::abs(off.x * cos - off.y * sin) < obstacle.box.x / 2 &&
           std::abs(off.x * sin + off.y * cos) < obstacle.box.y / 2 &&
           off.z < obstacle.box.z;
  });
}

class OnHills : public testing::Test {
 protected:
  OnHills() {
    const auto ground =
        std::make_shared<HeightField>(Surroundings(settings_.world).ground());
    for (Track& track : battle_.tracks) track.ground = ground;
  }

  bool IsSolid(glm::dvec3 point) const {
    return point.z < Hills(point) || InObstacle(settings_.world, point);
  }

  bool Sees(const Film& film, int frame, const Unit& unit) const {
    const auto& [time, camera] = film.frames[frame];
    // The log knows nothing of the walls, and its units walk through them.
    const bool walled_in = InObstacle(settings_.world, Center(unit));
    for (double t = 0; t < 1; t += 0.01) {
      const glm::dvec3 at = glm::mix(Point(camera.position), Center(unit), t);
      if (walled_in ? at.z < Hills(at) : IsSolid(at)) return false;
    }
    return Seen(film, frame, unit, battle_.At(time)) > 0;
  }

  // Expects every frame to be in the open.
  double SubjectSeen(const Film& film) const {
    double frames = 0;
    double seen = 0;
    for (const Shot& shot : film.shots) {
      for (int i = shot.first_frame; i < shot.first_frame + shot.frame_count;
           ++i) {
        const auto& [time, camera] = film.frames[i];
        EXPECT_FALSE(IsSolid(Point(camera.position))) << time;
        if (!battle_.tracks[shot.subject].Exists(time)) continue;
        ++frames;
        seen += Sees(film, i, battle_.tracks[shot.subject].At(time));
      }
    }
    return seen / frames;
  }

  Battle battle_ = Parse(GenerateBattle({.units = 24, .seconds = 35}));
  FilmSpan span_{battle_.start, battle_.end, 15};
  DirectorSettings settings_{.world = HillyWorld()};
};

TEST_F(OnHills, UnitsStandOnTheGroundBetweenTheirRows) {
  for (const Unit& unit : battle_.At(3.1)) {
    const double logged = battle_.tracks[unit.id].samples[0].unit.position.z;
    EXPECT_NEAR(unit.position.z, Hills(Point(unit.position)) + logged, 0.5);
  }
}

TEST_F(OnHills, ThePlannedDirectorSeesItsSubjectsAndTheDeaths) {
  const Film film = DirectPlanned(battle_, span_, settings_);
  EXPECT_GE(SubjectSeen(film), 0.98);
  EXPECT_GE(DeathsSeen(battle_, film,
                       [&](int frame, const Unit& unit) {
                         return Sees(film, frame, unit);
                       }),
            0.9);
}

TEST_F(OnHills, TheClassicDirectorStaysInTheOpen) {
  for (settings_.seed = 1; settings_.seed <= 4; ++settings_.seed) {
    EXPECT_GE(SubjectSeen(DirectClassic(battle_, span_, settings_)), 0.85);
  }
}

}  // namespace
}  // namespace eyebake
