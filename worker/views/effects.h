// Recognises fire and smoke, which face the camera and are no part of the body.

#ifndef EYEBAKE_WORKER_VIEWS_EFFECTS_H_
#define EYEBAKE_WORKER_VIEWS_EFFECTS_H_

#include "common/sprite.h"
#include "worker/views/mask.h"
#include "worker/views/overlay.h"

namespace eyebake {

// Whether a unit at rest has paint that another pose's light could make look
// like fire.
bool HasFieryPaint(const PoseArt& pose);

// Bright yellow and orange, with the glow around it.
Mask FindFire(const Image<Rgba>& color);

// Whether the pose is wrapped in a cloud: its outline is ragged, sheds specks,
// and is much the same in every direction.
bool IsCloud(const Overlay& overlay);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_EFFECTS_H_
