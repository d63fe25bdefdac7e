#include "client/inspect/guess/picture.h"

#include "client/import/art/background.h"
#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "common/status.h"

namespace eyebake {

absl::StatusOr<Picture> LoadPicture(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  Frame frame;
  ASSIGN_OR_RETURN(frame.color, file.Colors());
  Picture picture{.opaque = IsOpaque(frame.color), .cell = file.cell()};
  if (picture.opaque) picture.key = CornerColor(frame.color, file.lossy());
  if (picture.key) {
    ClearBackground({.color_keys = {*picture.key}},
                    {.opaque = true, .lossy = file.lossy()}, frame.color);
  }
  picture.image = std::move(frame.color);
  return picture;
}

}  // namespace eyebake
