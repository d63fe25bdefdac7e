#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <zlib.h>

#include "client/import/art/image_file.h"
#include "client/import/import.h"
#include "common/bytes.h"
#include "common/png.h"
#include "formats/anim.h"
#include "formats/dds.h"
#include "formats/lo.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kPoses = 2;
constexpr int kDirections = 3;
constexpr glm::ivec2 kCell{12, 10};

// Where a frame's pixels lie in its cell. Each has another size.
Rect Body(int pose, int direction) { return {2, 3 - pose, 4 + direction, 5}; }

// No two pixels of the unit are alike.
Image<Rgba> CellOf(int pose, int direction) {
  Image<Rgba> cell(kCell.x, kCell.y);
  const Rect body = Body(pose, direction);
  for (int y = body.y; y < body.y + body.height; ++y) {
    for (int x = body.x; x < body.x + body.width; ++x) {
      cell(x, y) = {static_cast<uint8_t>(100 + pose * 10 + direction),
                    static_cast<uint8_t>(x), static_cast<uint8_t>(y), 255};
    }
  }
  return cell;
}

void ForEachFrame(const std::function<void(int pose, int direction)>& visit) {
  for (int i = 0; i < kPoses * kDirections; ++i) {
    visit(i / kDirections, i % kDirections);
  }
}

// Cells side by side; each is a pose and a direction, as two digits.
std::string Sheet(const std::vector<std::vector<std::string>>& rows,
                  int margin = 0, int spacing = 0) {
  const glm::ivec2 count(rows[0].size(), rows.size());
  const glm::ivec2 size = count * (kCell + spacing) - spacing + 2 * margin;
  Image<Rgba> sheet(size.x, size.y);
  for (int y = 0; y < count.y; ++y) {
    for (int x = 0; x < std::ssize(rows[y]); ++x) {
      const glm::ivec2 at = margin + glm::ivec2(x, y) * (kCell + spacing);
      sheet.Paste(CellOf(rows[y][x][0] - '0', rows[y][x][1] - '0'), at.x, at.y);
    }
  }
  return EncodePng(sheet);
}

struct Imported {
  std::vector<double> Headings(int pose = 0) const {
    std::vector<double> headings;
    for (const Frame& frame : poses.at(pose).frames) {
      headings.push_back(frame.heading.value());
    }
    return headings;
  }
  // From the pivot.
  template <typename Pixel>
  Pixel At(Image<Pixel> Frame::*layer, int x, int y) const {
    const Frame& frame = poses.at(0).frames.at(0);
    const glm::ivec2 at = glm::ivec2(frame.pivot) + glm::ivec2(x, y);
    return (frame.*layer).Crop({at.x, at.y, 1, 1})(0, 0);
  }

  UnitSpec spec;
  std::vector<PoseArt> poses;
  std::vector<std::string> faults;
};

class SheetsTest : public testing::Test {
 protected:
  SheetsTest() {
    folder_.Write("grid.png", Sheet({{"00", "01", "02"}, {"10", "11", "12"}}));
  }

  // `keys` start on line 3.
  Imported Import(std::string_view keys) const {
    Problems problems;
    const Roster roster = LoadRoster(
        folder_.Write("r.toml", fmt::format("[[unit]]\nname = 'a'\n{}", keys)),
        problems);
    Imported result;
    const auto keep = [&](PoseArt pose) {
      result.poses.push_back(std::move(pose));
    };
    result.spec =
        ImportUnit(roster.units.at(0), keep, problems).value_or(UnitSpec());
    for (const Problem& problem : problems) {
      result.faults.push_back(problem.ToString());
    }
    return result;
  }

  Imported ImportGrid(std::string_view keys = "") const {
    return Import(
        fmt::format("color = 'grid.png'\nframe = [12, 10]\n{}", keys));
  }

  Imported ImportPicture(const Image<Rgba>& image,
                         std::string_view keys) const {
    folder_.Write("one.png", EncodePng(image));
    return Import(fmt::format("color = 'one.png'\n{}", keys));
  }

