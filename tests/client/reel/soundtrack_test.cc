// Listens to finished films through ffmpeg.

#include <cmath>

#include "client/reel/sound/audio_file.h"
#include "tests/client/reel/reel_fixture.h"

namespace eyebake {
namespace {

using testing::HasSubstr;

constexpr int kFps = 30;

double Power(std::span<const Stereo> sound, double from, double to,
             int channel) {
  double sum = 0;
  for (auto i = static_cast<size_t>(from * kSampleRate); i < to * kSampleRate;
       ++i) {
    sum += sound[i][channel] * sound[i][channel];
  }
  return sum / ((to - from) * kSampleRate);
}

double Onset(std::span<const Stereo> sound) {
  const auto loud = [](Stereo sample) { return glm::length(sample) > 0.01f; };
  return static_cast<double>(std::ranges::find_if(sound, loud) -
                             sound.begin()) /
         kSampleRate;
}

class Sound : public Reel {
 protected:
  void SetUp() override {
    if (!HasFfmpeg()) GTEST_SKIP() << "no ffmpeg";
    // The camera stands south of the selected unit, and looks north.
    options_ = {
        .out = options_.out,
        .shots = folder_.Write("shots.toml",
                               "classic = false\n[[shot]]\nname = 'still'\n"
                               "space = 'unrotated'\n"
                               "key = [{ time = 8, position = [0, -10, 0] }]"),
        .size = "160x90",
        .fps = kFps};
    WriteLoneShot(200);
  }

  // A unit at `x` fires once, at 1 s.
  void WriteLoneShot(int x) {
    std::string log = "time,id,type,x,y,target,selected\n";
    for (int tenth = 0; tenth <= 20; ++tenth) {
      log += fmt::format(
          "{0},1,a,0,0,,1\n{0},2,b,{1},0,{2},0\n{0},3,a,0,9000,,0\n",
          tenth / 10.0, x, tenth == 10 ? "3" : "");
    }
    options_.battle = folder_.Write("log.csv", log);
  }

  std::filesystem::path WriteTone(const std::string& name, double seconds) {
    std::vector<Stereo> tone(static_cast<size_t>(seconds * kSampleRate));
    for (size_t i = 0; i < tone.size(); ++i)
      tone[i] = Stereo(0.5 * std::sin(0.05 * i));
    return folder_.Write(name, WavHeader(std::ssize(tone)) + WavBytes(tone));
  }

  template <typename Item>
  std::vector<Item> Decode(const std::string& file,
                           const std::string& arguments) {
    setenv("FILM", options_.out.c_str(), 1);
    const std::string command = fmt::format(
        R"(ffmpeg -v quiet -y -i "$FILM/{}" {} "$FILM/raw")", file, arguments);
    if (std::system(command.c_str()) != 0) return {};
    const std::string bytes = Output("raw");
    const auto* items = reinterpret_cast<const Item*>(bytes.data());
    return {items, items + bytes.size() / sizeof(Item)};
  }
  std::vector<Stereo> Listen(const std::string& file = "reel.mp4") {
    return Decode<Stereo>(file, "-f f32le");
  }

  BareStudio studio_;
};

TEST_F(Sound, FindsALoneShotWithinAFrameOfItsFlashAndOnItsSide) {
  for (const int side : {0, 1}) {
    WriteLoneShot(side == 0 ? -200 : 200);
    ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
    // The first pixel that is far brighter than it was in the frame before.
    const std::vector<uint8_t> grey =
        Decode<uint8_t>("reel.mp4", "-f rawvideo -pix_fmt gray");
    constexpr size_t kPixels = 160 * 90;
    size_t flash = kPixels;
    while (flash < grey.size() && grey[flash] < grey[flash - kPixels] + 50)
      ++flash;
    ASSERT_LT(flash, grey.size());
    EXPECT_EQ(flash % 160 / 80, side);

    const std::vector<Stereo> sound = Listen();
    const size_t frames = grey.size() / kPixels;
    EXPECT_NEAR(sound.size(), 1.0 * frames * kSampleRate / kFps, 1024);
    const size_t frame = flash / kPixels;
    EXPECT_NEAR(Onset(sound) * kFps, frame, 1);
    EXPECT_GT(Power(sound, 1, 1.3, side), 3 * Power(sound, 1, 1.3, 1 - side));
  }
}

TEST_F(Sound, IsFainterFromAfarAndComesWithFrames) {
  options_.frames = true;
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  const double near = Power(Listen("reel.wav"), 1, 1.3, 1);
  WriteLoneShot(2000);
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  const double far = Power(Listen("reel.wav"), 1, 1.3, 1);
  EXPECT_GT(far, 0);
  EXPECT_LT(far, near / 8);

  options_.silent = true;
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  EXPECT_FALSE(std::filesystem::exists(options_.out / "reel.wav"));
}

TEST_F(Sound, RepeatsMusicUnlessTheFilmIsSilent) {
  options_.music = WriteTone("-i http:a.wav", 0.25);
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  // A sine of 0.5, at half volume.
  EXPECT_NEAR(Power(Listen(), 0.5, 0.9, 0), 0.25 * 0.25 / 2, 0.002);
  options_.silent = true;
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  EXPECT_THAT(Listen(), testing::IsEmpty());
}

TEST_F(Sound, PlaysTheRostersFileInPlaceOfOurs) {
  // Far out of the picture, since it has no model.
  WriteLoneShot(1200);
  studio_.cast = {
      {.spec = {.name = "b"}, .low = {-40, -40, 0}, .high = {40, 40, 80}}};
  studio_.cast[0].spec.poses.resize(1);
  studio_.cast[0].film.sounds.shot = WriteTone("long.wav", 0.8);
  ASSERT_EQ(Run(&studio_), ExitCode::kDone) << err_.str();
  const std::vector<Stereo> sound = Listen();
  EXPECT_NEAR(Onset(sound), 1.05, 0.06);
  EXPECT_NEAR(Power(sound, 1.5, 1.7, 1) / Power(sound, 1.15, 1.35, 1), 1, 0.2);
}

TEST_F(Sound, RefusesWhatIsNoSoundAndOpensNoOtherFile) {
  WriteTone("other.wav", 1);
  for (const char* text : {"words", "ffconcat version 1.0\nfile other.wav\n"}) {
    options_.music = folder_.Write("music.wav", text);
    err_.str("");
    EXPECT_EQ(Run(&studio_), ExitCode::kBadInput);
    EXPECT_THAT(err_.str(),
                HasSubstr("music.wav: ffmpeg finds no sound in it"));
  }
  EXPECT_FALSE(std::filesystem::exists(options_.out));
}

TEST(Mixer, NeverClipsHoweverManyFire) {
  const Waveform sound = Synthesize(BuiltInSound::kExplosion);
  Mixer mixer;
  for (int i = 0; i < 500; ++i) mixer.Play(sound, {Stereo(1)}, 1, 0);
  std::vector<Stereo> block(kSampleRate / 10, Stereo(0));
  mixer.Mix(1, block);
  EXPECT_GT(Power(block, 0, 0.1, 0), 0.02);
  for (const Stereo sample : block) ASSERT_LT(std::abs(sample.x), 0.9);
}

}  // namespace
}  // namespace eyebake
