// Makes a view one of a model's textures.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_TEXTURE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_TEXTURE_H_

#include <cstdint>

#include "worker/model/model.h"
#include "worker/model/surface.h"
#include "worker/model/view.h"

namespace eyebake {

// Where the view lacks much of its depth, that of `surface` serves. `opacity`
// is empty for a surface that is opaque.
ProjectedTexture MakeTexture(View view, const Surface& surface,
                             const Image<uint8_t>& opacity = {});

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_TEXTURE_H_