  void ExpectTheGrid(const Imported& found) const {
    EXPECT_THAT(found.faults, IsEmpty());
    EXPECT_THAT(found.spec.warnings, IsEmpty());
    EXPECT_TRUE(found.poses == ImportGrid().poses);
  }

  // Trims every frame, and lays them in a row from x = 10 * its number.
  void WritePacked(bool rotate_odd) const {
    Image<Rgba> atlas(60, 8);
    ForEachFrame([&](int pose, int direction) {
      const Image<Rgba> part =
          CellOf(pose, direction).Crop(Body(pose, direction));
      const int number = pose * kDirections + direction;
      const bool rotated = rotate_odd && number % 2 == 1;
      for (int v = 0; v < part.height(); ++v) {
        for (int u = 0; u < part.width(); ++u) {
          atlas(10 * number + (rotated ? part.height() - 1 - v : u),
                rotated ? u : v) = part(u, v);
        }
      }
    });
    folder_.Write("packed.png", EncodePng(atlas));
  }

  const ScratchFolder folder_;
};

TEST_F(SheetsTest, AGridGivesEachCellItsHeadingAndPivot) {
  const Imported found = ImportGrid();
  ASSERT_EQ(found.poses.size(), kPoses);
  ForEachFrame([&](int pose, int direction) {
    const Frame& frame = found.poses[pose].frames.at(direction);
    const glm::ivec2 corner = glm::ivec2(frame.pivot) - kCell / 2;
    EXPECT_EQ(frame.heading, Degrees(120 * direction));
    EXPECT_TRUE(frame.color.Crop({corner.x, corner.y, kCell.x, kCell.y}) ==
                CellOf(pose, direction));
  });
}

TEST_F(SheetsTest, EveryLayoutGivesTheSameFrames) {
  const std::pair<std::string, std::string_view> layouts[] = {
      {Sheet({{"00", "10"}, {"01", "11"}, {"02", "12"}}), "layout = 'rows'"},
      {Sheet({{"00", "01", "02", "10"}, {"11", "12"}}), "layout = 'wrap'"},
      {Sheet({{"00", "10", "01", "11"}, {"02", "12"}}),
       "layout = 'wrap_poses'\npose_count = 2"},
      {Sheet({{"00", "01", "02"}, {"10", "11", "12"}}, 1, 3),
       "margin = 1\nspacing = 3"}};
  for (const auto& [sheet, keys] : layouts) {
    SCOPED_TRACE(keys);
    folder_.Write("other.png", sheet);
    ExpectTheGrid(Import(fmt::format(
        "color = 'other.png'\nframe = [12, 10]\ndirections = 3\n{}", keys)));
  }
}

TEST_F(SheetsTest, FilesMayBePerDirectionPoseOrAnimation) {
  ForEachFrame([&](int pose, int direction) {
    const auto cell = [](int p, int d) { return fmt::format("{}{}", p, d); };
    folder_.Write(fmt::format("{}/{:03}.png", direction, pose + 1),
                  Sheet({{cell(pose, direction)}}));
    folder_.Write(fmt::format("d_{}.png", "nes"[direction]),
                  Sheet({{cell(0, direction), cell(1, direction)}}));
    folder_.Write(pose == 0 ? "walk.png" : "die.png",
                  Sheet({{cell(pose, 0), cell(pose, 1), cell(pose, 2)}}));
  });
  ExpectTheGrid(Import("color = '{direction}/{pose:03}.png'\ndirections = 3"));
  ExpectTheGrid(
      Import("color = 'd_{direction}.png'\nframe = [12, 10]\n"
             "direction_names = ['N', 'E', 'S']\nheadings = [0, 120, 240]"));
  const Imported named = Import(
      "color = '{animation}.png'\nframe = [12, 10]\n"
      "animation_names = ['walk', 'die']");
  ExpectTheGrid(named);
  EXPECT_EQ(named.spec.animations.at(1).name, "die");
  EXPECT_THAT(named.spec.animations[1].poses, ElementsAre(1));
}

