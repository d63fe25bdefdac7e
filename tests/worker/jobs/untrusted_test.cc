// A job and its inputs come from anyone who can submit.

#include <cmath>
#include <map>
#include <random>

#include "common/wire/bundle.h"
#include "common/wire/jobs.h"
#include "common/wire/sculpt_blob.h"
#include "proto/bake.pb.h"
#include "proto/job.pb.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/memory_io.h"
#include "worker/io/results.h"
#include "worker/jobs/jobs.h"

namespace eyebake {
namespace {

std::vector<Frame> Block() {
  std::vector<Frame> frames;
  for (int i = 0; i < 4; ++i) {
    Frame frame{Degrees(90 * i),
                {4, 4},
                i,
                Image<Rgba>(8, 8),
                Image<uint16_t>(8, 8, 30000)};
    frame.color.Paste(Image<Rgba>(6, 6, {90, 120, 60, 255}), 1, 1);
    frames.push_back(std::move(frame));
  }
  return frames;
}

class UntrustedPose : public ::testing::Test {
 protected:
  UntrustedPose() { art_.ParseFromString(EncodeBundle(Block())); }

  absl::Status RunStage(v1::JobKind kind, const std::string& settings) {
    v1::Job job;
    job.set_kind(kind);
    job.set_settings(settings);
    return RunJob(job, io_);
  }

  absl::Status Bake(const std::string& art) {
    io_.files.clear();
    io_.blobs = {{"art", art},
                 {"calibration", Encode(Calibration{Degrees(40)})}};
    const DrawJob draw{{.eye_headings = {Degrees(0), Degrees(90)}}};
    RETURN_IF_ERROR(RunStage(v1::JOB_KIND_RECONSTRUCT, Encode(pose_)));
    RETURN_IF_ERROR(RunStage(v1::JOB_KIND_DRAW, Encode(draw)));
    return RunStage(v1::JOB_KIND_EXPORT, Encode(ExportJob{"glb"}));
  }
  absl::Status Bake() { return Bake(art_.SerializeAsString()); }

  ReconstructJob pose_;
  v1::Bundle art_;
  MemoryIo io_;
};

TEST_F(UntrustedPose, ASoundOneBakes) {
  EXPECT_EQ(DecodeBundle(art_.SerializeAsString()).value(), Block());
  ASSERT_OK(Bake());
  EXPECT_EQ(DecodeBundle(io_.blobs["frames"])->size(), 2);
  EXPECT_EQ(ReadGameMesh(io_, "mesh")->levels.size(), 3);
}

TEST_F(UntrustedPose, CutOrDamagedArtIsRefusedOrBaked) {
  const std::string whole = art_.SerializeAsString();
  std::mt19937 random(1);
  int refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 1 << random() % 8;
    for (const std::string& art : {whole.substr(0, at), damaged}) {
      const absl::Status status = Bake(art);
      ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << status;
      refused += !status.ok();
    }
  }
  EXPECT_GT(refused, whole.size());
}

TEST_F(UntrustedPose, AHugeImageIsRefusedUnread) {
  art_.mutable_frames(0)->mutable_color()->set_width(1 << 30);
  EXPECT_THAT(Bake(), FailsWith("the limit is 2048"));
}

TEST_F(UntrustedPose, LayersMustAgreeAndHavePlainNames) {
  v1::Frame& frame = *art_.mutable_frames(1);
  const Frame small{.team = {3, 3}};
  v1::Bundle other;
  ASSERT_TRUE(other.ParseFromString(EncodeBundle({&small, 1})));
  *frame.mutable_team() = other.frames(0).team();
  EXPECT_THAT(Bake(), FailsWith("frame 1 of the bundle: its layers differ"));
  frame.clear_team();
  frame.add_extras()->set_name("../x");
  EXPECT_THAT(Bake(), FailsWith("plain word"));
}

TEST_F(UntrustedPose, NumbersMustBeNumbers) {
  art_.mutable_frames(0)->set_pivot_x(NAN);
  EXPECT_THAT(Bake(), FailsWith("out of range"));
  art_.mutable_frames(0)->set_pivot_x(4);
  for (const float voxel : {0.0f, -1.0f, 1e-9f, NAN, INFINITY}) {
    pose_.settings.voxel = voxel;
    EXPECT_TRUE(absl::IsInvalidArgument(Bake())) << voxel;
  }
}

TEST_F(UntrustedPose, ACutOrDamagedModelIsRefusedOrDrawn) {
  ASSERT_OK(Bake());
  const std::string whole = io_.blobs["model"];
  const std::string draw = Encode(DrawJob{{.eye_headings = {Degrees(30)}}});
  const auto run = [&](const std::string& model) {
    io_.blobs = {{"model", model}};
    return RunStage(v1::JOB_KIND_DRAW, draw);
  };
  ASSERT_OK(run(whole));
  std::mt19937 random(1);
  for (size_t at = 0; at < whole.size(); at += 7) {
    EXPECT_TRUE(absl::IsInvalidArgument(run(whole.substr(0, at)))) << at;
    std::string damaged = whole;
    damaged[at] ^= 1 << random() % 8;
    const absl::Status status = run(damaged);
    EXPECT_TRUE(status.ok() || absl::IsInvalidArgument(status) ||
                absl::IsUnimplemented(status))
        << status;
  }
}

TEST_F(UntrustedPose, ACutOrDamagedSculptIsRefusedOrBaked) {
  Sculpt sculpt{.textures = {{2, 2, {200, 0, 0, 255}}}};
  sculpt.parts.push_back({{{{0, 0, 0}}, {{5, 0, 1}}, {{0, 4, 6}}}, 0});
  const std::string whole = EncodeSculpt(sculpt);
  const auto run = [&](const std::string& bytes) {
    io_.blobs = {{"sculpt", bytes}};
    return RunStage(v1::JOB_KIND_CORRECT, "");
  };
  ASSERT_OK(run(whole));
  std::mt19937 random(1);
  for (size_t at = 0; at < whole.size(); ++at) {
    EXPECT_TRUE(absl::IsInvalidArgument(run(whole.substr(0, at)))) << at;
    std::string damaged = whole;
    damaged[at] ^= 1 << random() % 8;
    const absl::Status status = run(damaged);
    EXPECT_TRUE(status.ok() || absl::IsInvalidArgument(status) ||
                absl::IsUnimplemented(status))
        << status;
  }
  sculpt.parts[0].color_texture = 1;
  EXPECT_THAT(run(EncodeSculpt(sculpt)), FailsWith("damaged"));
  sculpt.parts[0].color_texture = 0;
  for (const float far : {1e4F, NAN, INFINITY}) {
    sculpt.parts[0].corners[0].position.x = far;
    EXPECT_TRUE(absl::IsInvalidArgument(run(EncodeSculpt(sculpt)))) << far;
  }
}

TEST(UntrustedJob, OfAnyKindIsRefusedWithoutItsParts) {
  for (int kind = v1::JOB_KIND_CALIBRATE + 1; kind <= v1::JobKind_MAX + 1;
       ++kind) {
    for (const char* settings : {"", "\xFF\xFF"}) {
      v1::Job job;
      job.set_kind(static_cast<v1::JobKind>(kind));
      job.set_settings(settings);
      MemoryIo io;
      EXPECT_TRUE(absl::IsInvalidArgument(RunJob(job, io))) << kind;
    }
  }
}

}  // namespace
}  // namespace eyebake
