#include "client/reel/log/battle_log.h"

#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Battle Parse(std::string_view text, const LogOptions& options = {}) {
  return ParseBattleLog(text, options).value().battle;
}

// Unit 9 walks east at 30 a second and aims at unit 10.
void ExpectDuel(const Battle& battle) {
  ASSERT_EQ(battle.tracks.size(), 2);
  EXPECT_EQ(battle.tracks[0].id, "9");
  EXPECT_EQ(battle.Name(1, 0), "tank 10");
  EXPECT_EQ(battle.end, 0.5);
  const std::vector<Unit> units = battle.At(0.25);
  ASSERT_EQ(units.size(), 2);
  EXPECT_EQ(units[0].position, (Vec3{7.5, 20, 0}));
  EXPECT_EQ(units[0].speed, 30);
  EXPECT_EQ(battle.At(0)[0].heading, 90);
  EXPECT_EQ(units[0].target, 1);
  EXPECT_EQ(units[1].target, kNoUnit);
}

TEST(BattleLog, ReadsItAsPeopleExportIt) {
  for (const char* text :
       {"time,id,type,x,y,target\n0,9,a,0,20,10\n0,10,tank,99,0,\n"
        "0.5,9,a,15,20,10\n0.5,10,tank,99,0,\n",
        // A spreadsheet, in another order and another language's numbers.
        "My battle\n\nY;X;Type;ID;Time;Target;Note\n0;99;tank;10;0,5;-1;x\n"
        "20;15;a;9;0,5;10\n0;99;tank;10;0;-1\n20;0;a;9;0;10\n",
        // A data frame.
        ",time,id,type,x,y,target\n0,0.0,9,a,0,20,10.0\n1,0.0,10,tank,99,0,"
        "NaN\n"
        "2,0.5,9,a,15,20,10.0\n3,0.5,10,tank,99,0,NaN\n",
        R"({"time":0,"id":9,"type":"a","x":0,"y":20,"target":"10"}
              {"time":0,"id":10,"type":"tank","x":99,"y":0,"target":NaN}
              # A comment.
              {"Time":"0.5","id":"9","type":"a","x":15,"y":20,"other":[1]}
              {"time":0.5,"id":10,"type":"tank","x":99,"y":0,"visible":true})"}) {
    SCOPED_TRACE(text);
    ExpectDuel(Parse(text));
  }
}

TEST(BattleLog, ConvertsOtherAxesScalesAndClocks) {
  ExpectDuel(
      Parse("time,id,type,x,y,target\n0,9,a,0,-4,10\n12,9,a,3,-4,10\n"
            "0,10,tank,20,0,\n12,10,tank,20,0,\n",
            {.y_down = true, .scale = 5, .ticks_per_second = 24}));
}

TEST(BattleLog, NamesABadRowByItsLine) {
  const auto parse = [](const std::string& row) {
    return ParseBattleLog("time,id,type,x,y,size,visible\n0,1,a,0,0,1,1\n" +
                          row);
  };
  EXPECT_THAT(parse("1,1,a,east,0"), FailsWith("line 3: \"x\" is \"east\""));
  EXPECT_THAT(parse("1,1,a,nan,0"), FailsWith("line 3: \"x\" is \"nan\""));
  EXPECT_THAT(parse("1,,a,0,0"), FailsWith("line 3: \"id\" is missing"));
  EXPECT_THAT(parse("1,1,a,0"), FailsWith("line 3: \"y\" is missing"));
  EXPECT_THAT(parse("1,1,a,1e30,0"), FailsWith("at most"));
  EXPECT_THAT(parse("1,1,a,0,0,-2"), FailsWith("cannot be negative"));
  EXPECT_THAT(parse("1,1,a,0,0,2,maybe"), FailsWith("write 1 or 0"));
  EXPECT_THAT(ParseBattleLog("time;id;type;x;y\n0,5;1;a;1.920;0"),
              FailsWith("both \"1.920\" and \"0,5\""));
  EXPECT_THAT(ParseBattleLog("time,id,type,x\n"), FailsWith("no column \"y\""));
  EXPECT_THAT(ParseBattleLog("time,id,type,x,y\n"), FailsWith("no rows"));
  EXPECT_THAT(ParseBattleLog("\n{\"time\":0,"), FailsWith("line 2: "));
  EXPECT_THAT(ParseBattleLog(R"({"x":[[1]]})"), FailsWith("single value"));
}

