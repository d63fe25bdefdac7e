// Parses the files that index a packed atlas.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/sheets/sheet_list.h"

namespace eyebake {

struct AtlasFrame {
  // JSON has these.
  std::string name;
  std::string image;
  // CSV has these; `frame_names` finds them in a JSON frame's name.
  std::string animation;
  int pose = 0;
  std::string direction;
  int line = 0;

  // All but the sheet.
  SheetCell cell;
  std::optional<int> ms;
};

// An Aseprite tag or a PixiJS animation.
struct AtlasTag {
  std::string name;
  // Indices of frames, first to last.
  std::vector<int> frames;
  bool reverse = false;
  bool pingpong = false;
  bool loop = true;
};

struct AtlasIndex {
  std::vector<AtlasFrame> frames;
  std::vector<AtlasTag> tags;
  bool pivot_stated = false;
  float scale = 1;
};

// TexturePacker (hash, array and multi-sheet) and Aseprite.
absl::StatusOr<AtlasIndex> ParseAtlasJson(std::string_view text);

// pose,direction,x,y,width,height,pivot_x,pivot_y and optionally animation,ms.
// Faults name `file`, and every bad row is listed.
AtlasIndex ParseAtlasCsv(std::string_view text, const std::string& file,
                         Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_FORMATS_H_