TEST_F(SheetsTest, ATrimmedAndRotatedAtlasGivesTheFramesOfItsGrid) {
  WritePacked(/*rotate_odd=*/true);
  std::vector<std::string> items;
  ForEachFrame([&](int pose, int direction) {
    const Rect body = Body(pose, direction);
    items.push_back(fmt::format(
        R"({{"filename": "go_{}_{}", "duration": {}, "rotated": {},
             "frame": {{"x": {}, "y": 0, "w": {}, "h": {}}},
             "spriteSourceSize": {{"x": {}, "y": {}}},
             "sourceSize": {{"w": 12, "h": 10}}}})",
        direction, pose, 40 + pose, items.size() % 2 == 1, 10 * items.size(),
        body.width, body.height, body.x, body.y));
  });
  const auto write = [&](std::string_view meta) {
    folder_.Write("packed.json",
                  fmt::format(R"({{"frames": [{}], "meta": {}}})",
                              fmt::join(items, ","), meta));
  };
  write(R"({"image": "C:\\art\\packed.png", "frameTags":
            [{"name": "back", "from": 0, "to": 5, "direction": "reverse"}]})");
  const Imported tagged = Import("atlas = 'packed.json'\ndirections = 3");
  ExpectTheGrid(tagged);
  EXPECT_THAT(tagged.spec.animations.at(0).poses, ElementsAre(1, 0));
  EXPECT_THAT(tagged.spec.animations[0].ms, ElementsAre(41, 40));

  std::ranges::reverse(items);
  write("{}");
  ExpectTheGrid(Import(
      "atlas = 'packed.json'\nframe_names = '{animation}_{direction}_{pose}'"));
}

TEST_F(SheetsTest, ACsvAtlasDoesTooHoweverItWasSaved) {
  WritePacked(/*rotate_odd=*/false);
  std::string csv = "pose,direction,x,y,width,height,pivot_x,pivot_y\n";
  ForEachFrame([&](int pose, int direction) {
    const Rect body = Body(pose, direction);
    csv += fmt::format("{},{},{},0,{},{},{},{}\n", pose, direction,
                       10 * (pose * kDirections + direction), body.width,
                       body.height, 6 - body.x, 5 - body.y);
  });
  std::string excel = "\xEF\xBB\xBFOur tank\r\n\r\n";
  for (const char c : csv) {
    excel += c == ','    ? ";"
             : c == '\n' ? "\r\n;;\r\n"
                         : std::string(1, static_cast<char>(std::toupper(c)));
  }
  for (const std::string& text : {csv, excel}) {
    folder_.Write("a.csv", text);
    ExpectTheGrid(Import("color = 'packed.png'\natlas = 'a.csv'"));
  }
  folder_.Write("a.csv", csv + "2,0,58,0,5,5,0,0\n");
  EXPECT_THAT(Import("color = 'packed.png'\natlas = 'a.csv'").faults,
              ElementsAre(HasSubstr("a.csv:8: 5 x 5 at (58, 0) reaches out")));
}

TEST_F(SheetsTest, PosesGoByTheNumbersThatFilesOrAnAtlasGiveThem) {
  std::string csv = "pose,direction,x,y,width,height,pivot_x,pivot_y\n";
  ForEachFrame([&](int pose, int direction) {
    const auto cell = [&](int d) { return fmt::format("{}{}", pose, d); };
    const std::string sheet = Sheet({{cell(0), cell(1), cell(2)}});
    folder_.Write(fmt::format("p{}.png", pose + 1), sheet);
    folder_.Write(fmt::format("q{}.png", pose + 7), sheet);
    csv += fmt::format("{},{},{},{},12,10,6,5\n", 10 * pose + 10, direction,
                       12 * direction, 10 * pose);
  });
  folder_.Write("a.csv", csv);
  const std::tuple<std::string_view, int, int> cases[] = {
      {"color = 'p{pose}.png'\nframe = [12, 10]", 1, 2},
      {"color = 'q{pose}.png'\nframe = [12, 10]", 7, 8},
      {"color = 'grid.png'\natlas = 'a.csv'", 10, 20}};
  for (const auto& [keys, first, second] : cases) {
    SCOPED_TRACE(keys);
    const Imported found = Import(fmt::format(
        "{0}\nposes = [{1}, {2}]\nanimations = {{ back = [{2}, {1}] }}\n"
        "[[unit.override]]\nposes = [{2}]\nmethod = 'hull'",
        keys, first, second));
    ExpectTheGrid(found);
    EXPECT_THAT(found.spec.animations.at(0).poses, ElementsAre(1, 0));
    EXPECT_EQ(found.spec.poses.at(1).settings.shape.method, Method::kHull);
  }
  EXPECT_THAT(Import("color = 'grid.png'\natlas = 'a.csv'\nposes = [0]").faults,
              ElementsAre(HasSubstr("run from 10 to 20, with gaps")));
}

