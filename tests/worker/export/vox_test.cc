#include "worker/export/vox.h"

#include <array>
#include <cstring>
#include <map>
#include <random>
#include <sstream>

#include "common/bytes.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/export/models.h"
#include "worker/export/quantize.h"

namespace eyebake {
namespace {

using Voxels = std::map<std::array<int, 3>, Rgba>;

// Follows the format's description, and shares no code with the writer.
class VoxReader {
 public:
  explicit VoxReader(std::string_view bytes) {
    ByteReader file(bytes);
    EXPECT_EQ(file.Take(4), "VOX ");
    EXPECT_EQ(Int(file), 150);
    EXPECT_EQ(file.Take(4), "MAIN");
    EXPECT_EQ(Int(file), 0);
    EXPECT_EQ(Int(file), std::ssize(bytes) - 20);
    while (file.remaining() > 0) {
      const std::string_view id = file.Take(4);
      const int size = Int(file);
      EXPECT_EQ(Int(file), 0);
      ByteReader chunk(file.Take(size));
      ReadChunk(id, chunk);
      EXPECT_TRUE(chunk.ok() && chunk.remaining() == 0) << id;
    }
    EXPECT_TRUE(file.ok());
  }

  Voxels Scene() const {
    Voxels voxels;
    Visit(0, glm::ivec3(0), voxels);
    return voxels;
  }

  size_t models() const { return sizes_.size(); }

 private:
  struct Node {
    std::vector<int> children;
    glm::ivec3 shift{0};
    int model = -1;
  };

  static int Int(ByteReader& in) { return in.Read<int32_t>(); }

  static std::map<std::string, std::string> Dict(ByteReader& in) {
    std::map<std::string, std::string> dict;
    for (int count = Int(in); count > 0; --count) {
      const std::string key(in.Take(Int(in)));
      dict[key] = in.Take(Int(in));
    }
    return dict;
  }

  void ReadChunk(std::string_view id, ByteReader& in) {
    if (id == "SIZE") {
      sizes_.push_back({Int(in), Int(in), Int(in)});
    } else if (id == "XYZI") {
      cells_.push_back(in.Take(size_t{4} * Int(in)));
    } else if (id == "RGBA") {
      std::memcpy(palette_.data(), in.Take(1024).data(), 1024);
    } else {
      Node& node = nodes_[Int(in)];
      Dict(in);
      if (id == "nGRP") {
        for (int n = Int(in); n > 0; --n) node.children.push_back(Int(in));
      } else if (id == "nTRN") {
        node.children = {Int(in)};
        in.Take(12);
        std::istringstream(Dict(in)["_t"]) >> node.shift.x >> node.shift.y >>
            node.shift.z;
      } else {
        EXPECT_EQ(Int(in), 1);
        node.model = Int(in);
        Dict(in);
      }
    }
  }

  void Visit(int id, glm::ivec3 shift, Voxels& voxels) const {
    const Node& node = nodes_.at(id);
    for (const int child : node.children) {
      Visit(child, shift + node.shift, voxels);
    }
    if (node.model < 0) return;
    const glm::ivec3 size = sizes_.at(node.model);
    EXPECT_LE(std::max({size.x, size.y, size.z}), 256);
    for (ByteReader in(cells_.at(node.model)); in.remaining() > 0;) {
      const glm::ivec3 cell{in.Read<uint8_t>(), in.Read<uint8_t>(),
                            in.Read<uint8_t>()};
      EXPECT_EQ(cell, glm::min(cell, size - 1));
      const glm::ivec3 at = cell - size / 2 + shift;
      voxels[{at.x, at.y, at.z}] = palette_.at(in.Read<uint8_t>() - 1);
    }
  }

  std::vector<glm::ivec3> sizes_;
  std::vector<std::string_view> cells_;
  std::map<int, Node> nodes_;
  std::array<Rgba, 256> palette_;
};

absl::StatusOr<std::string> EncodeVox(const PaintedVolume& model) {
  std::string bytes;
  RETURN_IF_ERROR(WriteVox(model, AppendTo(bytes)));
  return bytes;
}

TEST(WriteVox, RodsReadBackWholeAndInPlace) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int length : {255, 256, 257, 600}) {
      const glm::ivec3 low(-100, 7, -3);
      glm::ivec3 size(3);
      size[axis] = length;
      Voxels expected;
      for (int i = 0; i < 9 * length; ++i) {
        expected[{low.x + i % size.x, low.y + i / size.x % size.y,
                  low.z + i / size.x / size.y}] = kGrey;
      }
      ASSERT_OK_AND_ASSIGN(const std::string bytes,
                           EncodeVox(GreyModel(BoxVolume(low, low + size))));
      const VoxReader reader(bytes);
      EXPECT_EQ(reader.models(), (length + 255) / 256);
      EXPECT_TRUE(reader.Scene() == expected) << length << " along " << axis;
    }
  }
}

TEST(WriteVox, PaintsEachSideFromItsOwnNormal) {
  constexpr Rgba kRed{200, 0, 0, 255};
  const PaintedVolume model{BallVolume(6), [=](glm::vec3, glm::vec3 normal) {
                              return Paint{normal.y > 0 ? kRed : kGrey};
                            }};
  ASSERT_OK_AND_ASSIGN(const std::string bytes, EncodeVox(model));
  const Voxels voxels = VoxReader(bytes).Scene();
  EXPECT_EQ(voxels.at({0, 5, 0}), kRed);
  EXPECT_EQ(voxels.at({0, -6, 0}), kGrey);
  EXPECT_TRUE(voxels.contains({0, 0, 0}));
}

TEST(WriteVox, WritesAnEmptyModel) {
  ASSERT_OK_AND_ASSIGN(const std::string bytes, EncodeVox(PaintedVolume()));
  EXPECT_TRUE(VoxReader(bytes).Scene().empty());
}

int WorstMiss(const std::vector<Rgba>& colors) {
  const Paletted reduced = ReduceColors(colors, 255);
  EXPECT_LE(reduced.palette.size(), 255);
  int worst = 0;
  for (size_t i = 0; i < colors.size(); ++i) {
    const Rgba got = reduced.palette.at(reduced.indices[i]);
    worst = std::max({worst, std::abs(got.r - colors[i].r),
                      std::abs(got.g - colors[i].g),
                      std::abs(got.b - colors[i].b)});
  }
  return worst;
}

TEST(ReduceColors, IsExactWhileThePaletteSuffices) {
  std::vector<Rgba> colors;
  for (uint8_t i = 0; i < 255; ++i) {
    colors.insert(colors.end(), 1 + i % 7,
                  {i, 9, static_cast<uint8_t>(i * 5), 255});
  }
  EXPECT_EQ(WorstMiss(colors), 0);
}

TEST(ReduceColors, KeepsOneLampAmongManyShades) {
  std::mt19937 random(1);
  const auto shade = [&] { return static_cast<uint8_t>(60 + random() % 50); };
  std::vector<Rgba> colors(20000, {255, 240, 0, 255});
  for (size_t i = 1; i < colors.size(); ++i) {
    colors[i] = {shade(), shade(), shade(), 255};
  }
  EXPECT_LE(WorstMiss(colors), 10);
}

}  // namespace
}  // namespace eyebake
