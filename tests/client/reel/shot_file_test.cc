#include "client/reel/shot_file.h"

#include "client/director/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

constexpr char kKey[] = "key = [{ time = 0, position = [0, -5, 1] }]\n";

TEST(ShotFile, AddsTheExamplesToTheClassicShots) {
  ASSERT_OK_AND_ASSIGN(const auto shots,
                       ReadShotFile(SourcePath("docs/examples/shots.toml")));
  ASSERT_EQ(shots.size(), 7);
  EXPECT_EQ(shots[0].name, "crane");
  EXPECT_EQ(shots[0].keys[1].position, (Vec3{3, 6, 2.5}));
  EXPECT_TRUE(shots[1].needs_target);
}

TEST(ShotFile, ReplacesAShotOfTheSameNameOrAllOfThem) {
  const std::string chase = std::string("[[shot]]\nname = 'chase'\n") + kKey;
  EXPECT_EQ(ParseShotFile(chase)->size(), 5);
  EXPECT_EQ(ParseShotFile("classic = false\n" + chase)->size(), 1);
}

TEST(ShotFile, TakesKeysInAnyLetterCaseAsARosterDoes) {
  ASSERT_OK_AND_ASSIGN(
      const auto shots,
      ParseShotFile(std::string("[[Shot]]\nName = 'a'\nNeeds-Target = true\n") +
                    kKey));
  EXPECT_TRUE(shots[0].needs_target);
}

TEST(ShotFile, PlaysAWorldShotAsItWasMadeWhenUnitsStandLikeItsReferences) {
  ASSERT_OK_AND_ASSIGN(const auto shots, ParseShotFile(R"(
    [[shot]]
    name = "made"
    reference = { subject = [10, 20, 0], target = [310, 420, 0], size = 30 }
    [[shot.key]]
    time = 0
    position = [400, 100, 75])"));
  const Blocking same{{{10, 20, 30}, 30}, {0, 1}, {{310, 420, 30}}};
  const CameraPose camera = Rig(shots[0], {}, 1, same).Advance(0, same);
  EXPECT_LT(glm::distance(ToGlm(camera.position), {400, 100, 75}), 0.01f);
  EXPECT_LT(glm::distance(ToGlm(camera.target), {10, 20, 30}), 0.01f);
}

TEST(ShotFile, NamesTheLineOfAFault) {
  const auto parse = [](const std::string& rest) {
    return ParseShotFile("classic = false\n[[shot]]\nname = 'a'\n" + rest);
  };
  const std::string key = kKey;
  EXPECT_THAT(parse(""), FailsWith("line 2: \"key\" is missing"));
  EXPECT_THAT(parse(key + "swng = 3"), FailsWith("did you mean \"swing\""));
  EXPECT_THAT(parse(key + "space = 'sky'"), FailsWith("line 5: space is"));
  EXPECT_THAT(parse(key + "reach = nan"), FailsWith("line 5: reach is"));
  EXPECT_THAT(parse(key + "needs_target = true"),
              FailsWith("every shot needs"));
  EXPECT_THAT(parse(key + "[[shot]]\nname = 'a'\n" + key),
              FailsWith("two shots"));
  EXPECT_THAT(parse("key = [{ time = 0, position = [1, 2] }]"),
              FailsWith("[x, y, z]"));
  EXPECT_THAT(parse("key = [{ time = 0, position = [0, 0, 0] }]"),
              FailsWith("inside"));
  EXPECT_THAT(parse("key = [{ time = 2, position = [5, 0, 0] },\n"
                    "       { time = 1, position = [5, 0, 0] }]"),
              FailsWith("line 5: time 1 follows time 2"));
}

}  // namespace
}  // namespace eyebake