TEST_F(SheetsTest, AnAtlasHasOneAnimationHoweverItsNameIsSpelt) {
  folder_.Write("a.csv",
                "pose,direction,x,y,width,height,pivot_x,pivot_y,animation\n"
                "0,0,0,0,12,10,6,5,walk\n1,0,0,10,12,10,6,5,WALK\n");
  const Imported found = Import("color = 'grid.png'\natlas = 'a.csv'");
  ASSERT_EQ(found.spec.animations.size(), 1);
  EXPECT_THAT(found.spec.animations[0].poses, ElementsAre(0, 1));
}

TEST_F(SheetsTest, AnAtlasWhoseNamesAreOutOfOrderGetsAWarning) {
  const auto warnings = [&](std::string_view first, std::string_view second) {
    folder_.Write(
        "grid.json",
        fmt::format(R"({{"frames": {{"{0}": {2}, "{1}": {2}}}}})", first,
                    second,
                    R"({"frame": {"x": 0, "y": 0, "w": 12, "h": 10}})"));
    return Import("atlas = 'grid.json'\ndirections = 2").spec.warnings;
  };
  EXPECT_THAT(warnings("t_19.png", "t_2.png"),
              ElementsAre(HasSubstr("\"t_19.png\" before \"t_2.png\"")));
  EXPECT_EQ(warnings("t_7.png", "t_6.png").size(), 1);
  EXPECT_THAT(warnings("d7_p0", "d0_p1"), IsEmpty());
  EXPECT_THAT(warnings("t_9.png", "t_10.png"), IsEmpty());
  EXPECT_THAT(warnings("t_0_16", "t_1_0"), IsEmpty());
  EXPECT_THAT(warnings("die 12", "walk 0"), IsEmpty());
}

TEST_F(SheetsTest, AKeyThatHasNoEffectGetsAWarning) {
  const Imported listed = ImportGrid("headings = [10, 90, 200]\nfirst = 90");
  EXPECT_THAT(listed.Headings(), ElementsAre(10, 90, 200));
  EXPECT_THAT(listed.spec.warnings,
              ElementsAre(HasSubstr("`first` is not used")));
  folder_.Write("a.csv", "0,0,2,3,4,5,2,2\n");
  EXPECT_THAT(ImportGrid("atlas = 'a.csv'").spec.warnings,
              ElementsAre(HasSubstr("`frame` is not used")));
  EXPECT_THAT(ImportGrid("[defaults]\nframe_names = 'a'").spec.warnings,
              IsEmpty());
}

TEST_F(SheetsTest, CompassNamesThatAreNotTheHeadingsGetAWarning) {
  const auto warnings = [&](std::string_view keys) {
    return ImportGrid(fmt::format("mirror = true\n{}", keys)).spec.warnings;
  };
  EXPECT_THAT(warnings("direction_names = ['s', 'w', 'n']"),
              ElementsAre(HasSubstr("named \"s\" is taken to face 0")));
  EXPECT_THAT(warnings("direction_names = ['n', 'e', 's']"), IsEmpty());
  EXPECT_THAT(warnings("direction_names = ['ne', 'se', 'sw']\nfirst = 0"),
              IsEmpty());
}

