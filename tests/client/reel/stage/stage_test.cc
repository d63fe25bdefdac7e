#include "client/reel/stage/stage.h"

#include <algorithm>

#include "client/reel/stage/scripts.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using Kind = FilmEffect::Kind;
using testing::ElementsAre;

std::vector<CastMember> TestCast() {
  const auto member = [](const char* name) {
    return CastMember{{.name = name}, -20, {-30, -30, -20}, {30, 30, 20}};
  };
  std::vector<CastMember> cast = {member("tank"),     member("gun"),
                                  member("man"),      member("plane"),
                                  member("rifleman"), member("hall")};
  cast[4].high.z = 60;
  cast[5].spec.camera.kind = UnitKind::kBuilding;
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
  FilmPicture At(double time) { return MakeStage().At(time); }
  Stage MakeStage() {
    return {log_.battle, {0, 99}, cast_, *ground_, scenery_};
  }
  // It rises by 1 in 2 to the north.
  void AddSlope() {
    Image<float> heights(1, 2);
    heights(0, 0) = 1000;
    ground_ = std::make_shared<HeightField>(heights,
                                            Area{{-1000, -1000}, {1000, 3000}});
    for (Track& track : log_.battle.tracks) track.ground = ground_;
  }
  // Unit 1 fires at unit 2 from 2 s, until that dies at 6 s.
  void LoadDuel(const std::string& attacker,
                const std::string& victim = "rifleman") {
    Load(
        fmt::format("0,1,{0},0,0,0,,\n2,1,{0},0,0,0,2,\n4,1,{0},0,0,0,2,\n8,1,{"
                    "0},0,0,0,,\n12,1,{0},0,0,0,,\n"
                    "0,2,{1},0,600,180,,\n6,2,{1},0,600,180,,\n",
                    attacker, victim));
  }
  bool Shows(Kind kind, double from, double to) {
    for (double time = from; time < to; time += 0.05) {
      if (std::ranges::count(At(time).effects, kind, &FilmEffect::kind) > 0)
        return true;
    }
    return false;
  }

  std::vector<CastMember> cast_ = TestCast();
  BattleLog log_;
  std::shared_ptr<HeightField> ground_ = std::make_shared<HeightField>();
  std::vector<Scenery> scenery_;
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
  EXPECT_TRUE(Shows(Kind::kShell, 4, 5));
}

TEST_F(StageTest, PlaysTheAnimationThatFits) {
  Load(
      "0,1,man,0,0,0,,\n2,1,man,0,90,0,,Salute\n4,1,man,0,90,0,,\n"
      "0,2,man,0,0,0,,\n9,2,man,0,0,0,,\n");
  EXPECT_EQ(At(1).actors[0].pose + At(1.1).actors[0].pose, 1 + 2);
  EXPECT_EQ(At(3).actors[0].pose, 3);
  EXPECT_EQ(At(4.05).actors[0].pose, 4);
  EXPECT_EQ(At(5).actors[0].pose, 5);
  EXPECT_EQ(At(13).actors.size(), 0);
}

TEST_F(StageTest, LetsAUnitsOwnDeathPlayToItsEndAndAddsNothing) {
  cast_[2].spec.animations[2].ms = {7000, 1000};
  LoadDuel("hall", "man");
  EXPECT_EQ(At(12.9).actors.back().pose, 4);
  EXPECT_EQ(At(13.9).actors.back().pose, 5);
  EXPECT_EQ(At(13.9).actors.back().position.z, 20);
  for (const Kind kind : {Kind::kExplosion, Kind::kFire, Kind::kPool}) {
    EXPECT_FALSE(Shows(kind, 6, 8));
  }
}

TEST_F(StageTest, FleshBleedsAndFalls) {
  LoadDuel("rifleman");
  EXPECT_TRUE(Shows(Kind::kBullet, 2, 4));
  EXPECT_TRUE(Shows(Kind::kSplash, 2, 4));
  EXPECT_GT(At(7).actors[1].pitch, 80);
  EXPECT_EQ(At(7).actors[1].glow, 0);
  for (const Kind kind :
       {Kind::kBolt, Kind::kSparks, Kind::kExplosion, Kind::kScorch}) {
    EXPECT_FALSE(Shows(kind, 0, 9));
  }
}

TEST_F(StageTest, MachinesSparkAndBurn) {
  LoadDuel("rifleman", "tank");
  EXPECT_TRUE(Shows(Kind::kSparks, 2, 4));
  EXPECT_FALSE(Shows(Kind::kExplosion, 0, 5.9));
  EXPECT_TRUE(Shows(Kind::kExplosion, 6, 6.2));
  EXPECT_TRUE(Shows(Kind::kFire, 9, 10));
  EXPECT_FALSE(Shows(Kind::kSplash, 0, 9));
}

TEST_F(StageTest, TakesTheRostersStyles) {
  FilmKeys& keys = cast_[4].film;
  keys.missile.style = MissileStyle::kBolt;
  keys.muzzle.style = MuzzleStyle::kNone;
  keys.hit.style = HitStyle::kBlast;
  keys.death.style = DeathStyle::kBurst;
  LoadDuel("rifleman");
  for (const Kind kind : {Kind::kBolt, Kind::kBlast, Kind::kBurst}) {
    EXPECT_TRUE(Shows(kind, 2, 7));
  }
  EXPECT_FALSE(Shows(Kind::kMuzzleFlash, 2, 7));
  EXPECT_EQ(At(7).actors.size(), 1);
}

