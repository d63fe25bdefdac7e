// Finds the light in which a model's art was drawn.

#ifndef EYEBAKE_WORKER_SURVEY_FIT_LAMP_H_
#define EYEBAKE_WORKER_SURVEY_FIT_LAMP_H_

#include "worker/model/lamp.h"
#include "worker/model/model.h"

namespace eyebake {

// No picture tells a bright lamp from pale paint, so its strength is that under
// which a ball keeps its mean colour. Its values are rounded, so that a small
// edit of the art rarely changes them. An empty model gives even light.
Lamp FitLamp(const Model& model);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SURVEY_FIT_LAMP_H_
