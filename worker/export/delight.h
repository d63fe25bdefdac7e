// Takes the art's light out of a model's textures.

#ifndef EYEBAKE_WORKER_EXPORT_DELIGHT_H_
#define EYEBAKE_WORKER_EXPORT_DELIGHT_H_

#include <string_view>

#include "worker/model/lamp.h"
#include "worker/model/model.h"

namespace eyebake {

// The layers that Delighted() reads, beyond those that every export does.
bool IsLightLayer(std::string_view layer);

// Its textures hold the surface's own colour. Their one extra layer, if
// anything glows, is kGlowLayer: the art's own, or what stays bright in every
// light.
Model Delighted(Model model, const Lamp& lamp);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_DELIGHT_H_
