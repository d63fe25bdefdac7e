// The assemble job, on made-up frames.

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "common/png.h"
#include "common/wire/ports.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/memory_io.h"
#include "worker/io/job_io.h"
#include "worker/io/results.h"

namespace eyebake {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::Key;
using Files = std::map<std::string, std::string>;

constexpr int kDirections = 4;

// A solid block whose colour and depth tell which frame it is.
Frame Block(int pose, int column, Rect from_pivot) {
  const Rgba color{static_cast<uint8_t>(pose), static_cast<uint8_t>(column),
                   200, 255};
  const auto [x, y, width, height] = from_pivot;
  return {.heading = Degrees(90 * column),
          .pivot = {-x, -y},
          .color = {width, height, color},
          .depth = {width, height, static_cast<uint16_t>(30000 + pose)},
          .normal = {width, height, {128, 128, 255, 255}}};
}

struct UnitParts {
  struct Pose {
    PoseFacts facts;
    std::vector<Frame> eye;
  };
  std::vector<std::string> outputs;
  UnitSpec spec;
  Calibration calibration;
  // Absent where the pose failed.
  std::vector<std::optional<Pose>> poses;
  std::vector<Frame> first_art;
};

UnitParts Unit(int poses, const std::vector<std::string>& outputs,
               Rect block = {-3, -10, 8, 12}) {
  UnitParts parts{.outputs = outputs};
  parts.spec.name = "unit";
  for (int pose = 0; pose < poses; ++pose) {
    PoseSpec& spec = parts.spec.poses.emplace_back();
    UnitParts::Pose& baked = parts.poses.emplace_back().emplace();
    for (int column = 0; column < kDirections; ++column) {
      spec.settings.draw.eye_headings.emplace_back(90 * column);
      baked.eye.push_back(Block(pose, column, block));
    }
  }
  return parts;
}

absl::StatusOr<Files> Assemble(const UnitParts& parts) {
  MemoryIo io;
  io.blobs.emplace(port::kCalibration, Encode(parts.calibration));
  io.blobs.emplace(port::kCalibrationReport, Encode(CalibrationReport()));
  io.blobs[port::OfPose(port::kArt, 0)] = EncodeBundle(parts.first_art);
  for (size_t i = 0; i < parts.poses.size(); ++i) {
    if (!parts.poses[i]) continue;
    io.blobs[port::OfPose(port::kFacts, i)] = Encode(parts.poses[i]->facts);
    io.blobs[port::OfPose(port::kFrames, i)] =
        EncodeBundle(parts.poses[i]->eye);
  }
  RETURN_IF_ERROR(Run(AssembleJob{parts.spec, parts.outputs}, io));
  return io.files;
}

json Manifest(const Files& files) { return json::parse(files.at("unit.json")); }

TEST(AssembleUnit, WritesOnlyWhatIsAskedFor) {
  EXPECT_THAT(*Assemble(Unit(1, {})), ElementsAre(Key("unit.json")));
  UnitParts parts = Unit(1, {"report"});
  parts.first_art = {Block(0, 0, {0, 0, 2, 2})};
  EXPECT_THAT(*Assemble(parts),
              ElementsAre(Key("eye/color.png"), Key("report/art.png"),
                          Key("report/art_depth.png"),
                          Key("report/art_normal.png"), Key("unit.json")));
}

TEST(AssembleUnit, GrowsTheCellEvenlyAboutThePivot) {
  UnitParts parts = Unit(2, {"eye"});
  parts.poses[1]->eye[2] = Block(1, 2, {15, 1, 5, 2});
  const Files files = *Assemble(parts);
  const json eye = Manifest(files)["eye"];
  EXPECT_EQ(eye["frame"], json({42, 22}));
  EXPECT_EQ(eye["pivot"], json({21, 11}));
  EXPECT_EQ(eye["bounds"][1][2], 20);

  const Image<Rgba> sheet = *DecodePng(files.at("eye/color.png"));
  EXPECT_EQ(sheet.width(), 4 * 42);
  EXPECT_EQ(CoveredBounds(sheet.Crop({2 * 42, 22, 42, 22})),
            (Rect{36, 12, 5, 2}));
  EXPECT_EQ(sheet(2 * 42 + 36, 22 + 12), (Rgba{1, 2, 200, 255}));
  EXPECT_EQ(sheet(2 * 42 + 35, 22 + 12), (Rgba{1, 2, 200, 0}));
  EXPECT_EQ((*DecodePngLevels(files.at("eye/depth.png")))(2 * 42 + 36, 22 + 12),
            30001);
}

TEST(AssembleUnit, WritesLayersThatOnlySomeFramesHave) {
  UnitParts parts = Unit(2, {"eye"});
  Frame& frame = parts.poses[1]->eye[0];
  frame.team = {8, 12, 77};
  frame.extras = {{"emissive", frame.color}};
  const Files files = *Assemble(parts);
  EXPECT_EQ(Manifest(files)["eye"]["layers"],
            json({"color", "depth", "normal", "team", "emissive"}));
  const Image<Rgba> team = *DecodePng(files.at("eye/team.png"));
  EXPECT_EQ(team(6, 11).r, 0);
  EXPECT_EQ(team(6, 22 + 11).r, 77);
  EXPECT_EQ((*DecodePng(files.at("eye/emissive.png")))(6, 22 + 11).b, 200);
}

TEST(AssembleUnit, LeavesAFailedPoseBlank) {
  UnitParts parts = Unit(2, {"eye", "glb", "atlas"});
  parts.poses[0].reset();
  const Files files = *Assemble(parts);
  EXPECT_EQ(Manifest(files)["poses"][0]["status"], "failed");
  EXPECT_GT(CoveredBounds(*DecodePng(files.at("eye/color.png"))).y, 22);

  parts.poses[1].reset();
  EXPECT_OK(Assemble(parts));
}

TEST(AssembleUnit, TakesHundredsOfPosesAndRepeatsItself) {
  const UnitParts parts = Unit(700, {"eye", "atlas"});
  const Files files = *Assemble(parts);
  EXPECT_EQ(DecodePng(files.at("eye/color.png"))->height(), 700 * 22);
  EXPECT_TRUE(files == *Assemble(parts));
}

TEST(AssembleUnit, SaysWhatToDoWhenTheSheetIsTooLarge) {
  const Rect far_above{0, -999, 2, 2};
  EXPECT_THAT(Assemble(Unit(40, {"eye"}, far_above)),
              FailsWith("24 x 80000 px"));
  EXPECT_OK(Assemble(Unit(40, {"atlas"}, far_above)));
}

TEST(AssembleUnit, GathersWarningsAndIgnoresAJumpForTheGround) {
  UnitParts parts = Unit(3, {});
  parts.spec.warnings = {"a \"quoted\" \xFF name"};
  parts.poses[0]->facts = {.ground = 9};
  parts.poses[1]->facts = {.ground = -20, .warnings = {"thin"}};
  parts.poses[2]->facts = {.ground = -20.5, .warnings = {"thin"}};
  const json unit = Manifest(*Assemble(parts));
  EXPECT_EQ(unit["ground"], -20);
  EXPECT_EQ(unit["warnings"],
            json({"a \"quoted\" \uFFFD name", "pose 1 and 1 more: thin"}));
}

TEST(AssembleUnit, ProjectsTheMountAndMirrorsItWithTheFrames) {
  UnitParts parts = Unit(1, {});
  parts.spec.turret = "gun";
  PoseSpec& pose = parts.spec.poses[0];
  pose.settings.draw.eye_tilt = Degrees(0);
  pose.settings.shape.mirror = true;
  for (const double heading : {0, 90, 180}) {
    const Camera camera(Degrees(heading), parts.calibration.tilt);
    pose.turret_offsets.push_back(
        {camera.heading, camera.FrameFromUnit({4, -13, 14})});
  }
  pose.settings.draw.eye_headings = {Degrees(60), Degrees(300)};
  const json turret = Manifest(*Assemble(parts))["turret"];
  EXPECT_EQ(turret["point"], json({4, -13, 14}));
  EXPECT_EQ(turret["eye_offsets"], json::parse("[[[-9, -14], [9, -14]]]"));
}

TEST(AssembleUnit, RefusesAnAnimationOfAPoseThatIsNotThere) {
  UnitParts parts = Unit(1, {"glb"});
  parts.spec.animations = {{"walk", {1}, {100}}};
  EXPECT_THAT(Assemble(parts), FailsWith("walk"));
}

TEST(Atlas, HoldsEveryFrameInPagesOfBoundedSize) {
  UnitParts parts = Unit(2, {"atlas"}, {-700, -1000, 1400, 1500});
  parts.poses[1]->eye[3] = Block(1, 3, {5, 6, 7, 8});
  const Files files = *Assemble(parts);
  const json pages = Manifest(files)["atlas"];
  EXPECT_EQ(pages.size(), 2);
  int frames = 0;
  for (const std::string path : pages) {
    const json page = json::parse(files.at(path));
    const Image<Rgba> picture = *DecodePng(
        files.at("atlas/" + page["meta"]["image"].get<std::string>()));
    EXPECT_LE(std::max(picture.width(), picture.height()), 4096);
    for (const auto& [name, entry] : page["frames"].items()) {
      const Frame& frame = parts.poses[name[12] - '0']->eye[name.back() - '0'];
      const json& at = entry["frame"];
      const Image<Rgba> cut =
          picture.Crop({at["x"], at["y"], at["w"], at["h"]});
      EXPECT_TRUE(std::memcmp(cut.pixels().data(), frame.color.pixels().data(),
                              frame.color.pixels().size_bytes()) == 0);
      EXPECT_EQ(entry["pivot"]["y"].get<float>() *
                        entry["sourceSize"]["h"].get<float>() -
                    entry["spriteSourceSize"]["y"].get<float>(),
                frame.pivot.y);
      ++frames;
    }
  }
  EXPECT_EQ(frames, 2 * kDirections);
}

TEST(Atlas, StoresEqualFramesOnceAndListsAnimations) {
  UnitParts parts = Unit(2, {"atlas"});
  parts.poses[1]->eye[1] = parts.poses[0]->eye[0];
  parts.spec.animations = {{"walk", {1, 0}, {100, 100}}};
  const json page = json::parse(Assemble(parts)->at("atlas/page_0.json"));
  const json& frames = page["frames"];
  EXPECT_EQ(frames["unit/pose_001/01"], frames["unit/pose_000/00"]);
  EXPECT_NE(frames["unit/pose_001/00"], frames["unit/pose_000/00"]);
  EXPECT_EQ(page["animations"]["unit/walk/02"],
            json({"unit/pose_001/02", "unit/pose_000/02"}));
}

}  // namespace
}  // namespace eyebake
