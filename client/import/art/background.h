// Finds and clears the flat colour that stands for transparency in a cell.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_BACKGROUND_H_
#define EYEBAKE_CLIENT_IMPORT_ART_BACKGROUND_H_

#include <cstdint>
#include <optional>

#include "client/roster/roster.h"
#include "common/image.h"

namespace eyebake {

// What a cell's file tells of its background.
struct BackgroundClues {
  // It has no transparency, so a key that is not stated is looked for.
  bool opaque = false;
  // Its flat colours have come out noisy.
  bool lossy = false;
  // See CornerColor(). It may be that of the gaps between the cells.
  std::optional<Rgba> sheet_corners;
  // The cell's palette indices, or empty.
  Image<uint8_t> indices;
};

// The colour that at least three of the image's corners have.
std::optional<Rgba> CornerColor(const Image<Rgba>& image, bool lossy);

struct ClearedBackground {
  // A key was stated, or was found.
  bool keyed = false;
  // Pixels of the key's colour were taken for paint, though they may be holes.
  bool kept_enclosed = false;
};

// Clears the keys and any grid lines, and unmixes a blended edge.
ClearedBackground ClearBackground(const PixelKeys& stated,
                                  const BackgroundClues& clues,
                                  Image<Rgba>& cell);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_BACKGROUND_H_
