#include "client/roster/roster.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <type_traits>

#include "absl/strings/str_replace.h"
#include "client/import/import.h"
#include "client/roster/keys.h"
#include "client/text/text.h"
#include "common/json/json.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kUnit = "[[unit]]\nname = 'a'\ncolor = 'a.png'\n";

// As "line: message".
std::vector<std::string> Faults(std::string_view text) {
  Problems problems;
  Roster roster = ParseRoster(std::string(text), "r.toml", problems);
  CompleteRoster(roster, problems);
  SortProblems(problems);
  std::vector<std::string> faults;
  for (const Problem& problem : problems) {
    EXPECT_EQ(problem.file, "r.toml");
    faults.push_back(fmt::format("{}: {}", problem.line, problem.message));
  }
  return faults;
}

std::vector<std::string> FaultsOfKeys(std::string_view keys) {
  return Faults(fmt::format("{}{}", kUnit, keys));
}

TEST(RosterTest, ListsEveryFaultByLineInOneRun) {
  EXPECT_THAT(
      Faults(R"([defaults]
eye_tilt = 95
[[unit]]
name = "../up"
colour = "a.png"
kind = "flier"
[[unit]]
name = "b"
turret = "gnu"
frame = [0, 4]
[[unit]]
name = "gun"
color = "gun.png"
directions = 4
headings = [0, 90]
[[unit]]
name = "GUN"
starcraft = "game"
)"),
      ElementsAre(
          "2: `eye_tilt` is 95, but must be a number from 0 to 89",
          HasSubstr("4: the name \"../up\" is not a safe folder name"),
          "5: unknown key \"colour\"; did you mean \"color\"?",
          testing::EndsWith("did you mean \"flyer\"?"),
          "9: unit \"b\": its turret \"gnu\" is no unit of the roster; did you "
          "mean \"gun\"?",
          HasSubstr("10: `frame` is [0, 4], but must be two whole numbers"),
          HasSubstr("15: unit \"gun\": `headings` has 2 items for 4"),
          HasSubstr("16: unit \"GUN\": `starcraft` needs `unit_id`"),
          HasSubstr("17: unit \"GUN\": the unit on line 11 has that name")));
}

TEST(RosterTest, SaysWhatToDoAboutEachSlip) {
  const std::pair<std::string_view, std::string_view> slips[] = {
      {"tilt = 38,5", "write decimals with a point"},
      {"kind = flyer", "put text in quotes"},
      {"kind = “flyer”", "use straight quotes"},
      {"fps = 12", "docs/roster.md lists the keys"},
      {"eye_scale = 0.5", "must be a number from 1 to 8"},
      {"eye_scale = 9", "must be a number from 1 to 8"},
      {"tilt = nan", "must be a number from 1 to 89"},
      {"Color = 'b.png'", "`color` is given twice"},
      {"unit_id = 0\nstarcraft = 'x'", "exclude each other"},
      {"depth_zero = 100", "needs `depth_per_pixel` too"},
      {"depth_zero = 100\ndepth_per_pixel = 0", "either sign"},
      {"poses = [1, '0-2']", "each once"},
      {"turret = 'A'", "form a circle"},
      {"extras = { depth = 'x.png' }", "not that of a standard layer"},
      {"animations = { a = { pose = 1 } }", "did you mean \"poses\"?"},
      {"[[unit.override]]\nmethod = 'hull'", "must name its `poses`"},
      {"[default]", "write the heading as [defaults]"}};
  for (const auto& [keys, advice] : slips) {
    EXPECT_THAT(FaultsOfKeys(keys), ElementsAre(HasSubstr(advice))) << keys;
  }
  EXPECT_THAT(Faults(""), ElementsAre(HasSubstr("there is no [[unit]]")));
}

TEST(RosterTest, SendsASheetThatIsGivenAsARosterToInit) {
  Problems problems;
  ReadRoster(SourcePath("docs/examples/tank/color.png"), problems);
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].message, HasSubstr("`eyebake init`"));
}

