// One view as a solid: what its depth shows in front, and a guess at the back.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_

#include "common/unit_spec.h"
#include "worker/bake/relief/depth_map.h"
#include "worker/bake/relief/mend.h"
#include "worker/bake/view.h"

namespace eyebake {

struct Relief {
  // Every pixel with alpha has a depth and a normal, and no other has a depth.
  View view;
  // The w at which each pixel's ray leaves the solid again.
  Image<float> back;
  // The lowest z.
  float ground = 0;
  DepthBasis basis = DepthBasis::kMeasured;
};

// What to add to a view's mended depth to stand the unit on the ground at its
// pivot, or to centre it on the axis if it is of a kind that does not stand.
float StandingShift(const View& view, UnitKind kind);

// A view with neither depth nor normals is rounded into a body. It must have a
// solid pixel.
Relief MakeRelief(View view, UnitKind kind);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_
