// Where a unit stands.

#ifndef EYEBAKE_WORKER_MODEL_GROUND_H_
#define EYEBAKE_WORKER_MODEL_GROUND_H_

#include <span>

#include "worker/model/model.h"

namespace eyebake {

// The z of the feet, over the poses that are shown.
float UnitGround(std::span<const PoseFacts> poses);

// A flyer and a turret are placed by their pivots instead.
inline bool HasOriginAtFeet(UnitKind kind) {
  return kind != UnitKind::kFlyer && kind != UnitKind::kTurret;
}

// From unit space to the exported models' metres.
struct Placement {
  // The result has unit space's axes.
  glm::vec3 InMetres(glm::vec3 point) const {
    return (point - glm::vec3(0, 0, origin)) / pixels_per_metre;
  }

  // The z of the models' origin.
  float origin = 0;
  float pixels_per_metre = 1;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_GROUND_H_