TEST(RosterTest, RefusesNamesThatAreNoSafeFolderOnSomeSystem) {
  for (const char* name : {"", ".", "..", "a/b", "a\\b", "c:", "a.", ".git",
                           "NUL", "com1.x", "index.html", "game", "a\nb"}) {
    EXPECT_TRUE(UnitNameFault(name)) << name;
  }
  EXPECT_TRUE(UnitNameFault(std::string(101, 'a')));
  for (const char* name : {"tank", "Char d'assaut é", "v1.2", "console"}) {
    EXPECT_FALSE(UnitNameFault(name)) << name;
  }
}

TEST(RosterTest, AUnitsOwnKeysOverruleTheDefaults) {
  Problems problems;
  const Roster roster = ParseRoster(
      fmt::format("{}tilt = 30\ndepth = ''\n[defaults]\ntilt = 45\nvoxel = 2\n"
                  "depth = 'z.png'\ndepth_zero = 9\ndepth_per_pixel = -1.5",
                  kUnit),
      "r.toml", problems);
  ASSERT_THAT(problems, IsEmpty());
  const RosterUnit& unit = roster.units.at(0);
  EXPECT_EQ(unit.tilt, Degrees(30));
  EXPECT_EQ(unit.settings.shape.voxel, 2);
  EXPECT_EQ(unit.depth_per_pixel, -1.5F);
  EXPECT_EQ(unit.sheets.depth, "");
}

TEST(RosterTest, ReadsTheSameHoweverItWasTyped) {
  const ScratchFolder folder;
  const std::filesystem::path art = folder.Write("mé art/new/tank.png", "");
  const std::string plain =
      "[[unit]]\nname = \"a\"\ncolor = \"mé art/new/tank.png\"\nmirror = true\n"
      "eye_tilt = 7.5\nkind = \"hover\"\nfirst = 180\n";
  for (const std::string& text :
       {plain, "\xEF\xBB\xBF" + plain,
        absl::StrReplaceAll(plain, {{"\n", "\r\n\r\n"}}),
        absl::StrReplaceAll(plain, {{"/", "\\"}}),
        absl::StrReplaceAll(plain, {{"/", "\\\\"}}),
        absl::StrReplaceAll(plain, {{"7.5", "\"7.5\""}, {"180", "'South'"}}),
        absl::StrReplaceAll(plain, {{"= ", "=\u00A0"}}),
        "Our units, v2\n\n" + plain, absl::StrReplaceAll(plain, {{"mé", "MÉ"}}),
        "; Our units\n" +
            absl::StrReplaceAll(plain, {{"unit", "Unit"},
                                        {"eye_t", "Eye-T"},
                                        {"true", "TRUE"},
                                        {"hover", "Hover"},
                                        {"tank.png", "TANK.PNG"}})}) {
    SCOPED_TRACE(text);
    Problems problems;
    const Roster roster = ReadRoster(folder.Write("r.toml", text), problems);
    ASSERT_THAT(problems, IsEmpty());
    const RosterUnit& unit = roster.units.at(0);
    EXPECT_EQ(unit.Find(unit.sheets.color), art);
    EXPECT_EQ(unit.directions.mirror, true);
    EXPECT_EQ(unit.directions.first, Degrees(180));
    EXPECT_EQ(unit.settings.draw.eye_tilt, Degrees(7.5));
    EXPECT_EQ(unit.kind, UnitKind::kHover);
  }
}

TEST(RosterTest, InAnotherEncodingIsToBeSavedAsUtf8) {
  const ScratchFolder folder;
  Problems problems;
  ReadRoster(folder.Write("r.toml", std::string(kUnit) + "# caf\xE9\n"),
             problems);
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].message, HasSubstr("save the file as UTF-8"));
}

