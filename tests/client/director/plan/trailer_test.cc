#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/client/director/plan/screen.h"
#include "tests/support/battles/generate.h"

namespace eyebake {
namespace {

constexpr double kFps = 15;

// Four minutes in which two lines face each other. Every 12 s after the first
// minute a pair falls, and at 150 s a giant.
Battle LongBattle() {
  std::string csv = "time,id,type,player,x,y,size\n";
  const auto add = [&](int id, int y, int size, int until) {
    for (const int time : {0, until}) {
      csv += fmt::format("{},{},a,{},{},{},{}\n", time, id, id % 2,
                         id % 2 * 700, y, size);
    }
  };
  for (int id = 0; id < 30; ++id) {
    add(id, id / 2 * 250, 40, id < 24 ? 60 + id / 2 * 12 : 240);
  }
  add(99, -600, 120, 150);
  return Parse(csv);
}

Film Trailer(const Battle& battle, double seconds,
             DirectorKind director = DirectorKind::kPlanned) {
  return DirectTrailer(battle, {battle.start, battle.end, kFps}, seconds,
                       director, {});
}

void ExpectInOrder(const Film& film, double seconds) {
  ASSERT_EQ(std::ssize(film.frames), std::lround(seconds * kFps));
  int frames = 0;
  for (const Shot& shot : film.shots) {
    ASSERT_EQ(shot.first_frame,
              std::exchange(frames, frames + shot.frame_count));
    if (shot.subject != kNoUnit) {
      EXPECT_LE(shot.frame_count, 8 * kFps + 1);
    }
    for (int i = shot.first_frame; i < frames; ++i) {
      ASSERT_GE(film.frames[i].time, shot.start - 1e-6);
      ASSERT_LT(film.frames[i].time, shot.end + 1e-6);
      ASSERT_TRUE(i == 0 || film.frames[i].time > film.frames[i - 1].time);
    }
  }
  EXPECT_EQ(frames, std::ssize(film.frames));
}

TEST(Trailer, ShowsThreeTimesTheDeathsASecondOfALongBattle) {
  const Battle battle = LongBattle();
  const Film trailer = Trailer(battle, 30);
  ExpectInOrder(trailer, 30);
  EXPECT_GT(DeathsSeen(battle, trailer) / 30, 3 * 1.0 / 240);
}

TEST(Trailer, OpensOnBothSidesBeforeAnyoneDies) {
  for (const Battle& battle :
       {LongBattle(), Parse(GenerateBattle({.units = 22, .seconds = 40}))}) {
    const Film film = Trailer(battle, 20);
    const int frame = film.shots[0].frame_count / 2;
    const double time = film.frames[frame].time;
    const std::vector<Unit> units = battle.At(time);
    EXPECT_EQ(units.size(), battle.tracks.size());
    std::set<int> sides;
    for (const Unit& unit : units) {
      if (Seen(film, frame, unit, units) == 0) continue;
      sides.insert(battle.tracks[unit.id].SampleAt(time).player);
    }
    EXPECT_EQ(sides.size(), 2);
  }
}

TEST(Trailer, SlowsDownForTheBiggestDeathAloneAndEndsAfterTheLast) {
  const Battle battle = LongBattle();
  const Film film = Trailer(battle, 30);
  int slow = 0;
  for (int i = 1; i < std::ssize(film.frames); ++i) {
    const double time = film.frames[i].time;
    if ((time - film.frames[i - 1].time) * kFps > 0.5) continue;
    ++slow;
    EXPECT_NEAR(time, 150, 1);
    EXPECT_GT(Seen(film, i, battle.tracks.back().At(time), {}), 0.2);
  }
  EXPECT_GT(slow, 2 * kFps);
  EXPECT_GT(film.frames.back().time, 192 + 1);
  for (const Shot& shot : film.shots)
    EXPECT_GT(shot.frame_count + 1, 1.5 * kFps);
  EXPECT_TRUE(battle.tracks[film.shots.back().subject].deaths.empty());
}

TEST(Trailer, HasTheLengthAskedForOfAnyBattle) {
  const std::string header = "time,id,type,x,y,health,visible\n";
  const std::string survivor = "0,1,a,0,0,1,1\n20,1,a,90,0,1,1\n";
  for (const std::string& csv :
       {header + survivor, header + "0,1,a,0,0,1,0\n20,1,a,0,0,1,0\n",
        header + survivor + "0,2,a,300,0,1,1\n0.2,2,a,300,0,0,1\n",
        header + survivor + "0,2,a,300,0,1,1\n20,2,a,300,0,0,1\n",
        GenerateBattle({.units = 8, .seconds = 20})}) {
    const Battle battle = Parse(csv);
    for (const double seconds : {5.0, 6.4, 12.0, 17.0, 19.9}) {
      SCOPED_TRACE(fmt::format("{} s of {}", seconds, csv.substr(0, 120)));
      ExpectInOrder(Trailer(battle, seconds), seconds);
    }
    ExpectInOrder(Trailer(battle, 15, DirectorKind::kClassic), 15);
  }
}

}  // namespace
}  // namespace eyebake
