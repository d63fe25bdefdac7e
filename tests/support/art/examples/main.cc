// draw-examples FOLDER: writes the example units' sheets and their roster.

#include <filesystem>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/png.h"
#include "common/status.h"
#include "tests/support/art/ray_caster.h"
#include "tests/support/art/units.h"

namespace eyebake::art {
namespace {

constexpr Degrees kTilt(40);
constexpr int kMirroredDirections = 17;

struct Example {
  std::string name;
  std::string comment;
  std::vector<Figure> poses;
  glm::ivec2 cell;
  int directions = kMirroredDirections;
  bool depth = true;
  bool normals = false;
  // The rest of its entry in the roster.
  std::string keys;

  bool mirror() const { return directions == kMirroredDirections; }
};

std::vector<Figure> Cycle(Figure (*unit)(double), int poses) {
  std::vector<Figure> cycle;
  cycle.reserve(poses);
  for (int i = 0; i < poses; ++i) cycle.push_back(unit(1.0 * i / poses));
  return cycle;
}

std::vector<Example> Examples() {
  Figure depot = Depot();
  for (Solid& part : depot) part = part.Turned(kZ, Degrees(45));
  return {
      {.name = "walker",
       .comment = "A walk cycle in 16 directions, redrawn in 32.",
       .poses = Cycle(Walker, 6),
       .cell = {116, 136},
       .directions = 16,
       .keys = "eye_directions = 32\n"
               "animations = { walk = [0, 1, 2, 3, 4, 5] }\n"
               "body = \"machine\"\n"},
      {.name = "tank",
       .comment = "North to south is stored, and the game mirrors the rest.",
       .poses = {Tank()},
       .cell = {152, 120},
       .normals = true,
       .keys = "turret = \"tank_turret\"\n"
               "turret_offsets = \"tank/turret_offsets.csv\"\n"
               "animations = { drive = [0] }\n"},
      {.name = "tank_turret",
       .comment = "It turns on its own, and is seated on the tank's roof.",
       .poses = {TankTurret()},
       .cell = {160, 128},
       .keys = "kind = \"turret\"\n"},
      {.name = "flyer",
       .comment = "No frame shows its belly, which is rounded off.",
       .poses = {Flyer()},
       .cell = {144, 140},
       .keys = "kind = \"flyer\"\n"},
      {.name = "creature",
       .comment = "One view says too little of the camera, so it is stated.",
       .poses = Cycle(Creature, 6),
       .cell = {148, 160},
       .directions = 1,
       .normals = true,
       .keys = fmt::format("first = 180\ntilt = {}\n"
                           "animations = {{ sway = [0, 1, 2, 3, 4, 5] }}\n"
                           "blood = \"#6a9a1e\"\ndeath = \"burst\"\n",
                           kTilt.value())},
      {.name = "depot",
       .comment = "One picture, with no depth. Its walls tell the camera.",
       .poses = {depot},
       .cell = {128, 168},
       .directions = 1,
       .depth = false,
       .keys = "kind = \"building\"\n"},
  };
}

PoseArt DrawPose(const Example& example, const Figure& figure) {
  const DrawOptions options{.size = example.cell,
                            .depth_code = {.zero = 128, .per_pixel = 1.5}};
  if (example.directions == 1) {
    return {{Draw(figure, Degrees(180), kTilt, options)}};
  }
  return DrawTurntable(figure, kTilt, example.directions, example.mirror(),
                       options);
}

template <typename Pixel>
Image<Pixel> Sheet(const std::vector<PoseArt>& poses, glm::ivec2 cell,
                   Image<Pixel> Frame::*layer) {
  const auto columns = static_cast<int>(poses[0].frames.size());
  const auto rows = static_cast<int>(poses.size());
  Image<Pixel> sheet(columns * cell.x, rows * cell.y);
  for (int i = 0; i < columns * rows; ++i) {
    sheet.Paste(poses[i / columns].frames[i % columns].*layer,
                i % columns * cell.x, i / columns * cell.y);
  }
  return sheet;
}

Image<uint8_t> EightBit(const Image<uint16_t>& levels) {
  Image<uint8_t> grey(levels.width(), levels.height());
  std::ranges::transform(levels.pixels(), grey.pixels().begin(),
                         [](uint16_t level) { return level / 257; });
  return grey;
}

// Six bits a channel look the same as eight, in three quarters of the bytes.
Image<Rgba> Coarse(Image<Rgba> sheet) {
  for (Rgba& pixel : sheet.pixels()) {
    for (uint8_t* level : {&pixel.r, &pixel.g, &pixel.b}) {
      *level = (*level & 0xFC) | *level >> 6;
    }
  }
  return sheet;
}

// Writes a unit's sheets, and returns its entry in the roster.
absl::StatusOr<std::string> WriteUnit(const Example& example,
                                      const std::filesystem::path& folder) {
  std::vector<PoseArt> poses;
  poses.reserve(example.poses.size());
  for (const Figure& pose : example.poses) {
    poses.push_back(DrawPose(example, pose));
  }
  std::string entry = fmt::format("\n# {}\n[[unit]]\nname = \"{}\"\n",
                                  example.comment, example.name);
  const auto write = [&](std::string_view layer, const auto& sheet) {
    const std::string path = fmt::format("{}/{}.png", example.name, layer);
    entry += fmt::format("{} = \"{}\"\n", layer, path);
    return WriteFile(folder / path, EncodePng(sheet));
  };
  const glm::ivec2 cell = example.cell;
  RETURN_IF_ERROR(write("color", Coarse(Sheet(poses, cell, &Frame::color))));
  if (example.depth) {
    RETURN_IF_ERROR(
        write("depth", EightBit(Sheet(poses, cell, &Frame::depth))));
  }
  if (example.normals) {
    RETURN_IF_ERROR(write("normal", Sheet(poses, cell, &Frame::normal)));
  }
  RETURN_IF_ERROR(write("team", Sheet(poses, cell, &Frame::team)));
  return fmt::format("{}frame = [{}, {}]\ndirections = {}\n{}{}", entry, cell.x,
                     cell.y, example.directions,
                     example.mirror() ? "mirror = true\n" : "", example.keys);
}

// In whole pixels, as a game's table has them.
std::string TurretOffsets() {
  std::string csv = "x,y\n";
  for (int i = 0; i < kMirroredDirections; ++i) {
    const Camera camera(Degrees(180.0 * i / (kMirroredDirections - 1)), kTilt);
    const glm::ivec3 offset = glm::round(camera.FrameFromUnit(kTankMount));
    csv += fmt::format("{},{}\n", offset.x, offset.y);
  }
  return csv;
}

absl::Status WriteExamples(const std::filesystem::path& folder) {
  std::string roster =
      "# The example units. `draw-examples` writes this file and the sheets.\n";
  for (const Example& example : Examples()) {
    ASSIGN_OR_RETURN(const std::string entry, WriteUnit(example, folder));
    roster += entry;
  }
  RETURN_IF_ERROR(
      WriteFile(folder / "tank/turret_offsets.csv", TurretOffsets()));
  return WriteFile(folder / "roster.toml", roster);
}

}  // namespace
}  // namespace eyebake::art

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: draw-examples FOLDER\n");
    return 2;
  }
  const absl::Status status = eyebake::art::WriteExamples(argv[1]);
  if (!status.ok()) fmt::print(stderr, "{}\n", eyebake::Message(status));
  return status.ok() ? 0 : 1;
}