TEST(RosterTest, AnOverrideJoinsTheUnitAboveItInAnyLetterCase) {
  Problems problems;
  const Roster roster = ParseRoster(
      fmt::format("{}[[Unit]]\nname = 'b'\ncolor = 'b.png'\n"
                  "[[unit.override]]\nposes = [0]\nmethod = 'hull'\n",
                  kUnit),
      "r.toml", problems);
  ASSERT_THAT(problems, IsEmpty());
  EXPECT_THAT(roster.units.at(0).overrides, IsEmpty());
  EXPECT_EQ(roster.units.at(1).overrides.size(), 1);
}

Json KeysOfSchema() {
  const std::string text =
      ReadText(SourcePath("docs/roster.schema.json")).value();
  return ParseJson(text).value().at("definitions").at("unit").at("properties");
}

TEST(RosterTest, TheSchemaHasEachSettingsRangeAndDefault) {
  const Json keys = KeysOfSchema();
  const PoseSettings defaults;
  PoseSettings::ForEach([&](auto group, auto member, const Setting& setting) {
    if (setting.help.empty()) return;
    SCOPED_TRACE(std::string(setting.name));
    const Json& key = Member(keys, setting.name);
    ASSERT_TRUE(key.is_object());
    if (!setting.words.empty()) {
      EXPECT_EQ(Member(key, "enum"),
                Json(std::vector<std::string>(setting.words.begin(),
                                              setting.words.end())));
      return;
    }
    EXPECT_EQ(key.value("minimum", -1e9), setting.min);
    EXPECT_EQ(key.value("maximum", -1e9), setting.max);
    const auto& value = defaults.*group.*member;
    using Value = std::remove_cvref_t<decltype(value)>;
    if constexpr (std::is_same_v<Value, Degrees>) {
      EXPECT_EQ(key.value("default", -1e9), value.value());
    } else if constexpr (std::is_arithmetic_v<Value>) {
      EXPECT_EQ(key.value("default", -1e9), static_cast<double>(value));
    } else {
      EXPECT_EQ(value, Value());
      EXPECT_FALSE(key.contains("default"));
    }
  });
}

TEST(RosterTest, TheSchemaAndTheManualKnowTheReadersKeys) {
  ASSERT_OK_AND_ASSIGN(const std::string manual,
                       ReadText(SourcePath("docs/roster.md")));
  const Json keys_of_schema = KeysOfSchema();
  std::set<std::string> read;
  for (const std::span<const RosterKey> keys : {ArtKeys(), BakeKeys()}) {
    for (const RosterKey& key : keys) {
      read.emplace(key.name);
      EXPECT_NE(manual.find(fmt::format("`{}`", key.name)), manual.npos)
          << key.name;
    }
  }
  std::set<std::string> described;
  for (const auto& item : keys_of_schema.items()) {
    const std::string& name = item.key();
    const Json& key = item.value();
    described.insert(name);
    for (const Json& word : Member(key, "enum")) {
      EXPECT_THAT(
          FaultsOfKeys(fmt::format("{} = '{}'", name, word.get<std::string>())),
          IsEmpty());
    }
    for (const auto& [bound, past] :
         {std::pair("minimum", -1), std::pair("maximum", 1)}) {
      if (!key.contains(bound)) continue;
      const auto with = [&](double value) {
        return FaultsOfKeys(fmt::format("{} = {}", name, value));
      };
      const auto refused = testing::Contains(HasSubstr("but must be"));
      EXPECT_THAT(with(key[bound].get<double>()), testing::Not(refused));
      EXPECT_THAT(with(key[bound].get<double>() + past), refused) << name;
    }
  }
  EXPECT_EQ(described, read);
}

TEST(RosterTest, TheExamplesHaveNoFaults) {
  for (const char* name : {"roster.toml", "wild/roster.toml"}) {
    Problems problems;
    LoadRoster(SourcePath("docs/examples") / name, problems);
    EXPECT_THAT(problems, IsEmpty()) << name;
  }
  Problems problems;
  EXPECT_EQ(ReadRoster(SourcePath("docs/examples/starcraft.toml"), problems)
                .units.size(),
            14);
  EXPECT_THAT(problems, IsEmpty());
}

}  // namespace
}  // namespace eyebake
