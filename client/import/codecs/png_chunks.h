// Walks a PNG's chunks, without decoding its pixels.

#ifndef EYEBAKE_CLIENT_IMPORT_CODECS_PNG_CHUNKS_H_
#define EYEBAKE_CLIENT_IMPORT_CODECS_PNG_CHUNKS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/codecs/canvas.h"
#include "client/import/codecs/codec.h"

namespace eyebake {

// One frame of an APNG.
struct PngPatch {
  // Its width and height, as IHDR holds them.
  std::string_view size;
  Placement placement;
  std::vector<std::string_view> data;
};

// Its views point into the file's bytes.
struct PngChunks {
  ImageHeader header;
  // What follows the size in IHDR: the bit depth, the colour type and so on.
  std::string_view pixel_format;
  std::string_view palette;
  std::string_view transparency;
  // Empty for a still image.
  std::vector<PngPatch> patches;
};

// InvalidArgument if the file is cut short, damaged or too large.
absl::StatusOr<PngChunks> ReadPngChunks(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CODECS_PNG_CHUNKS_H_
