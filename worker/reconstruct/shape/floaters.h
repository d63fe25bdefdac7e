// Drops loose pieces that the carve left, though no view shows them.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FLOATERS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FLOATERS_H_

#include <span>

#include "worker/reconstruct/shape/dexels.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

// Raises to their tops the `floors` of each loose piece that every view can do
// without, because larger pieces already fill that part of its outline.
void DropFloaters(const Dexels& dexels, std::span<const ViewField> fields,
                  float voxel, std::span<float> floors);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FLOATERS_H_
