#include "client/reel/scene_file.h"

#include "common/png.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kGround[] =
    "[ground]\nheights = 'heights.png'\nheight_range = [10, 110]\n"
    "area = [0, 0, 200, 200]\n";

class SceneFile : public testing::Test {
 protected:
  // Its north-east quarter is high.
  SceneFile() {
    Image<uint8_t> heights(2, 2);
    heights(1, 0) = 255;
    folder_.Write("heights.png", EncodePng(heights));
  }
  absl::StatusOr<Scene> Read(const std::string& text,
                             const LogOptions& log = {}) {
    return ReadScene(folder_.Write("scene.toml", text), log);
  }

  ScratchFolder folder_;
};

TEST_F(SceneFile, LaysTheHeightsNorthUp) {
  ASSERT_OK_AND_ASSIGN(const Scene scene, Read(kGround));
  EXPECT_FLOAT_EQ(scene.ground->At({150, 150}), 110);
  EXPECT_FLOAT_EQ(scene.ground->At({150, 50}), 10);
  EXPECT_FLOAT_EQ(scene.ground->At({100, 100}), 35);
  EXPECT_FLOAT_EQ(scene.ground->At({900, 900}), 110);
}

TEST_F(SceneFile, TakesItsPlacesInTheLogsCoordinates) {
  ASSERT_OK_AND_ASSIGN(
      const Scene scene,
      Read(std::string(kGround) +
               "[[scenery]]\nunit = 'tree'\nat = [[1, 2], [3, 4]]",
           {.y_down = true, .scale = 4}));
  // The log's (150, 50), which is in the north.
  EXPECT_FLOAT_EQ(scene.ground->At({600, -200}), 440);
  EXPECT_THAT(scene.scenery.at(0).places,
              ElementsAre(glm::vec2(4, -8), glm::vec2(12, -16)));
}

TEST_F(SceneFile, KeepsSixteenBitsAndShrinksAHugePicture) {
  Image<uint16_t> heights(2 * kMaxHeightsSide, 2, 1);
  folder_.Write("heights.png", EncodePng(heights));
  ASSERT_OK_AND_ASSIGN(const Scene scene, Read(kGround));
  EXPECT_OK(CheckScene(scene.film));
  EXPECT_FLOAT_EQ(scene.ground->At({}), 10 + 100.0f / 65535);
}

TEST_F(SceneFile, StandsUnitsOnTheGroundWhateverTheirZIsFrom) {
  const auto place = [&](const std::string& key, int z, float expected) {
    Battle battle =
        ParseBattleLog(fmt::format("time,id,type,x,y,z\n0,1,a,150,150,{}\n", z))
            ->battle;
    const std::vector<std::string> warnings =
        PlaceInScene(Read(kGround + key).value(), battle);
    EXPECT_FLOAT_EQ(battle.At(0)[0].position.z, expected);
    return warnings;
  };
  EXPECT_THAT(place("", 0, 110), IsEmpty());
  EXPECT_THAT(place("", 300, 410), IsEmpty());
  EXPECT_THAT(place("", 110, 110), ElementsAre(HasSubstr("z_from")));
  EXPECT_THAT(place("z_from = 'ground'", 110, 220), IsEmpty());
  EXPECT_THAT(place("z_from = 'zero'", 300, 300), IsEmpty());
}

TEST_F(SceneFile, WarnsOfABattleOffTheMap) {
  Battle battle = ParseBattleLog("time,id,type,x,y\n0,1,a,150,-150\n")->battle;
  EXPECT_THAT(PlaceInScene(Read(kGround).value(), battle),
              ElementsAre(HasSubstr("1 of 1 units start outside")));
}

TEST_F(SceneFile, GivesSmallUnitsSmallGrass) {
  FilmGround ground;
  FitDetail(
      ParseBattleLog(
          "time,id,type,x,y,size\n0,1,a,0,0,12\n0,2,a,0,0,13\n0,3,b,0,0,300\n")
          ->battle,
      ground);
  EXPECT_EQ(ground.detail_scale, 0.25f);
}

TEST_F(SceneFile, ReadsTheExample) {
  ASSERT_OK_AND_ASSIGN(const Scene scene,
                       ReadScene(SourcePath("docs/examples/scene.toml"), {}));
  EXPECT_OK(CheckScene(scene.film));
  EXPECT_EQ(scene.film.sun.heading, Degrees(225));
  EXPECT_EQ(scene.film.haze.color, (Rgba{0xc4, 0xc6, 0xc4, 255}));
  EXPECT_EQ(DecodePng(scene.film.ground.color_png)->width(), 1024);
}

TEST_F(SceneFile, NamesTheLineOfEachFault) {
  for (const auto& [text, message] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"[grund]", "scene.toml: line 1: \"grund\" is not one of"},
           {"", "the scene is empty"},
           {"ground = 3", "write it as [ground]"},
           {"[ground]\ncolour = 'a.png'", "did you mean \"color\"?"},
           {"[ground]\ncolor = 'heights.png'",
            "line 1: the ground's pictures need `area"},
           {"[ground]\narea = [9, 0, 1, 5]",
            "line 2: area is [9, 0, 1, 5], but"},
           {"[ground]\narea = [0, 0, 9]", "greatest y]"},
           {"[ground]\narea = [0, 0, 9, 9]\nheights = 'heights.png'",
            "need each other"},
           {"[ground]\narea = [0, 0, 9, 9]\ncolor = 'none.png'",
            "line 3: color: "},
           {"[sky]\npicture = 'scene.toml'", "line 2: picture: "},
           {"[sun]\nelevation = 0", "line 2: elevation is 0"},
           {"[haze]\ndistance = nan", "line 2: distance"},
           {"[[scenery]]\nunit = 'a'", "\"at\" is missing"},
           {"[[scenery]]\nunit = 'a'\nat = [1, 1e12]", "line 3: at is"}}) {
    EXPECT_THAT(Read(text), FailsWith(message));
  }
}

}  // namespace
}  // namespace eyebake
