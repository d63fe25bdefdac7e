// What frames tell of their camera one by one, without being a turntable.

#ifndef EYEBAKE_WORKER_CAMERAS_ONE_VIEW_H_
#define EYEBAKE_WORKER_CAMERAS_ONE_VIEW_H_

#include <optional>
#include <span>

#include "common/sprite.h"
#include "worker/model/calibration.h"

namespace eyebake {

// The tilt at which most normals are those of upright walls and level roofs.
// Nothing if no tilt stands out, as on a rounded body.
std::optional<Degrees> TiltFromNormals(std::span<const Frame> frames);

// Depth levels per pixel, such that the depth slopes as the normals say.
std::optional<float> DepthScaleFromNormals(std::span<const Frame> frames);

// Depth levels per pixel, such that the unit is about as deep as it is large.
// Nothing if the depth layer is flat.
std::optional<float> DepthScaleFromSize(const Frame& frame);

// The depth level of w = 0 that stands the unit on the ground at its pivot, or
// centres it on the axis if it is of a kind that does not stand.
// Only the scale of `camera`'s code counts. Nothing if the depth makes no
// sense.
std::optional<float> DepthZero(const Frame& frame, const Calibration& camera,
                               UnitKind kind);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_ONE_VIEW_H_
