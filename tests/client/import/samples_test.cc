// Real files, against the values that samples/formats/SOURCES.md gives.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "client/import/import.h"
#include "client/import/sheets/atlas_formats.h"
#include "client/import/starcraft/grp.h"
#include "client/import/starcraft/tables.h"
#include "common/files.h"
#include "common/png.h"
#include "formats/dds.h"
#include "formats/lo.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::ElementsAre;

class SamplesTest : public testing::Test {
 protected:
  void SetUp() override {
    if (folder_.empty()) GTEST_SKIP();
  }

  std::string Bytes(std::string_view name) const {
    return ReadFile(folder_ / name).value();
  }

  const std::filesystem::path folder_ = SamplePath("samples/formats");
};

TEST_F(SamplesTest, Grp) {
  const std::string bytes = Bytes("grp/test.grp");
  const Grp grp = ParseGrp(bytes).value();
  EXPECT_EQ(grp.canvas, glm::ivec2(8, 8));
  const Rect rects[] = {{1, 1, 6, 7}, {2, 2, 6, 5}, {1, 2, 6, 6}, {0, 0, 8, 8}};
  const int drawn[] = {30, 26, 14, 8};
  ASSERT_EQ(grp.frames.size(), 4);
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(grp.frames[i].rect, rects[i]);
    const Image<uint8_t> indices = DecodeGrpFrame(bytes, grp, i).value();
    const auto in_range = [](int index) {
      return index >= 128 && index <= 130;
    };
    EXPECT_EQ(std::ranges::count_if(indices.pixels(), in_range), drawn[i]);
    EXPECT_EQ(std::ranges::count_if(indices.pixels(), std::identity()),
              drawn[i]);
  }
}

TEST_F(SamplesTest, Palettes) {
  const Palette units = ParsePalette(Bytes("palette/Units.pal")).value();
  EXPECT_EQ(units[8], (Rgba{255, 0, 255, 255}));
  EXPECT_EQ(units[15], (Rgba{25, 0, 25, 255}));
  EXPECT_EQ(units[16], (Rgba{44, 36, 24, 255}));
  const Palette badlands = ParsePalette(Bytes("palette/badlands.wpe")).value();
  EXPECT_EQ(badlands[8], (Rgba{75, 79, 111, 255}));
  EXPECT_EQ(badlands[16], units[16]);
}

TEST_F(SamplesTest, UnitsLeadToImagesInBothFormsOfTable) {
  for (const std::string folder : {"arr/", "datplus/"}) {
    SCOPED_TRACE(folder);
    const auto units = ParseUnitsDat(Bytes(folder + "units.dat")).value();
    const auto flingy = ParseFlingyDat(Bytes(folder + "flingy.dat")).value();
    const auto sprites = ParseSpritesDat(Bytes(folder + "sprites.dat")).value();
    const auto chain = [&](int unit) {
      const int first = units[unit].flingy;
      return std::vector{first, flingy[first], sprites[flingy[first]]};
    };
    EXPECT_EQ(units.size(), folder == "arr/" ? 228 : 276);
    EXPECT_EQ(flingy.size(), folder == "arr/" ? 209 : 216);
    EXPECT_EQ(sprites.size(), 517);
    EXPECT_THAT(chain(5), ElementsAre(82, 240, 250));
    EXPECT_EQ(units[5].turret, 6);
    EXPECT_EQ(units[0].turret, std::nullopt);
    if (folder != "arr/") continue;
    EXPECT_THAT(chain(0), ElementsAre(78, 235, 239));
    EXPECT_THAT(chain(6), ElementsAre(83, 241, 251));
    EXPECT_THAT(chain(103), ElementsAre(186, 485, 921));
  }
}

TEST_F(SamplesTest, KindsOfUnit) {
  const auto units = ParseUnitsDat(Bytes("arr/units.dat")).value();
  EXPECT_EQ(units[0].kind, UnitKind::kGround);
  EXPECT_EQ(units[2].kind, UnitKind::kHover);
  EXPECT_EQ(units[6].kind, UnitKind::kTurret);
  EXPECT_EQ(units[8].kind, UnitKind::kFlyer);
  EXPECT_EQ(std::ranges::count(units, UnitKind::kFlyer, &UnitRecord::kind), 38);
  EXPECT_EQ(std::ranges::count(units, UnitKind::kHover, &UnitRecord::kind), 9);
}

TEST_F(SamplesTest, ImagesAndTheirNames) {
  const auto images = ParseImagesDat(Bytes("arr/images.dat")).value();
  EXPECT_EQ(images[921].grp_name, 868);
  EXPECT_TRUE(images[921].turns);
  EXPECT_EQ(images[921].script, 354);
  EXPECT_EQ(images[239].grp_name, 245);
  EXPECT_EQ(images[239].script, 78);
  EXPECT_EQ(std::ranges::count_if(images, &ImageRecord::turns), 159);
  EXPECT_EQ(std::ranges::count(images, 10, &ImageRecord::draw_function), 230);

  const auto names = ParseTbl(Bytes("arr/images.tbl")).value();
  ASSERT_EQ(names.size(), 929);
  EXPECT_EQ(names[0], "zerg\\avenger.grp");
  EXPECT_EQ(names[244], "terran\\marine.grp");
  EXPECT_EQ(names[867], "zerg\\Zlurker.grp");
  EXPECT_EQ(names[928], "thingy\\MaelHit.grp");
  EXPECT_EQ(names[images[250].turret_offsets_name - 1], "terran\\tank.lol");
}