TEST_F(SheetsTest, HeadingsFollowTheRoster) {
  EXPECT_THAT(ImportGrid("first = 'E'\nturn = 'counterclockwise'").Headings(),
              ElementsAre(90, 330, 210));
  EXPECT_THAT(ImportGrid("mirror = true").Headings(), ElementsAre(0, 90, 180));
  EXPECT_THAT(ImportGrid("mirror = true\nfirst = 30").Headings(),
              ElementsAre(30, 90, 150));
  const Imported uneven = ImportGrid(
      "headings = [10, 'E', 200]\neye_directions = 'art'\n"
      "[[unit.override]]\nposes = [1]\nskip_directions = [1]\nmethod = 'hull'");
  EXPECT_THAT(uneven.Headings(0), ElementsAre(10, 90, 200));
  EXPECT_THAT(uneven.Headings(1), ElementsAre(10, 200));
  EXPECT_THAT(uneven.spec.poses[1].settings.draw.eye_headings,
              ElementsAre(Degrees(10), Degrees(90), Degrees(200)));
  EXPECT_EQ(uneven.spec.poses[0].settings.shape.method, std::nullopt);
  EXPECT_EQ(uneven.spec.poses[1].settings.shape.method, Method::kHull);
}

TEST_F(SheetsTest, AStoredWesternHalfIsFlippedToTheEast) {
  const Imported west = ImportGrid("mirror = true\nturn = 'counterclockwise'");
  EXPECT_THAT(west.Headings(), ElementsAre(0, 90, 180));
  EXPECT_EQ(west.At(&Frame::color, 3, 0),
            ImportGrid().At(&Frame::color, -4, 0));
}

TEST_F(SheetsTest, AnimationsNumberThePosesThatAreBaked) {
  const Imported found = ImportGrid(
      "poses = [1]\n"
      "animations = { all = '0-1', end = { poses = [1, 1], ms = 30 } }");
  ASSERT_EQ(found.spec.animations.size(), 1);
  EXPECT_THAT(found.spec.animations[0].poses, ElementsAre(0, 0));
  EXPECT_THAT(found.spec.animations[0].ms, ElementsAre(30, 30));
  EXPECT_THAT(found.spec.warnings, ElementsAre(HasSubstr("\"all\" is left")));
}

TEST_F(SheetsTest, WarnsOfNumberedFilesPastAGap) {
  for (const char* name : {"walk_0.png", "walk_1.png", "walk_10.png"}) {
    folder_.Write(name, Sheet({{"00", "01", "02"}}));
  }
  const Imported found = Import("color = 'walk_{pose}.png'\nframe = [12, 10]");
  EXPECT_EQ(found.poses.size(), 2);
  EXPECT_THAT(found.spec.warnings,
              ElementsAre(HasSubstr("\"walk_10.png\" is left out")));
}

TEST_F(SheetsTest, TurretOffsetsComeFromCsvOrLo) {
  folder_.Write("a.csv", "Offsets\nY;X\n-2;0\n-3,0;4\n-5;0\n");
  folder_.Write("a.lol", WriteLo({{{0, -2}}, {{4, -3}}, {{0, -5}}}));
  folder_.Write("sorted.csv", "direction,x,y\n2,4,-3\n3,0,-5\n1,0,-2\n");
  folder_.Write("few.csv", "x,y\n1,2\n");
  const auto with = [&](std::string_view file) {
    return ImportGrid(
        fmt::format("turret = 'b'\nturret_offsets = '{}'\n"
                    "[[unit]]\nname = 'b'\ncolor = 'grid.png'",
                    file));
  };
  for (const char* file : {"a.csv", "sorted.csv", "a.lol"}) {
    const TurretOffset second =
        with(file).spec.poses.at(1).turret_offsets.at(1);
    EXPECT_EQ(second.heading, Degrees(120));
    EXPECT_EQ(second.offset, glm::vec2(4, -3));
  }
  EXPECT_THAT(with("few.csv").faults,
              ElementsAre(HasSubstr("one per stored direction (3)")));
}