TEST_F(StageTest, FliesTheRostersSpriteToItsTargetAndPlaysItsDeath) {
  cast_[4].sprites.missile = {{.poses = {7}, .ms = {50}}, 2};
  cast_[4].sprites.death = {{.poses = {8, 9}, .ms = {500, 500}}};
  LoadDuel("rifleman");
  const auto sprite_at = [&](double time) {
    std::vector<FilmEffect> effects = At(time).effects;
    std::erase_if(effects, [](const FilmEffect& one) {
      return one.kind != Kind::kSprite;
    });
    return effects.empty() ? FilmEffect{.sprite = -1} : effects.back();
  };
  const double fired = MakeStage().Events(0, 9).at(0).time;
  EXPECT_EQ(sprite_at(fired + 0.01).sprite, 7);
  EXPECT_EQ(sprite_at(fired + 0.01).size, 2);
  EXPECT_LT(sprite_at(fired + 0.01).position.y, 100);
  EXPECT_GT(sprite_at(fired + 0.34).position.y, 500);
  EXPECT_FALSE(Shows(Kind::kBullet, 2, 6));
  EXPECT_EQ(sprite_at(6.9).sprite, 9);
  EXPECT_EQ(sprite_at(7.1).sprite, -1);
}

TEST_F(StageTest, FiresOnceInTheShortestAttack) {
  Load(
      "0,1,rifleman,0,0,0,,\n0.5,1,rifleman,0,0,0,2,\n0.54,1,rifleman,0,0,0,,"
      "\n1,1,rifleman,0,0,0,,\n"
      "0,2,hall,0,600,0,,\n1,2,hall,0,600,0,,\n");
  EXPECT_EQ(std::ranges::count(MakeStage().Events(0, 1), BuiltInSound::kRifle,
                               &Cue::sound),
            1);
}

TEST_F(StageTest, RunsTheEnginesOfMachinesThatMove) {
  Load(
      "0,1,tank,0,0,0,,\n9,1,tank,900,0,0,,\n0,2,tank,0,90,0,,\n9,2,tank,0,90,"
      "0,,\n"
      "0,3,rifleman,0,0,0,,\n9,3,rifleman,900,0,0,,\n");
  EXPECT_THAT(MakeStage().Engines(4),
              ElementsAre(testing::Field(&Cue::unit, 0)));
  cast_[0].film.sounds.engine = "";
  EXPECT_THAT(MakeStage().Engines(4), testing::IsEmpty());
}

TEST_F(StageTest, TiltsAVehicleWithTheSlopeAndKeepsABuildingUpright) {
  Load("0,1,tank,0,400,0,,\n0,2,tank,0,400,90,,\n0,3,hall,0,400,77,,\n");
  FitToCast(cast_, log_);
  AddSlope();
  const std::vector<FilmActor> actors = At(0).actors;
  const float angle = glm::degrees(std::atan(0.5f));
  EXPECT_NEAR(actors[0].pitch, angle, 0.01);
  EXPECT_NEAR(actors[0].roll, 0, 0.01);
  // Its origin is 20 from its feet, along the slope's normal.
  EXPECT_LT(glm::distance(actors[0].position,
                          glm::vec3(0, 400, 200) +
                              20.0f * glm::normalize(glm::vec3(0, -1, 2))),
            0.01);
  EXPECT_NEAR(actors[2].roll, angle, 0.01);
  EXPECT_EQ(actors[4].heading, 0);
  EXPECT_EQ(actors[4].pitch, 0);
  EXPECT_NEAR(actors[4].position.z - 20, 200 - 40.0 / 5, 0.01);
}

TEST_F(StageTest, StandsSceneryOnTheGroundAndTellsTheDirectorOfIt) {
  Load("0,1,man,0,0,0,,\n");
  scenery_ = {
      {.unit = "Hall", .places = {{500, 100}}, .heading = 30, .scale = 2}};
  const FilmActor hall = At(0).actors.back();
  EXPECT_EQ(hall.unit, 5);
  cast_[5].spec.animations = {{"idle", {3}, {100}}};
  EXPECT_EQ(At(0).actors.back().pose, 3);
  EXPECT_EQ(hall.position, glm::vec3(500, 100, 40));
  const Obstacle box = WorldOf(scenery_, cast_, *ground_).obstacles.at(0);
  EXPECT_EQ(box.position, (Vec3{500, 100, 0}));
  EXPECT_EQ(box.box, (Vec3{120, 120, 80}));
  EXPECT_EQ(box.heading, 30);
}

TEST_F(StageTest, DrawsRingsOnlyInWideShotsAndIfAsked) {
  Load("0,1,man,0,0,0,,\n");
  const auto has_ring = [&](float distance, bool rings) {
    const Film film{.frames = {{0, {{0, -distance, 40}, {0, 0, 40}}}}};
    const auto scripts =
        WriteScripts(MakeStage(), film, {.frame_count = 1, .subject = 0},
                     {{640, 360}, rings});
    return std::ranges::count(scripts[0].pictures[0].effects, Kind::kTeamRing,
                              &FilmEffect::kind) > 0;
  };
  EXPECT_TRUE(has_ring(900, true));
  EXPECT_FALSE(has_ring(250, true));
  EXPECT_FALSE(has_ring(900, false));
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
  for (const FilmScript& script :
       WriteScripts(MakeStage(), film, {.frame_count = 100}, {{640, 360}})) {
    EXPECT_THAT(script.cast, ElementsAre("man"));
    EXPECT_EQ(script.pictures[0].actors[0].unit, 0);
    EXPECT_LE(script.pictures.size(), kPicturesPerScript);
    pictures += script.pictures.size();
  }
  EXPECT_EQ(pictures, 100);
}

}  // namespace
}  // namespace eyebake
