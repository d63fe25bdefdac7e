#include "client/reel/reel.h"

#include <tiny_gltf.h>

#include <cstdlib>
#include <cstring>
#include <glm/gtc/quaternion.hpp>

#include "common/files.h"
#include "common/json/json.h"
#include "common/png.h"
#include "tests/client/reel/reel_fixture.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

glm::vec3 YUp(const Json& point) {
  return {point[0].get<double>(), point[2].get<double>(),
          -point[1].get<double>()};
}

template <typename Key>
Key KeyOf(const tinygltf::Model& model, int sampler, size_t frame) {
  const auto& accessor =
      model.accessors[model.animations[0].samplers[sampler].output];
  Key key;
  std::memcpy(&key,
              &model.buffers[0].data.at(
                  model.bufferViews[accessor.bufferView].byteOffset +
                  frame * sizeof(Key)),
              sizeof(Key));
  return key;
}

TEST_F(Reel, WarnsOfALogWhosePlacesAreTiles) {
  EXPECT_EQ(Run(), ExitCode::kDone);
  EXPECT_EQ(err_.str(), "");
  options_.battle = folder_.Write(
      "tiles.csv",
      "time,id,type,x,y\n0,1,a,0,0\n0,2,a,9,0\n0,3,a,0,9\n0,4,a,9,9\n"
      "7,4,a,30,9\n");
  EXPECT_EQ(Run(), ExitCode::kDone);
  EXPECT_THAT(err_.str(), HasSubstr("30 across and its units are 80 wide"));
}

TEST_F(Reel, WritesTheSameCameraAsJsonAndAsGltf) {
  ASSERT_EQ(Run(), ExitCode::kDone) << err_.str();
  ASSERT_OK_AND_ASSIGN(const Json camera, ParseJson(Output("camera.json")));
  EXPECT_EQ(camera["fps"].get<double>(), 5);
  EXPECT_NEAR(camera["aspect"].get<double>(), 161.0 / 90, 1e-6);
  EXPECT_EQ(camera["shots"].front()["start"].get<double>(), 2);
  EXPECT_EQ(camera["shots"].back()["end"].get<double>(), 6);
  const Json& frames = camera["frames"];
  ASSERT_EQ(frames.size(), 21);
  EXPECT_EQ(frames.back()["time"].get<double>(), 6);

  tinygltf::Model model;
  std::string error;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadASCIIFromFile(
      &model, &error, &error, options_.out / "camera.gltf"))
      << error;
  EXPECT_NEAR(glm::degrees(model.cameras[0].perspective.yfov),
              frames[0]["fov"].get<double>(), 1e-4);
  for (size_t i = 0; i < frames.size(); ++i) {
    const glm::vec3 eye = YUp(frames[i]["position"]);
    EXPECT_EQ(KeyOf<glm::vec3>(model, 0, i), eye / 16.0F);
    const auto q = KeyOf<glm::vec4>(model, 1, i);
    const glm::mat3 axes = glm::mat3_cast(glm::quat(q.w, q.x, q.y, q.z));
    EXPECT_LT(
        glm::distance(-axes[2], glm::normalize(YUp(frames[i]["target"]) - eye)),
        1e-4);
    EXPECT_GT(axes[1].y, 0.5);
  }
}

TEST_F(Reel, GivesTheFilmsTimesBesideTheBattles) {
  ASSERT_EQ(Run(), ExitCode::kDone) << err_.str();
  EXPECT_THAT(
      Output("storyboard.html"),
      testing::ContainsRegex("<small>0.0 to [0-9.]+ s; in the battle, 2.0 to"));

  options_ = {
      .battle = options_.battle, .out = options_.out, .fps = 10, .length = 8};
  ASSERT_EQ(Run(), ExitCode::kDone) << err_.str();
  ASSERT_OK_AND_ASSIGN(const Json camera, ParseJson(Output("camera.json")));
  ASSERT_EQ(camera["frames"].size(), 80);
  EXPECT_EQ(camera["frames"][79]["film_time"].get<double>(), 7.9);
  EXPECT_GT(camera["frames"][79]["time"].get<double>(), 9);
  EXPECT_EQ(camera["shots"].back()["film_end"].get<double>(), 8);

  options_.length = 30;
  ASSERT_EQ(Run(), ExitCode::kDone);
  EXPECT_THAT(err_.str(), HasSubstr("lasts 10.0 s, so all of it is filmed"));
}