TEST(BattleLog, WarnsOfWhatItCannotUse) {
  ASSERT_OK_AND_ASSIGN(const BattleLog log,
                       ParseBattleLog("time,id,type,x,y,helth,mood\n"
                                      "0,1,a,0,0,5,5\n0,1,a,7,0,5,5\n"));
  EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("did you mean \"health\""),
                                        HasSubstr("lines 2 and 3")));
  EXPECT_EQ(log.battle.At(0)[0].position.x, 7);
}

TEST(BattleLog, WarnsOfOtherGamesNamesAndUnits) {
  const auto warnings = [](const std::string& columns, const char* cells) {
    return ParseBattleLog("time,id,type,x,y," + columns + "\n0,1,a,0,0," +
                          cells)
        .value()
        .warnings;
  };
  EXPECT_THAT(warnings("HP", "5"), ElementsAre(HasSubstr("mean \"health\"")));
  EXPECT_THAT(warnings("hp,health,target,target_x", "5,5,2,0"), IsEmpty());
  EXPECT_THAT(warnings("heading", "-3.1"), ElementsAre(HasSubstr("radians")));
  EXPECT_THAT(warnings("heading", "0"), IsEmpty());
  EXPECT_THAT(warnings("heading", "45"), IsEmpty());
}

TEST(BattleLog, TellsDeathsFromAbsences) {
  const Battle battle = Parse(
      "time,id,type,x,y,health,visible\n"
      "0,1,stops,0,0,4,1\n1,1,stops,0,0,4,1\n"
      "0,2,bleeds,0,0,4,1\n1,2,bleeds,0,0,1,1\n2,2,bleeds,0,0,0,1\n"
      "9,2,bleeds,0,0,0,1\n"
      "0,3,boards,0,0,4,1\n1,3,boards,0,0,4,0\n"
      "0,4,rides,0,0,4,1\n1,4,rides,0,0,4,1\n8,4,rides,0,0,4,1\n"
      "9,4,morphs,0,0,4,1\n"
      "7.9,5,late,0,0,4,1\n8.4,5,late,0,0,4,1\n8.9,5,late,0,0,4,1\n");
  const auto& tracks = battle.tracks;
  EXPECT_THAT(tracks[0].deaths, ElementsAre(1));
  EXPECT_THAT(tracks[1].deaths, ElementsAre(2));
  EXPECT_EQ(tracks[1].At(1).health, 0.25f);
  for (const int unit : {2, 3, 4}) EXPECT_THAT(tracks[unit].deaths, IsEmpty());
  EXPECT_FALSE(tracks[3].At(4).visible);
  EXPECT_TRUE(tracks[3].At(8).visible);
  EXPECT_EQ(battle.Name(3, 9), "morphs 4");
  EXPECT_FALSE(tracks[4].Exists(7));
  EXPECT_TRUE(tracks[4].Exists(9));
}

TEST(BattleLog, BelievesNothingOfAHiddenRow) {
  for (const std::string fog :
       {"Unknown,-1,32000,32064,0,9999", ",,,,,", "a,1,2147483647,nan,-1,-1"}) {
    SCOPED_TRACE(fog);
    const Battle battle = Parse(
        "time,id,visible,type,player,x,y,health,size\n0,1,0," + fog +
        "\n1,1,1,a,1,10,0,5,8\n2,1,1,a,1,20,0,5,8\n3,1,0," + fog + "\n4,1,0," +
        fog + "\n5,1,1,a,1,900,0,5,8\n6,1,1,a,1,910,0,5,8\n");
    const Track& track = battle.tracks.at(0);
    EXPECT_THAT(battle.types, ElementsAre("a"));
    EXPECT_THAT(track.deaths, IsEmpty());
    EXPECT_EQ(track.At(2.5).position, (Vec3{25, 0, 0}));
    EXPECT_FALSE(track.At(4.5).visible);
    for (const double time : {1.0, 2.5, 5.0}) {
      EXPECT_EQ(track.At(time).speed, 10);
      EXPECT_EQ(track.At(time).size, 8);
      EXPECT_EQ(track.SampleAt(time).player, 0);
    }
  }
}

TEST(BattleLog, RepeatsTheLastValueInAnEmptyCellAndTurnsTheShortWay) {
  const Battle battle =
      Parse("time,id,type,x,y,size,heading\n0,1,a,0,0,25,350\n1,1,a,0,0,,30\n");
  EXPECT_EQ(battle.At(1)[0].size, 25);
  EXPECT_EQ(battle.At(0.5)[0].heading, 370);
}

}  // namespace
}  // namespace eyebake