TEST_F(SamplesTest, ImageRelations) {
  const auto relations = ParseImagesRel(Bytes("arr/images.rel")).value();
  ASSERT_EQ(relations.size(), 999);
  EXPECT_EQ(relations[921].file_of, 920);
  EXPECT_EQ(relations[275].file_of, 63);
  EXPECT_EQ(relations[251].file_of, std::nullopt);
  EXPECT_EQ(relations[239].file_of, std::nullopt);
  EXPECT_EQ(std::ranges::count_if(relations,
                                  [](const ImageRelation& relation) {
                                    return relation.file_of.has_value();
                                  }),
            131);
  EXPECT_EQ(std::ranges::count_if(relations, &ImageRelation::is_shadow_or_glow),
            230 + 14);
}

TEST_F(SamplesTest, OverlaysRewriteByteForByte) {
  using Point = glm::ivec2;
  const OverlayPoints tank = ParseLo(Bytes("lo/tank.lol")).value();
  ASSERT_EQ(tank.size(), 340);
  for (const int i : {0, 1}) {
    EXPECT_THAT(tank[i], ElementsAre(Point(-1, -1)));
    EXPECT_THAT(tank[8 + i], ElementsAre(Point(-13, -10)));
  }
  EXPECT_THAT(tank[16], ElementsAre(Point(0, -19)));
  EXPECT_TRUE(std::equal(tank.begin() + 17, tank.end(), tank.begin()));
  EXPECT_EQ(WriteLo(tank), Bytes("lo/tank.lol"));

  const OverlayPoints gateway = ParseLo(Bytes("lo/gateway.lof")).value();
  std::vector<Point> points(22, kUnusedOverlayPoint);
  points[16] = {-4, -56};
  points[17] = {34, 10};
  points[18] = {-39, -23};
  EXPECT_EQ(gateway, OverlayPoints(7, points));
  EXPECT_EQ(WriteLo(gateway), Bytes("lo/gateway.lof"));
}

TEST_F(SamplesTest, DdsDecodesToExactlyItsPng) {
  for (const auto& [name, alpha] :
       {std::pair<std::string, uint8_t>("1", 255), {"5", 81}}) {
    const Image<Rgba> image =
        DecodeDds(Bytes("dds/dxt" + name + ".dds")).value();
    EXPECT_TRUE(image == DecodePng(Bytes("dds/dxt" + name + ".png")).value());
    EXPECT_EQ(image(200, 128), (Rgba{0, 33, 76, alpha}));
  }
  EXPECT_EQ(DecodeDds(Bytes("dds/dxt5-c0-le-c1.dds")).value()(0, 0),
            (Rgba{198, 136, 8, 93}));
}

TEST_F(SamplesTest, TexturePackerAndAseprite) {
  const AtlasIndex stars =
      JoinPacks({ParseAtlasJson(Bytes("sheets/building1.json")).value()})
          .value();
  ASSERT_EQ(stars.frames.size(), 5);
  EXPECT_EQ(std::ranges::count_if(
                stars.frames,
                [](auto& frame) { return frame.cell.quarter_turns == 1; }),
            3);
  EXPECT_EQ(stars.tags.at(0).name, "star");
  EXPECT_THAT(stars.tags[0].frames, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(stars.scale, 0.5);

  const AtlasIndex boonga = ParseAtlasJson(Bytes("sheets/boonga.json")).value();
  ASSERT_EQ(boonga.frames.size(), 2);
  EXPECT_EQ(boonga.frames[1].cell.canvas, (Rect{0, 0, 16, 16}));
  EXPECT_EQ(boonga.frames[1].ms, 250);

  const AtlasIndex kayahr =
      ParseAtlasJson(Bytes("sheets/kayahr.aseprite.json")).value();
  EXPECT_EQ(kayahr.frames.at(0).cell.rect, (Rect{0, 0, 20, 30}));
  EXPECT_EQ(kayahr.frames[0].cell.canvas, (Rect{6, 1, 32, 32}));
  const AtlasTag& tag = kayahr.tags.at(1);
  EXPECT_TRUE(tag.pingpong && tag.reverse && tag.repeat > 0);
}

TEST_F(SamplesTest, ARotatedFrameStandsUprightAndImagesAreFound) {
  const auto frames_of = [&](std::string_view name) {
    std::vector<Frame> frames;
    Problems problems;
    ImportUnit(
        {.sheets = {.atlas = folder_ / name},
         .directions = {.count = 1},
         .pixels = {.keep_baked_shadow = true}},
        [&](const PoseArt& pose) { frames.push_back(pose.frames[0]); },
        problems);
    return frames;
  };
  EXPECT_EQ(frames_of("sheets/boonga.json").size(), 2);
  const std::vector<Frame> font = frames_of("sheets/font-spritesheet.json");
  ASSERT_EQ(font.size(), 2);
  // The sheet's top right corner is the frame's top left.
  const Image<Rgba> sheet =
      DecodePng(Bytes("sheets/font-spritesheet.png")).value();
  const glm::ivec2 corner = glm::ivec2(font[0].pivot) - glm::ivec2(256, 128);
  const Image<Rgba> upright =
      font[0].color.Crop({corner.x, corner.y, 344, 256});
  int wrong = 0;
  for (int y = 0; y < upright.height(); ++y) {
    for (int x = 0; x < upright.width(); ++x) {
      const Rgba stored = sheet(255 - y, x);
      wrong += upright(x, y) != (stored.a == 0 ? Rgba{} : stored);
    }
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace eyebake
