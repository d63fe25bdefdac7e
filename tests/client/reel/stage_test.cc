#include "client/reel/stage.h"

#include <algorithm>

#include "client/reel/scripts.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using Kind = FilmEffect::Kind;
using testing::ElementsAre;

std::vector<CastMember> TestCast() {
  const auto member = [](const char* name) {
    return CastMember{{.name = name}, -20, {-30, -30, -20}, {30, 30, 20}};
  };
  std::vector<CastMember> cast = {member("tank"), member("gun"), member("man"),
                                  member("plane")};
  cast[0].spec.turret = "gun";
  cast[0].turret_mount = {0, -10, 15};
  cast[2].spec.animations = {{"Walking", {1, 2}, {100, 100}},
                             {"salute", {3}, {100}},
                             {"death", {4, 5}, {100, 100}}};
  cast[3].spec.camera.kind = UnitKind::kFlyer;
  return cast;
}

class StageTest : public testing::Test {
 protected:
  void Load(const std::string& rows) {
    log_ = ParseBattleLog("time,id,type,x,y,heading,target,action\n" + rows)
               .value();
  }
  FilmPicture At(double time) { return Stage(log_.battle, cast_).At(time); }
  bool Shows(Kind kind, double from, double to) {
    for (double time = from; time < to; time += 0.05) {
      if (std::ranges::count(At(time).effects, kind, &FilmEffect::kind) > 0)
        return true;
    }
    return false;
  }

  std::vector<CastMember> cast_ = TestCast();
  BattleLog log_;
};

TEST_F(StageTest, MountsATurretAndAimsItAtTheTarget) {
  Load(
      "0,1,tank,100,0,90,2,\n9,1,tank,100,0,90,2,\n"
      "0,2,stranger,100,-900,0,,\n9,2,stranger,100,-900,0,,\n");
  const std::vector<FilmActor> actors = At(4).actors;
  ASSERT_EQ(actors.size(), 3);
  EXPECT_EQ(actors[0].heading, 90);
  EXPECT_EQ(actors[1].unit, 1);
  EXPECT_LT(glm::distance(actors[1].position, {90, 0, 35}), 2);
  EXPECT_NEAR(actors[1].heading, 180, 0.01);
  EXPECT_EQ(actors[2].unit, FilmActor::kMarker);
  EXPECT_TRUE(Shows(Kind::kTracer, 4, 5));
}

TEST_F(StageTest, PlaysTheAnimationThatFits) {
  Load(
      "0,1,man,0,0,0,,\n2,1,man,0,90,0,,Salute\n4,1,man,0,90,0,,\n"
      "0,2,man,0,0,0,,\n9,2,man,0,0,0,,\n");
  EXPECT_EQ(At(1).actors[0].pose + At(1.1).actors[0].pose, 1 + 2);
  EXPECT_EQ(At(3).actors[0].pose, 3);
  EXPECT_EQ(At(4.05).actors[0].pose, 4);
  EXPECT_EQ(At(5).actors[0].pose, 5);
  EXPECT_EQ(At(8).actors.size(), 1);
  EXPECT_FALSE(Shows(Kind::kExplosion, 0, 3.9));
  EXPECT_TRUE(Shows(Kind::kExplosion, 4, 4.2));
}

TEST_F(StageTest, FindsATypeInAnyLetterCase) {
  Load("0,1,MAN,0,0,0,,\n");
  EXPECT_EQ(At(0).actors.at(0).unit, 2);
}

TEST_F(StageTest, TakesWhatTheLogLacksFromTheModels) {
  Load("0,1,plane,0,0,0,,\n");
  FitToCast(cast_, log_);
  EXPECT_EQ(log_.battle.At(0)[0].size, 30);
  EXPECT_GT(At(0).actors[0].position.z, 90);
}

TEST_F(StageTest, ScriptsHoldOnlyWhatCanBeSeen) {
  Load(
      "0,1,tank,0,-5000,0,,\n9,1,tank,0,-5000,0,,\n"
      "0,2,man,0,500,0,,\n9,2,man,0,500,0,,\n");
  const Film film{
      .span = {0, 9},
      .frames = std::vector<FilmFrame>(100, {1, {{0, 0, 50}, {0, 9, 50}}})};
  size_t pictures = 0;
  for (const FilmScript& script : WriteScripts(
           log_.battle, cast_, film, {.frame_count = 100}, {640, 360})) {
    EXPECT_THAT(script.cast, ElementsAre("man"));
    EXPECT_EQ(script.pictures[0].actors[0].unit, 0);
    EXPECT_LE(script.pictures.size(), kPicturesPerScript);
    pictures += script.pictures.size();
  }
  EXPECT_EQ(pictures, 100);
}

}  // namespace
}  // namespace eyebake
