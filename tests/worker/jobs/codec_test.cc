// What one program writes, another reads back.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "common/wire/jobs.h"
#include "proto/bake.pb.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/memory_io.h"
#include "worker/io/results.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;

TEST(JobCodec, SettingsComeBackAsTheyWent) {
  const ReconstructJob sent{
      {UnitKind::kFlyer, true, Method::kCarve, Underside::kKeep, 0.5F},
      {{Degrees(90), {3, -4}}}};
  ASSERT_OK_AND_ASSIGN(const ReconstructJob job,
                       Decode<ReconstructJob>(Encode(sent)));
  EXPECT_EQ(job.settings.kind, UnitKind::kFlyer);
  EXPECT_TRUE(job.settings.mirror);
  EXPECT_EQ(job.settings.method, Method::kCarve);
  EXPECT_EQ(job.settings.underside, Underside::kKeep);
  EXPECT_EQ(job.settings.voxel, 0.5F);
  EXPECT_EQ(job.turret_offsets.at(0).heading, Degrees(90));
  EXPECT_EQ(job.turret_offsets.at(0).offset, glm::vec2(3, -4));

  const DrawSettings view{Degrees(0), {Degrees(10), Degrees(350)}, 2.5F};
  ASSERT_OK_AND_ASSIGN(const DrawJob draw,
                       Decode<DrawJob>(Encode(DrawJob{view})));
  EXPECT_EQ(draw.settings.eye_tilt, Degrees(0));
  EXPECT_THAT(draw.settings.eye_headings,
              ElementsAre(Degrees(10), Degrees(350)));
  EXPECT_EQ(draw.settings.eye_scale, 2.5F);
}

TEST(JobCodec, OnlyWhatDiffersFromTheDefaultIsSent) {
  const ExportJob job{"glb", {.max_triangles = 500}};
  v1::ExportJob message;
  ASSERT_TRUE(message.ParseFromString(Encode(job)));
  EXPECT_EQ(message.output(), "glb");
  ASSERT_EQ(message.settings_size(), 1);
  EXPECT_EQ(message.settings(0).name(), "max_triangles");
  EXPECT_EQ(message.settings(0).numbers(0), 500);
  EXPECT_EQ(Encode(DrawJob()), "");
}

TEST(JobCodec, RefusesWhatIsCutOutOfRangeOrUnknown) {
  const auto scaled = [](float scale) {
    return Encode(DrawJob{{.eye_scale = scale}});
  };
  const std::string whole = scaled(8);
  ASSERT_OK(Decode<DrawJob>(whole));
  for (size_t size = 1; size < whole.size(); ++size)
    EXPECT_THAT(Decode<DrawJob>(whole.substr(0, size)), FailsWith("damaged"));
  for (const float scale : {0.9F, 8.1F}) {
    EXPECT_THAT(Decode<DrawJob>(scaled(scale)),
                FailsWith("`eye_scale` must be from 1 to 8"));
  }
  EXPECT_TRUE(absl::IsUnimplemented(Decode<ReconstructJob>(whole).status()));
}

PoseModels TwoBalls() {
  Model ball{.volume = Volume::FromDistance(
                 0.5F, glm::vec3(-4), glm::vec3(4),
                 [](glm::vec3 point) { return glm::length(point) - 4; }),
             .mirror = Mirror{1.5F},
             .heading = Degrees(45)};
  const Frame frame{.heading = Degrees(70),
                    .pivot = {2, 3},
                    .color = {4, 6, {1, 2, 3, 255}},
                    .depth = {4, 6, 30000},
                    .normal = {4, 6, {128, 128, 255, 255}}};
  ball.textures.push_back(
      {Camera(frame.heading, Degrees(33), 1, 0.01F), frame});
  return {.models = {ball, ball}, .first_drawn = 1, .mirrored = true};
}

TEST(StoredModels, ComeBackAsTheyWent) {
  const PoseModels sent = TwoBalls();
  MemoryIo io;
  ASSERT_OK(WriteModels(sent, io));
  ASSERT_OK_AND_ASSIGN(const PoseModels pose, ReadModels(io));
  EXPECT_EQ(pose.first_drawn, 1);
  EXPECT_TRUE(pose.mirrored);
  ASSERT_EQ(pose.models.size(), 2);
  const Model& model = pose.models[1];
  EXPECT_NEAR(model.volume.Sample({0, 4, 0}), 0, 0.1);
  EXPECT_EQ(model.mirror.value().x, 1.5F);
  EXPECT_EQ(model.heading, Degrees(45));
  const ProjectedTexture& texture = model.textures.at(0);
  EXPECT_TRUE(texture.frame == sent.models[1].textures[0].frame);
  EXPECT_EQ(texture.camera.heading, Degrees(70));
  EXPECT_EQ(texture.camera.tilt, Degrees(33));
  EXPECT_EQ(texture.camera.convergence, 0.01F);
  EXPECT_TRUE(
      ReadExportedModel(io).value().textures.at(0).frame.normal.empty());
}

TEST(StoredModels, ThatLackAPartAreRefused) {
  const auto stored = [](const PoseModels& pose) {
    MemoryIo io;
    EXPECT_OK(WriteModels(pose, io));
    return ReadModels(io).status();
  };
  PoseModels pose = TwoBalls();
  pose.models[1].textures[0].frame.depth = {};
  EXPECT_THAT(stored(pose), FailsWith("damaged"));
  pose.models[1].textures.clear();
  EXPECT_THAT(stored(pose), FailsWith("damaged"));
  pose.models.pop_back();
  EXPECT_THAT(stored(pose), FailsWith("no model"));
}

}  // namespace
}  // namespace eyebake
