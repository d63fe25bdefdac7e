// A volume's surface in few triangles.

#ifndef EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_
#define EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_

#include "worker/export/surface.h"

namespace eyebake {

// It strays from the volume by a fraction of a voxel, or by as much more as
// `max_triangles` demands.
Surface SimpleSurface(const Volume& volume, int max_triangles);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_
