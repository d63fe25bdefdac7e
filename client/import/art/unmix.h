// Takes the background back out of an edge that was blended with it.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_UNMIX_H_
#define EYEBAKE_CLIENT_IMPORT_ART_UNMIX_H_

#include "common/image.h"

namespace eyebake {

// Each pixel of `image` is opaque, or is clear and has its key's colour. Gives
// the pixels that hold some key their own colour and alpha. Art with a hard
// edge is left exactly as it is, unless a `lossy` format has blurred it.
void UnmixEdges(bool lossy, Image<Rgba>& image);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_UNMIX_H_
