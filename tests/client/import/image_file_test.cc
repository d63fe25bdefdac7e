#include "client/import/art/image_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "client/import/codecs/canvas.h"
#include "common/bytes.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using std::string_literals::operator""s;

constexpr Rgba kRed{255, 0, 0, 255};
constexpr Rgba kBlue{0, 0, 255, 255};

// The values follow from the APNG specification's dispose_op and blend_op.
TEST(AnimationCanvasTest, DisposesAndBlends) {
  AnimationCanvas canvas({2, 1});
  canvas.Show({2, 1, kRed}, {});
  EXPECT_EQ(
      canvas.Show({1, 1, {0, 0, 255, 51}}, {{1, 0}, Disposal::kRestore})(1, 0),
      (Rgba{204, 0, 51, 255}));
  EXPECT_EQ(canvas.Show({1, 1, kBlue}, {{0, 0}, Disposal::kClear})(1, 0), kRed);
  const Image<Rgba> last =
      canvas.Show({1, 1}, {{1, 0}, Disposal::kKeep, PatchBlend::kSource});
  EXPECT_TRUE(last == Image<Rgba>(2, 1));
}

// Each frame is a square of that side, and holds the data of one pixel.
std::string Gif(uint16_t canvas, std::initializer_list<uint16_t> frames) {
  std::string gif = "GIF89a";
  AppendBytes<uint16_t>(canvas, gif);
  AppendBytes<uint16_t>(canvas, gif);
  gif += "\x80\0\0\xFF\0\0\0\0\xFF"s;
  for (const uint16_t side : frames) {
    gif += ",\0\0\0\0"s;
    AppendBytes<uint16_t>(side, gif);
    AppendBytes<uint16_t>(side, gif);
    gif += "\0\x02\x02\x44\x01\0"s;
  }
  return gif + ";";
}

TEST(ImageFileTest, AGifsFalseSizesTakeNoMemory) {
  const auto peak_kib = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  EXPECT_EQ(ImageFile::FromBytes(Gif(1, {1}), "a")->Colors().value()(0, 0),
            kRed);
  const int64_t before = peak_kib();
  for (const uint16_t side : {16384, 65535}) {
    for (const std::string& gif :
         {Gif(side, {1}), Gif(1, {side}), Gif(1, {1, side})}) {
      EXPECT_FALSE(ImageFile::FromBytes(gif, "a").ok());
    }
  }
  EXPECT_LT(peak_kib() - before, 16 << 10);
}

TEST(ImageFileTest, BytesAfterAGifsLastPixelAreNoFrame) {
  const std::string huge_frame = ",\0\0\0\0\0\x20\0\x20\0\x02\x02\x44\x01"s;
  std::string gif = Gif(1, {1});
  gif.insert(gif.size() - 2, static_cast<char>(huge_frame.size()) + huge_frame);
  EXPECT_EQ(ImageFile::FromBytes(gif, "a")->Colors().value()(0, 0), kRed);
}

TEST(ImageFileTest, TheLibrarysOtherFormatsAreRefused) {
  for (const char* text :
       {"<?xml version=\"1.0\"?><svg width=\"1\" height=\"1\"></svg>",
        "%!PS-Adobe-3.0\nshowpage\n", "P1\n1 1\n1\n"}) {
    EXPECT_THAT(ImageFile::FromBytes(text, "a.png").status(),
                FailsWith("a.png: this is not a whole PNG"));
  }
}

}  // namespace
}  // namespace eyebake