TEST_F(SheetsTest, ListsAllFaultsOfTheArtOnTheirLines) {
  folder_.Write("small.png", Sheet({{"00"}}));
  folder_.Write("cut.png", Sheet({{"00"}}).substr(0, 60));
  EXPECT_THAT(
      Import("color = 'grid.png'\ndepth = 'small.png'\nnormal = 'cut.png'\n"
             "team = 'gird.png'\nframe = [10, 10]")
          .faults,
      testing::UnorderedElementsAre(
          testing::ContainsRegex("r.toml:4: .* is 12 x 10, but .* is 36 x 20"),
          testing::ContainsRegex("r.toml:5: .*cut.png: the image is cut short"),
          testing::ContainsRegex("r.toml:6: .*did you mean \"grid.png\""),
          testing::ContainsRegex("r.toml:7: .* 36 x 20, which cells of 10 x")));
  EXPECT_THAT(ImportGrid("directions = 2").faults,
              ElementsAre(HasSubstr("try layout = \"rows\"")));
  EXPECT_THAT(ImportGrid("directions = 4\nmirror = true").faults,
              ElementsAre(HasSubstr("counts only the stored ones")));
  EXPECT_THAT(ImportGrid("poses = [2]").faults,
              ElementsAre(HasSubstr("run from 0 to 1")));
  EXPECT_THAT(Import("color = 'grid.png'\nframe = [4, 5]").spec.warnings,
              ElementsAre(HasSubstr("`frame` is probably wrong")));
}

TEST_F(SheetsTest, AnEmptyFrameOrPoseIsFine) {
  folder_.Write("grid.png", Sheet({{"00", "01", "02"}, {"10"}, {}}));
  const Imported found = ImportGrid();
  EXPECT_THAT(found.spec.warnings, IsEmpty());
  EXPECT_TRUE(found.poses.at(2).frames.at(0).color.empty());
}

TEST_F(SheetsTest, KeysClearTheBackground) {
  constexpr Rgba kKey{255, 0, 255, 255};
  Image<Rgba> ring(8, 8, kKey);
  ring.Paste({4, 4, {0, 200, 0, 255}}, 2, 2);
  ring(4, 4) = kKey;
  ring(1, 4) = {250, 4, 255, 255};
  const auto solid = [&](std::string_view keys) {
    const Imported found = ImportPicture(ring, keys);
    return std::pair(found.At(&Frame::color, 0, 0).a > 0,
                     found.At(&Frame::color, -3, 0).a > 0);
  };
  EXPECT_EQ(solid("color_key = '#ff00ff'"), std::pair(false, true));
  EXPECT_EQ(solid("color_key = [255, 0, 255]\nkey_tolerance = 5\n"
                  "key_from_edges = true"),
            std::pair(true, false));
  EXPECT_EQ(solid(""), std::pair(false, true));
  EXPECT_THAT(ImportPicture(ring, "").spec.warnings,
              Contains(HasSubstr("no transparency")));
}

TEST_F(SheetsTest, LayersKeepTheirMeaning) {
  Image<Rgba> art(4, 4);
  art(2, 2) = {0, 180, 0, 255};
  art(1, 2) = {90, 90, 0, 100};
  folder_.Write("depth.png", EncodePng(Image<uint16_t>(4, 4, 0x1234)));
  folder_.Write("mask.png", EncodePng(Image<uint8_t>(4, 4, 77)));
  const Imported plain = ImportPicture(
      art, "depth = 'depth.png'\nteam = 'mask.png'\nnormal = 'one.png'");
  EXPECT_EQ(plain.At(&Frame::depth, 0, 0), 0x1234);
  EXPECT_EQ(plain.At(&Frame::team, 0, 0), 77);
  EXPECT_EQ(plain.At(&Frame::color, -1, 0).a, 100);

  const Imported keyed = ImportPicture(
      art,
      "depth = 'depth.png'\ninvert_depth = true\nteam_colors = ['#00b400']\n"
      "normal = 'one.png'\ninvert_normal_y = true\nalpha_cut = 101");
  EXPECT_EQ(keyed.At(&Frame::depth, 0, 0), 0xFFFF - 0x1234);
  EXPECT_EQ(keyed.At(&Frame::normal, 0, 0).g, 75);
  EXPECT_EQ(keyed.At(&Frame::team, 0, 0), 255);
  EXPECT_EQ(keyed.At(&Frame::color, 0, 0), (Rgba{180, 180, 180, 255}));
  EXPECT_EQ(keyed.At(&Frame::color, -1, 0).a, 0);
}

