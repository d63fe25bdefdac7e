// Rounds and reports how a unit's cameras differ from a plain turntable's.

#ifndef EYEBAKE_WORKER_CAMERAS_CORRECTIONS_H_
#define EYEBAKE_WORKER_CAMERAS_CORRECTIONS_H_

#include <span>

#include "worker/model/calibration.h"

namespace eyebake {

// Rounds the perspective and the corrections, so that small edits to the art
// leave them. As many directions as possible keep their stated heading.
// `radius` is how far the art reaches from its pivot.
Calibration RoundedCorrections(Calibration camera, double radius);

// Adds a note for each kind of correction, and the headings if they changed.
// `stated` has the heading of each stored direction.
void ReportCorrections(const Calibration& camera,
                       std::span<const Degrees> stated,
                       CalibrationReport& report);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_CORRECTIONS_H_
