#include "client/reel/stage/effect_sprites.h"

#include "client/import/import.h"
#include "common/png.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::ElementsAre;

class EffectSpritesTest : public testing::Test {
 protected:
  // Of a sheet of three cells and a blank one, on magenta.
  absl::Status Load(const std::string& keys) {
    Image<Rgba> sheet(16, 8, {255, 0, 255, 255});
    for (int i = 0; i < 3; ++i) {
      sheet(8 * (i % 2), 4 * (i / 2)) = {static_cast<uint8_t>(i), 0, 0, 255};
    }
    folder_.Write("fire.png", EncodePng(sheet));
    Problems problems;
    const Roster roster =
        ParseRoster("[[unit]]\nname = 'ant'\ncolor = 'a.png'\n" + keys,
                    folder_ / "roster.toml", problems);
    if (!problems.empty()) return InvalidArgument("{}", problems[0].ToString());
    cast_ = {{.spec = {.name = "ant"}, .film = FoundFilmKeys(roster.units[0])}};
    return LoadEffectSprites(cast_, scene_);
  }

  ScratchFolder folder_;
  std::vector<CastMember> cast_;
  FilmScene scene_;
};

TEST_F(EffectSpritesTest, CutsASheetRowByRowAndSharesItsFrames) {
  const std::string sprite =
      "{ sprite = 'Fire.PNG', frame = [8, 4], ms = 40, color_key = '#ff00ff' "
      "}\n";
  ASSERT_OK(
      Load("hit = " + sprite + "death = " + sprite + "missile = 'rocket'"));
  EXPECT_THAT(cast_[0].sprites.death->frames.poses, ElementsAre(0, 1, 2));
  EXPECT_THAT(cast_[0].sprites.hit->frames.ms, ElementsAre(40, 40, 40));
  EXPECT_EQ(cast_[0].film.missile.style, MissileStyle::kRocket);
  ASSERT_EQ(scene_.sprites.size(), 3);
  const Image<Rgba> last = DecodePng(scene_.sprites[2].png).value();
  EXPECT_EQ(last.width(), 8);
  EXPECT_EQ(last(0, 0), (Rgba{2, 0, 0, 255}));
  EXPECT_EQ(last(1, 0).a, 0);
}

TEST(FilmKeys, ComeFromStarCraftsTablesUnlessTheyAreStated) {
  const std::filesystem::path game = SamplePath("samples/starcraft/game");
  if (game.empty()) GTEST_SKIP() << "no samples";
  std::string text = "[defaults]\nstarcraft = '" + game.string() + "'\n";
  // The Overlord, the SCV and the Marine.
  for (const int id : {42, 7, 0})
    text += fmt::format("[[unit]]\nname = 'u{0}'\nunit_id = {0}\n", id);
  ScratchFolder folder;
  Problems problems;
  const Roster roster = LoadRoster(
      folder.Write("roster.toml", text + "body = 'machine'"), problems);
  ASSERT_EQ(roster.units.size(), 3);
  EXPECT_EQ(roster.units[0].film.body, Body::kFlesh);
  EXPECT_EQ(roster.units[0].film.missile.style, MissileStyle::kAcid);
  EXPECT_EQ(roster.units[1].film.body, Body::kMachine);
  EXPECT_EQ(roster.units[2].film.body, Body::kMachine);
  EXPECT_EQ(roster.units[2].film.missile.style, std::nullopt);
}

TEST_F(EffectSpritesTest, SaysWhatIsWrong) {
  EXPECT_THAT(Load("hit = 'fier.png'"), FailsWith("unit \"ant\": `hit`: "));
  EXPECT_THAT(Load("hit = { sprite = 'fire.png', frame = 5 }"),
              FailsWith("no grid of 5x5"));
  EXPECT_THAT(Load("hit = { sprite = 'fire.png', fps = 5 }"),
              FailsWith(":4: `hit`"));
  EXPECT_THAT(Load("hit = { frame = 5 }"), FailsWith("must name its `sprite`"));
  EXPECT_THAT(Load("missile = 'laser'"), FailsWith("bolt"));
  EXPECT_THAT(Load("sounds = { shoot = 'a.wav' }"), FailsWith("\"shoot\""));
}

}  // namespace
}  // namespace eyebake