TEST_F(SheetsTest, ABakedShadowGoesAndBlackPaintAndRiggingStay) {
  Image<Rgba> unit(40, 40);
  unit.Paste({12, 20, {0, 0, 0, 255}}, 14, 6);
  unit.Paste({1, 20, {0, 0, 0, 90}}, 30, 6);
  const Imported clean = ImportPicture(unit, "");
  EXPECT_THAT(clean.spec.warnings, IsEmpty());
  EXPECT_EQ(clean.At(&Frame::color, 10, 0).a, 90);

  Image<Rgba> shaded = unit;
  shaded.Paste({24, 8, {0, 0, 0, 140}}, 4, 26);
  // Half a pixel of orange, blended over the shadow.
  shaded(20, 26) = {129, 65, 0, 198};
  const Imported found = ImportPicture(shaded, "");
  EXPECT_THAT(found.spec.notes, ElementsAre(HasSubstr("a shadow is drawn")));
  EXPECT_EQ(found.At(&Frame::color, 0, 10).a, 0);
  EXPECT_EQ(found.At(&Frame::color, 0, 0).a, 255);
  EXPECT_NEAR(found.At(&Frame::color, 0, 6).a, 128, 2);
  EXPECT_NEAR(found.At(&Frame::color, 0, 6).r, 200, 2);
  EXPECT_EQ(ImportPicture(shaded, "keep_baked_shadow = true")
                .At(&Frame::color, 0, 10)
                .a,
            140);
}

// Small files whose headers claim a square of that side.
std::vector<std::string> FalseHeaders(uint32_t side) {
  const auto patched = [](std::string bytes, size_t at, int count, auto value) {
    std::string field;
    while (count-- > 0) AppendBytes<decltype(value)>(value, field);
    return bytes.replace(at, field.size(), field);
  };
  const std::string png =
      patched(EncodePng(CellOf(0, 0)), 16, 2, __builtin_bswap32(side));
  const std::string dds = WriteDds(Compress({4, 4}, Texture::Format::kDxt1));
  std::string bmp = "BM" + std::string(80, '\0');
  bmp[10] = 54;
  bmp[14] = 40;
  bmp[26] = 1;
  bmp[28] = 24;
  std::string tga(80, '\0');
  tga[2] = 2;
  tga[16] = 24;
  return {patched(png, 29, 1,
                  __builtin_bswap32(
                      crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17))),
          patched(dds, 12, 2, side), patched(bmp, 18, 2, side),
          patched(tga, 12, 2, static_cast<uint16_t>(side))};
}

int64_t PeakKib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(HugeHeaderTest, IsRefusedBeforeMemoryIsTaken) {
  const int64_t before = PeakKib();
  // The smaller is within the limit, and would take 1 GiB.
  for (const auto& [side, fault] :
       {std::pair(16384, "cut short"), std::pair(65535, "the limit is")}) {
    for (const std::string& bytes : FalseHeaders(side)) {
      const auto file = ImageFile::FromBytes(bytes, "huge");
      EXPECT_THAT(file.ok() ? file->Colors().status() : file.status(),
                  FailsWith(fault));
    }
  }
  EXPECT_LT(PeakKib() - before, 16 << 10);
  EXPECT_THAT(ParseLo(std::string(8, '\xFF')), FailsWith("the limits are"));
  std::string anim = WriteAnim({.entries = {{.frames = {{}}}}});
  anim.replace(0x14C, 2, "\xFF\xFF");
  EXPECT_THAT(ParseAnim(anim), FailsWith("frame table"));
}

}  // namespace
}  // namespace eyebake
