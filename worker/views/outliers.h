// Finds the depth of one view that cannot be right.

#ifndef EYEBAKE_WORKER_VIEWS_OUTLIERS_H_
#define EYEBAKE_WORKER_VIEWS_OUTLIERS_H_

#include "worker/model/view.h"

namespace eyebake {

// The normals have unit length, and point outward along the outline.
bool HasSoundNormals(const Frame& frame);

// The view's depth without single pixels that belong to no surface: strays, and
// the blends and ringing that filtering leaves beside a step. `normals` may be
// empty.
Image<float> WithoutFlyingPixels(const View& view, const Image<Rgba>& normals);

// Whether the depth has anything to do with the normals at all.
bool SlopesAsNormals(const Image<float>& depth, const Image<Rgba>& normals);

// 1 in the patches where the depth is rough, or does not slope as the normals.
Image<uint8_t> FindUnevenPatches(const Image<float>& depth,
                                 const Image<Rgba>& normals);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_OUTLIERS_H_
