#include "client/director/plan/film.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <map>

#include "client/reel/log/battle_log.h"
#include "tests/client/director/plan/screen.h"
#include "tests/support/battles/generate.h"
#include "tests/support/scratch.h"

namespace eyebake {
namespace {

using Director = Film (*)(const Battle&, const FilmSpan&,
                          const DirectorSettings&);

void ExpectWhole(const Battle& battle, const Film& film) {
  ASSERT_EQ(std::ssize(film.frames), film.span.frames());
  double time = film.span.start;
  int frames = 0;
  for (const Shot& shot : film.shots) {
    EXPECT_EQ(shot.start, std::exchange(time, shot.end));
    EXPECT_EQ(shot.first_frame,
              std::exchange(frames, frames + shot.frame_count));
    EXPECT_FALSE(shot.reasons.empty());
  }
  EXPECT_EQ(time, film.span.end);
  EXPECT_EQ(frames, film.span.frames());
  for (int frame = 0; frame < frames; ++frame) {
    const glm::dvec3 eye = Point(film.frames[frame].camera.position);
    ASSERT_GT(eye.z, 0);
    ASSERT_NEAR(glm::length(Forward(film.frames[frame].camera)), 1, 1e-6);
    for (const Unit& unit : battle.At(film.frames[frame].time)) {
      ASSERT_GT(glm::distance(eye, Center(unit)), unit.size) << frame;
    }
  }
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void ExpectWatchable(const Battle& battle, const Film& film) {
  std::map<std::string, double> seconds;
  std::vector<double> sizes;
  std::vector<double> slopes;
  for (const Shot& shot : film.shots) {
    EXPECT_GE(shot.end - shot.start, 1.5);
    EXPECT_LE(shot.end - shot.start, 8);
    seconds[shot.kind] += shot.end - shot.start;
    const Track& subject = battle.tracks[shot.subject];
    EXPECT_LT(shot.end, subject.until + 1.5);
    for (int i = 1; i < shot.frame_count; ++i) {
      const int frame = shot.first_frame + i;
      const double time = film.frames[frame].time;
      const glm::dvec3 forward = Forward(film.frames[frame].camera);
      ASSERT_LT(glm::distance(forward, Forward(film.frames[frame - 1].camera)) *
                    film.span.fps,
                glm::radians(90.0));
      slopes.push_back(-forward.z);
      if (!subject.Exists(time)) continue;
      sizes.push_back(Seen(film, frame, subject.At(time), battle.At(time)));
    }
  }
  EXPECT_LT(std::ranges::count(sizes, 0), std::ssize(sizes) / 20);
  EXPECT_GT(Median(sizes), 0.15);
  EXPECT_LT(Median(slopes), 0.5);
  for (const auto& [kind, sum] : seconds) {
    EXPECT_LT(sum, (film.span.end - film.span.start) / 2) << kind;
  }
}

Film Direct(Director director, const Battle& battle, uint64_t seed = 1) {
  return director(battle, {battle.start, battle.end, 15}, {.seed = seed});
}

TEST(PlannedDirector, SeesFarMoreOfALargeBattleThanTheClassic) {
  const Battle battle = Parse(GenerateBattle({.units = 400, .seconds = 45}));
  const Film planned = Direct(DirectPlanned, battle);
  const Film classic = Direct(DirectClassic, battle);
  ExpectWhole(battle, planned);
  ExpectWhole(battle, classic);
  ExpectWatchable(battle, planned);
  EXPECT_GT(DeathsSeen(battle, planned), 1.5 * DeathsSeen(battle, classic));
  EXPECT_GT(DeathsSeen(battle, planned), 0.53);
}

TEST(PlannedDirector, SeesMostDeathsOfTheRecordedGames) {
  if (SamplePath("samples/battles").empty()) GTEST_SKIP() << "no samples";
  for (const char* name :
       {"melee.csv", "eight_bases.csv", "two_bases_barracks.csv"}) {
    SCOPED_TRACE(name);
    const Battle battle =
        ReadBattleLog(SamplePath("samples/battles") / name).value().battle;
    const Film film = Direct(DirectPlanned, battle);
    ExpectWhole(battle, film);
    ExpectWatchable(battle, film);
    EXPECT_GE(DeathsSeen(battle, film), 0.8);
  }
}

TEST(PlannedDirector, ArrivesBeforeADeathThatNothingForetells) {
  const Battle battle = Parse(
      "time,id,type,x,y,size\n"
      "0,giant,a,0,0,200\n20,giant,a,2000,0,200\n"
      "0,stray,b,9000,9000,30\n11,stray,b,9000,9000,30\n");
  const Film film = Direct(DirectPlanned, battle);
  const auto shot = std::ranges::find_if(
      film.shots, [](const Shot& one) { return one.end > 11; });
  EXPECT_EQ(battle.tracks[shot->subject].id, "stray");
  EXPECT_LT(shot->start, 10.2);
  EXPECT_EQ(shot->reasons[0], "It shows b stray die.");
}

TEST(PlannedDirector, KeepsToOneSideOfADuelAndNeverJumps) {
  const Battle battle = Parse(
      "time,id,type,x,y,target\n0,1,a,0,0,2\n60,1,a,0,0,2\n"
      "0,2,b,400,0,1\n60,2,b,400,0,1\n");
  const Film film = Direct(DirectPlanned, battle);
  for (const Shot& shot : std::span(film.shots).subspan(1)) {
    const CameraPose& before = film.frames[shot.first_frame - 1].camera;
    const CameraPose& after = film.frames[shot.first_frame].camera;
    // The line runs east, so a camera's side is whether it looks north.
    EXPECT_GT(Forward(before).y * Forward(after).y, -0.15) << shot.start;
    EXPECT_TRUE(glm::dot(Forward(before), Forward(after)) < 0.87 ||
                glm::distance(Point(before.position), Point(after.position)) >
                    80)
        << shot.start;
  }
}

TEST(PlannedDirector, OpensOnAWholeSubjectAmongOthers) {
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const Battle battle =
        Parse(GenerateBattle({.units = 22, .seconds = 10, .seed = seed}));
    // The armies march at first, and later fight.
    for (const double start : {0, 6}) {
      const Film film =
          DirectPlanned(battle, {start, battle.end, 5}, {.seed = seed});
      for (int frame = 0; frame < film.shots[0].frame_count; ++frame) {
        const std::vector<Unit> units = battle.At(film.frames[frame].time);
        const Unit subject =
            battle.tracks[film.shots[0].subject].At(film.frames[frame].time);
        for (const glm::dvec3 way : {glm::dvec3(1, 0, 0),
                                     {-1, 0, 0},
                                     {0, 1, 0},
                                     {0, -1, 0},
                                     {0, 0, 1},
                                     {0, 0, -1}}) {
          EXPECT_TRUE(InFrame(film, frame,
                              Center(subject) + double{subject.size} * way));
        }
        EXPECT_GE(std::ranges::count_if(units,
                                        [&](const Unit& unit) {
                                          return Seen(film, frame, unit,
                                                      units) > 0;
                                        }),
                  4);
      }
    }
  }
}

class EitherDirector : public testing::TestWithParam<Director> {};

TEST_P(EitherDirector, GivesTheSameFilmForTheSameSeed) {
  const Battle battle = Parse(GenerateBattle({.units = 20, .seconds = 15}));
  const Film film = Direct(GetParam(), battle, 5);
  EXPECT_TRUE(film.frames == Direct(GetParam(), battle, 5).frames);
  EXPECT_FALSE(film.frames == Direct(GetParam(), battle, 6).frames);
}

TEST_P(EitherDirector, FilmsTheSelectionAndNeverAHiddenUnit) {
  const Battle battle = Parse(
      "time,id,type,x,y,size,selected,visible\n"
      "0,1,a,0,0,300,1,0\n20,1,a,900,0,300,1,0\n"
      "0,2,b,0,3000,40,1,1\n20,2,b,0,3000,40,1,1\n"
      "0,3,c,5000,0,90,0,1\n20,3,c,6000,0,90,0,1\n");
  for (const Shot& shot : Direct(GetParam(), battle).shots) {
    EXPECT_EQ(battle.tracks[shot.subject].id, "2");
  }
}

TEST_P(EitherDirector, MakesAWholeFilmOfAnyLog) {
  for (const std::string rows :
       {"3,1,a,0,0,40,1\n", "0,1,a,0,0,0,1\n0.4,1,a,0,0,0,1\n",
        "0,1,a,0,0,40,0\n9,1,a,0,0,40,0\n",
        "0,1,a,0,0,40,1\n1,1,a,0,0,40,1\n20,2,a,0,0,40,1\n21,2,a,9,0,40,1\n",
        "0,1,a,0,0,40,1\n9,1,a,0,0,40,1\n0,2,a,0,0,4000,1\n9,2,a,0,0,4000,1\n",
        "0,1,a,-9e6,0,1,1\n9,1,a,9e6,9e6,1,1\n",
        "1.7e9,1,a,0,0,40,1\n1700000009,1,a,90,0,40,1\n"}) {
    SCOPED_TRACE(rows);
    const Battle battle = Parse("time,id,type,x,y,size,visible\n" + rows);
    ExpectWhole(battle, Direct(GetParam(), battle));
  }
}

INSTANTIATE_TEST_SUITE_P(, EitherDirector,
                         testing::Values(DirectClassic, DirectPlanned),
                         [](const auto& info) {
                           return info.index == 0 ? "Classic" : "Planned";
                         });

}  // namespace
}  // namespace eyebake
