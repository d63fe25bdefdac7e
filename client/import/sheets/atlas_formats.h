// Parses the files that index a packed atlas.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/sheets/sheet_list.h"

namespace eyebake {

struct AtlasFrame {
  // Every format but CSV has these.
  std::string name;
  std::string image;
  // CSV has these; `frame_names` finds them in a frame's name.
  std::string animation;
  int pose = 0;
  std::string direction;
  // 0 if it is not known.
  int line = 0;
  // Its place on Aseprite's timeline, if its name gives that.
  std::optional<int> number;

  // All but the sheet.
  SheetCell cell;
  std::optional<int> ms;
};

// An Aseprite tag or a PixiJS animation.
struct AtlasTag {
  std::string name;
  // Indices of frames, first to last.
  std::vector<int> frames;
  // PixiJS names them instead, perhaps in another pack; see JoinPacks.
  std::vector<std::string> frame_names;
  bool reverse = false;
  bool pingpong = false;
  // How often it plays, each way of a ping-pong counting once. 0 is for ever.
  int repeat = 0;
};

struct AtlasIndex {
  std::vector<AtlasFrame> frames;
  // What only `frame_names` picks: Aseprite's single layers and slices.
  std::vector<AtlasFrame> pieces;
  std::vector<AtlasTag> tags;
  // The other index files of a multipack.
  std::vector<std::string> related;
  // The frames have their poses and directions.
  bool labelled = false;
  bool pivot_stated = false;
  float scale = 1;
};

// TexturePacker (hash, array and multi-sheet) and Aseprite.
absl::StatusOr<AtlasIndex> ParseAtlasJson(std::string_view text);

// libGDX's and Spine's .atlas, old or new. Errors start with "line N: ".
absl::StatusOr<AtlasIndex> ParseAtlasGdx(std::string_view text);

// Starling's and Sparrow's XML. Errors start with "line N: ".
absl::StatusOr<AtlasIndex> ParseAtlasXml(std::string_view text);

// pose,direction,x,y,width,height,pivot_x,pivot_y and optionally animation,ms.
// Faults name `file`, and every bad row is listed.
AtlasIndex ParseAtlasCsv(std::string_view text, const std::string& file,
                         Problems& problems);

// One index for the files of a multipack, or for a single file, with each tag's
// `frame_names` looked up.
absl::StatusOr<AtlasIndex> JoinPacks(std::vector<AtlasIndex> packs);

// The unit's `atlas`, in any of these formats, with the rest of its multipack.
// Each frame's `image` is the path of a file.
std::optional<AtlasIndex> LoadAtlasIndex(ImportLog& log);

// A frame's name, parted at its last number.
struct NumberedName {
  explicit NumberedName(std::string_view name);

  // With "#" in the number's place.
  std::string stem;
  std::optional<int> number;
};

// Puts "a_2" before "a_10". Frames of one name keep their order.
void SortByName(std::vector<AtlasFrame>& frames);

// Gathers the frames of each stem where its first one stands, by their numbers.
void SortByNumber(std::vector<AtlasFrame>& frames);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_