TEST_F(Reel, KeepsTheLogsTextAsText) {
  options_.battle = folder_.Write("<i>.csv",
                                  "time,id,type,x,y\n0,\"\"\"\\\",<script>&,0,"
                                  "0\n9,\"\"\"\\\",<script>&,0,0\n");
  ASSERT_EQ(Run(), ExitCode::kDone) << err_.str();
  const std::string page = Output("storyboard.html");
  EXPECT_THAT(page, HasSubstr("&lt;script&gt;&amp; &quot;\\"));
  EXPECT_THAT(page,
              Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<i>"))));
  EXPECT_EQ((*ParseJson(Output("camera.json")))["shots"][0]["subject"]
                .get<std::string>(),
            "\"\\");
}

TEST_F(Reel, FilmsTheExampleAsFramesWithoutFfmpeg) {
  UseOnlyOurPrograms();
  BareStudio bare;
  options_.to = 7;
  ASSERT_EQ(Run(&bare), ExitCode::kDone) << err_.str();
  ASSERT_TRUE(fs::exists(options_.out / "frames/000021.png"));
  options_.to = 6;
  err_.str("");
  LocalStudio studio(SourcePath("docs/examples/roster.toml"));
  ASSERT_EQ(Run(&studio), ExitCode::kDone) << err_.str();
  EXPECT_THAT(err_.str(), HasSubstr("ffmpeg is not installed"));
  EXPECT_THAT(err_.str(), Not(HasSubstr("marker")));
  EXPECT_EQ(DecodePng(Output("frames/000020.png"))->width(), 161);
  EXPECT_FALSE(fs::exists(options_.out / "frames/000021.png"));
  EXPECT_THAT(Output("storyboard.html"),
              HasSubstr("data:image/png;base64,iVBOR"));
}

TEST_F(Reel, WritesAnMp4WithEveryFrameAndWarnsOfMarkers) {
  if (!HasFfmpeg()) GTEST_SKIP() << "no ffmpeg";
  BareStudio studio;
  ASSERT_EQ(Run(&studio), ExitCode::kDone) << err_.str();
  EXPECT_THAT(err_.str(),
              HasSubstr("no unit \"tank\", so it is drawn as a marker"));
  setenv("FILM", options_.out.c_str(), 1);
  ASSERT_EQ(
      std::system("ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                  "stream=width,r_frame_rate,nb_read_frames,color_transfer,"
                  "color_primaries "
                  "-select_streams v "
                  "\"$FILM/reel.mp4\" >\"$FILM/probe\""),
      0);
  EXPECT_EQ(Output("probe"), "162,bt709,bt709,5/1,21\n");
}

TEST_F(Reel, KeepsTheOldFilmWhenFfmpegFails) {
  const auto install_ffmpeg = [&](const std::string& script) {
    fs::permissions(folder_.Write("ffmpeg", "#!/bin/sh\n" + script),
                    fs::perms::owner_all);
  };
  UseOnlyOurPrograms();
  install_ffmpeg(
      "/bin/cat >/dev/null; for out; do :; done; printf old >\"${out#file:}\"");
  BareStudio studio;
  ASSERT_EQ(Run(&studio), ExitCode::kDone) << err_.str();
  const std::string camera = Output("camera.json");
  install_ffmpeg("exit 1");
  options_.to = 5;
  EXPECT_EQ(Run(&studio), ExitCode::kJobsFailed);
  EXPECT_THAT(err_.str(), HasSubstr("ffmpeg failed"));
  EXPECT_EQ(Output("reel.mp4"), "old");
  EXPECT_EQ(Output("camera.json"), camera);
}

TEST_F(Reel, SaysWhoseFaultAFailureWas) {
  options_.to = 2.5;
  for (const auto& [failure, code] :
       {std::pair(Unavailable("down"), ExitCode::kFarmUnavailable),
        std::pair(Unauthenticated("who"), ExitCode::kFarmUnavailable),
        std::pair(PermissionDenied("no"), ExitCode::kFarmUnavailable),
        std::pair(InvalidArgument("bad"), ExitCode::kBadInput),
        std::pair(Aborted("crash"), ExitCode::kJobsFailed)}) {
    BareStudio studio(failure);
    EXPECT_EQ(Run(&studio), code) << failure;
    // The two cameras and the storyboard, and no part of a film.
    EXPECT_LE(std::ranges::count_if(
                  fs::directory_iterator(options_.out),
                  [](const auto& entry) { return entry.is_regular_file(); }),
              3);
  }
}

TEST_F(Reel, RefusesBadOptionsBeforeItWritesAnything) {
  const auto expect_refusal = [&](auto ReelOptions::*option, auto value,
                                  const char* message) {
    ReelOptions options = options_;
    options.*option = value;
    EXPECT_EQ(RunReel(options, nullptr, out_, err_), ExitCode::kBadInput);
    EXPECT_THAT(err_.str(), HasSubstr(message));
  };
  expect_refusal(&ReelOptions::size, "720p", "write it as 1280x720");
  expect_refusal(&ReelOptions::size, "9999x9", "\"9999x9\"");
  expect_refusal(&ReelOptions::fps, 0, "--fps is 0");
  expect_refusal(&ReelOptions::from, 70, "the battle runs from 0 to 10 s");
  expect_refusal(&ReelOptions::length, 1, "--length is 1");
  expect_refusal(&ReelOptions::scene, folder_ / "none.toml", "none.toml");
  expect_refusal(&ReelOptions::battle, folder_ / "none.csv", "none.csv");
  expect_refusal(&ReelOptions::log, LogOptions{.scale = 0}, "--scale is 0");
  options_.to.reset();
  expect_refusal(&ReelOptions::log, LogOptions{.ticks_per_second = 1e-4},
                 "film a part");
  EXPECT_FALSE(fs::exists(options_.out));
}

}  // namespace
}  // namespace eyebake
