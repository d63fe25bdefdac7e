// One view as a solid: what its depth shows in front, and a guess at the back.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_H_
#define EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_H_

#include <optional>

#include "common/unit_spec.h"
#include "worker/model/view.h"
#include "worker/views/depth_map.h"
#include "worker/views/mend.h"

namespace eyebake {

struct Relief {
  // Every pixel with alpha has a depth and a normal, and no other has a depth.
  View view;
  // The w at which each pixel's ray leaves the solid again.
  Image<float> back;
  // The w of a surface that goes on behind the one that a pixel shows; else
  // NaN.
  Image<float> hidden;
  // The lowest z.
  float ground = 0;
  DepthBasis basis = DepthBasis::kMeasured;
};

// A view with neither depth nor normals is rounded into a body, which rests on
// `floor` if that z is known. It must have a solid pixel.
Relief MakeRelief(View view, UnitKind kind, std::optional<float> floor = {});

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_H_
