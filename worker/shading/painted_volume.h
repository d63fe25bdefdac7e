// A model as exports see it.

#ifndef EYEBAKE_WORKER_SHADING_PAINTED_VOLUME_H_
#define EYEBAKE_WORKER_SHADING_PAINTED_VOLUME_H_

#include <cstdint>
#include <functional>

#include "common/image.h"
#include "worker/model/volume.h"

namespace eyebake {

struct Paint {
  // Always opaque.
  Rgba color;
  uint8_t team = 0;
};

struct PaintedVolume {
  Volume volume;
  // The colour of the surface at or near a point of unit space, given its
  // outward unit normal, for no viewpoint in particular. Thread-safe.
  std::function<Paint(glm::vec3 point, glm::vec3 normal)> paint;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_PAINTED_VOLUME_H_
