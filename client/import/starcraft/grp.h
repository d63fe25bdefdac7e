// Classic StarCraft's art: frames of palette indices, and the palettes.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_GRP_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_GRP_H_

#include <array>
#include <glm/vec2.hpp>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"

namespace eyebake {

struct Grp {
  struct FrameRecord {
    // On the canvas.
    Rect rect;
    size_t data_offset = 0;
  };

  glm::ivec2 canvas{0};
  std::vector<FrameRecord> frames;
  bool compressed = true;
};

// The header and the frame table.
absl::StatusOr<Grp> ParseGrp(std::string_view bytes);

// The size of the frame's rectangle. Index 0 is transparent.
absl::StatusOr<Image<uint8_t>> DecodeGrpFrame(std::string_view bytes,
                                              const Grp& grp, int number);

using Palette = std::array<Rgba, 256>;

// Raw, RIFF or JASC .pal, or .wpe.
absl::StatusOr<Palette> ParsePalette(std::string_view bytes);

// Colour and team layers. The team indices come out grey in any palette.
Frame PaintGrpFrame(const Image<uint8_t>& indices, const Palette& palette);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_GRP_H_
