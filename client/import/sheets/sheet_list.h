// The image files of a unit, and where its frames lie in them.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_LIST_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_LIST_H_

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/import/art/art.h"
#include "client/import/art/name_pattern.h"
#include "client/import/codecs/blend.h"

namespace eyebake {

// One file per layer, all of one size.
struct Sheet {
  // By the layer's name: "color", "depth" and so on, or an extra's.
  std::map<std::string, std::filesystem::path> layers;
  glm::ivec2 size{0};
  // Of an animated file: how long each frame is shown.
  std::vector<int> frame_ms;
  bool loops = true;
  // Of the colour layer's grAb chunk.
  std::optional<glm::ivec2> origin;
};

struct SheetCell {
  // Absent for a frame that the art does not have.
  std::optional<int> sheet;
  // Its size is that before any rotation.
  Rect rect;
  // How far it was turned clockwise to be stored.
  int quarter_turns = 0;
  // Where the rectangle goes on the frame's canvas, whose size this gives.
  Rect canvas;
  // On the canvas.
  glm::vec2 pivot{0};
  // See Cell::origin.
  glm::vec2 origin{0};
  // Which frame of an animated file.
  int frame = 0;

  // If there are any, only these triangles of the sheet are the frame's.
  std::vector<std::array<glm::vec2, 3>> mesh;
  bool premultiplied = false;
  // The game flips it about the pivot.
  bool mirrored = false;
  // Cells of the same sheet that are drawn onto the canvas next, in order.
  std::vector<SheetCell> overlays;
  // How an overlay is drawn.
  Blend blend = Blend::kNormal;
};

// The part of the sheet that the cell takes up.
Rect StoredRect(const SheetCell& cell);

// Widens the canvas by a pixel all round. Art that was cropped to its outline
// would otherwise seem to be cut off.
void AddRoom(SheetCell& cell);

struct CellTable {
  // By pose, then by direction. A pose that does not turn may have one cell.
  std::vector<std::vector<SheetCell>> poses;
  // See Art::pose_numbers.
  std::vector<int> pose_numbers;
  std::vector<Animation> animations;
  bool pivot_stated = false;
  float scale = 1;
};

// The key on whose line a layer's faults are reported.
std::string_view KeyOfLayer(std::string_view layer);

class SheetList {
 public:
  // Reads the patterns of the unit's layers.
  static std::optional<SheetList> Create(ImportLog& log);

  // Absent when an atlas names its own images.
  const std::optional<NamePattern>& color() const { return color_; }

  // The index of the sheet with these labels, once each of its files has been
  // found and measured. `image` is its colour layer if the roster names none.
  std::optional<int> Open(const Labels& labels,
                          const std::filesystem::path& image = {});

  const std::vector<Sheet>& sheets() const { return sheets_; }

 private:
  explicit SheetList(ImportLog& log) : log_(log) {}
  bool Measure(Sheet& sheet);

  ImportLog& log_;
  std::optional<NamePattern> color_;
  std::map<std::string, NamePattern> other_layers_;
  std::vector<Sheet> sheets_;
  std::map<std::filesystem::path, std::optional<int>> opened_;
};

// Finds the frames of art that is laid out in equal cells, in one file or many.
std::optional<CellTable> ReadGrids(SheetList& sheets, ImportLog& log);

// Finds the frames of art that has a file for each, named as Doom's are.
std::optional<CellTable> ReadDoomFiles(SheetList& sheets, ImportLog& log);

// Gives each cell that is a whole PNG the pivot of its grAb chunk, if any.
void ApplyGrabOffsets(const SheetList& sheets, CellTable& table,
                      ImportLog& log);

// Deals `cells`, which are in reading order, into poses of `directions` each.
// Those that do not make up a whole pose are left over.
std::vector<std::vector<SheetCell>> DealCells(
    const std::vector<SheetCell>& cells, int directions, int poses,
    bool poses_run_first);

inline constexpr int64_t kMaxAtlasIndexBytes = 32 << 20;

// Finds the frames of art that is packed into an atlas.
std::optional<CellTable> ReadAtlas(SheetList& sheets, ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_LIST_H_
