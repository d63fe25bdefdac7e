// Lays frames out in pictures, holding one pose's frames at a time.

#ifndef EYEBAKE_WORKER_ASSEMBLE_SHEET_H_
#define EYEBAKE_WORKER_ASSEMBLE_SHEET_H_

#include <functional>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/wire/bundle.h"

namespace eyebake {

inline constexpr char kColorLayer[] = "color";

// The part of a frame that has any alpha.
struct Cutout {
  glm::ivec2 size() const { return {covered.width, covered.height}; }

  // Which of its pose's frames it is of.
  int frame = 0;
  // Empty for a blank cell.
  Rect covered;
  // From the pivot to the top left of `covered`.
  glm::ivec2 offset{0};
  // Of every layer that was read.
  size_t hash = 0;
};

// Frames in cells of one size: a row per pose, and a column per heading.
struct FrameGrid {
  using Reader = std::function<absl::StatusOr<std::vector<Frame>>(
      size_t pose, const LayerFilter& wanted)>;

  // Reads each pose once. Without `headings`, there is a column for each
  // heading that any pose has. A pose that lacks one shows its nearest, as a
  // game would. `axis_offset` moves the pivots to the right.
  static absl::StatusOr<FrameGrid> Scan(size_t poses, Reader read,
                                        std::vector<Degrees> headings,
                                        float axis_offset = 0);

  Reader read;
  std::vector<Degrees> headings;
  std::vector<std::vector<Cutout>> rows;
  // The smallest that holds every frame and a clear pixel around it, with the
  // pivot at its centre.
  glm::ivec2 cell{2};
  // "color", "depth" and "normal", then the other layers that any frame has.
  std::vector<std::string> layers;
};

struct PlacedCutout {
  size_t pose = 0;
  const Cutout* cutout = nullptr;
  // Of `covered`. The ring of pixels around it is written too.
  glm::ivec2 corner{0};
};

// One layer as a PNG of `strips` strips of one size, from the top. Each lists
// its cutouts pose by pose. The colour goes on under the clear pixels beside an
// edge, so that filtering straight alpha draws no dark fringe.
absl::Status WriteLayer(
    const FrameGrid& grid, const std::string& layer, glm::ivec2 strip_size,
    int strips, const std::function<std::vector<PlacedCutout>(int)>& strip,
    const ByteSink& sink);

// InvalidArgument if the grid is empty, or past the limits in common/image.h.
absl::Status CheckSheetFits(const FrameGrid& grid);

// One layer of a grid that fits.
absl::Status WriteSheet(const FrameGrid& grid, const std::string& layer,
                        const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_SHEET_H_
