// Reads the camera from one picture's level lines.

#ifndef EYEBAKE_WORKER_CAMERAS_GROUND_LINES_H_
#define EYEBAKE_WORKER_CAMERAS_GROUND_LINES_H_

#include <optional>

#include "common/sprite.h"
#include "worker/model/calibration.h"

namespace eyebake {

struct GroundLines {
  // Absent if the lines leave it open, as when a wall faces the camera.
  std::optional<Degrees> tilt;
  // As Site has it.
  Degrees axes{45};
  // Its foot is a circle, and not two straight walls.
  bool round = false;
};

// Level lines at right angles are drawn with slopes whose product is the square
// of the tilt's sine, and a level circle is that sine as high as it is wide.
// The picture must have a solid pixel.
GroundLines ReadGroundLines(const Image<Rgba>& color,
                            std::optional<Degrees> known_tilt);

// The middle of the footprint that those lines give, from the pivot.
glm::vec2 FootprintCentre(const Frame& frame, Degrees tilt,
                          const GroundLines& lines);

// How the frame stands, if it is drawn from `tilt`.
Site FindSite(const Frame& frame, Degrees tilt, const CameraHints& hints,
              bool has_depth);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_GROUND_LINES_H_
