// Finds depth from normals.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_INTEGRATE_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_INTEGRATE_H_

#include "common/image.h"

namespace eyebake {

// Fills in `depth` wherever it is NaN and `guess` is not, so that it slopes as
// `normals` say and meets the depth around it. Steps between surfaces are
// kept (after Cao and others, "Bilateral normal integration", 2022). `guess`
// only places the parts that touch no depth. The images are of one size.
void IntegrateNormals(const Image<Rgba>& normals, const Image<float>& guess,
                      Image<float>& depth);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_INTEGRATE_H_
