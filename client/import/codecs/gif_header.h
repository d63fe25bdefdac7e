// GraphicsMagick lists a GIF's frames only by decoding them all.

#ifndef EYEBAKE_CLIENT_IMPORT_CODECS_GIF_HEADER_H_
#define EYEBAKE_CLIENT_IMPORT_CODECS_GIF_HEADER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "client/import/codecs/codec.h"

namespace eyebake {

// Walks the file's blocks, and takes no memory for pixels. The size is that of
// the canvas, widened to hold the first frame.
absl::StatusOr<ImageHeader> ReadGifHeader(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CODECS_GIF_HEADER_H_
