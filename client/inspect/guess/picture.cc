#include "client/inspect/guess/picture.h"

#include <algorithm>

#include "client/import/art/background.h"
#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "client/inspect/guess/turning.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A unit that is translucent all over would have no outline.
void MakeSolid(Image<Rgba>& image) {
  const int densest = std::ranges::max(image.pixels(), {}, &Rgba::a).a;
  if (densest == 0 || densest >= kSolidAlpha) return;
  for (Rgba& pixel : image.pixels()) pixel.a = pixel.a * 255 / densest;
}

}  // namespace

absl::StatusOr<Picture> LoadPicture(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  ASSIGN_OR_RETURN(std::vector<Bitmap> frames, file.Frames(Samples::kColors));
  const Image<Rgba>& first = frames[0].colors;
  Picture picture{.stored_size = file.size(),
                  .cell = file.cell(),
                  .boxes = FindBoxes(first)};
  if (picture.boxes) picture.cell = picture.boxes->cell;
  picture.opaque = !picture.boxes && IsOpaque(first);
  if (picture.opaque) picture.key = CornerColor(first, file.lossy());
  for (Bitmap& frame : frames) {
    Image<Rgba>& image =
        picture.image.empty() ? picture.image : picture.later.emplace_back();
    image = picture.boxes ? JoinBoxes(frame.colors, *picture.boxes)
                          : std::move(frame.colors);
    if (picture.key) {
      ClearBackground({.color_keys = {*picture.key}},
                      {.opaque = true, .lossy = file.lossy()}, image);
    }
    MakeSolid(image);
  }
  return picture;
}

}  // namespace eyebake
