// Lays frames out in pictures.

#ifndef EYEBAKE_WORKER_EXPORT_SHEET_H_
#define EYEBAKE_WORKER_EXPORT_SHEET_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"

namespace eyebake {

inline constexpr char kColorLayer[] = "color";

// A frame, and the part of it that has any alpha.
struct Cutout {
  Cutout() = default;
  // `axis_offset` moves the pivot to the right; it is then rounded.
  explicit Cutout(const Frame& frame, float axis_offset = 0);

  glm::ivec2 size() const { return {covered.width, covered.height}; }

  // Null for a blank cell.
  const Frame* frame = nullptr;
  Rect covered;
  // From the pivot to the top left of `covered`.
  glm::ivec2 offset{0};
};

// Frames in cells of one size: a row per pose, and a column per heading.
struct FrameGrid {
  // The smallest cell that holds every frame and a clear pixel around it, with
  // the pivot at its centre.
  glm::ivec2 Cell() const;
  // "color", "depth" and "normal", then the other layers that any frame has.
  std::vector<std::string> Layers() const;

  std::vector<Degrees> headings;
  std::vector<std::vector<Cutout>> rows;
};

struct PlacedCutout {
  const Cutout* cutout;
  // Of `covered`. The ring of pixels around it is written too.
  glm::ivec2 corner;
};

// One of FrameGrid::Layers() as a PNG: strips of one size, from the top. The
// colour goes on under the clear pixels beside an edge, so that filtering
// straight alpha draws no dark fringe.
std::string EncodeLayer(const std::string& layer, glm::ivec2 strip_size,
                        std::span<const std::vector<PlacedCutout>> strips);

// InvalidArgument if the grid is empty, or past the limits in common/image.h.
absl::Status CheckSheetFits(const FrameGrid& grid);

// One layer of a grid that fits, as a PNG.
std::string EncodeSheet(const FrameGrid& grid, const std::string& layer);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_SHEET_H_
