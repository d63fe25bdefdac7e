// The camera that drew a unit's art, and how far it can be trusted.

#ifndef EYEBAKE_WORKER_MODEL_CALIBRATION_H_
#define EYEBAKE_WORKER_MODEL_CALIBRATION_H_

#include <optional>
#include <string>
#include <vector>

#include "common/unit_spec.h"

namespace eyebake {

// How one direction's camera differs from what the roster states.
struct ViewCorrection {
  // As it is stated.
  Degrees heading;
  Degrees turn;
  // Of the pivot, in pixels.
  glm::vec2 shift{0};
};

// How a unit that is drawn once stands in its picture.
struct Site {
  // The heading at which the picture shows its walls' own axes: at 0, one wall
  // faces the camera.
  Degrees axes{45};
  // The middle of its footprint, from the pivot, in pixels.
  glm::vec2 centre{0};
  // The art says where that is, and the outline bears it out.
  bool centre_is_sure = false;
  // No pivot is stated, so the model's origin is put there.
  bool moves_pivot = false;
};

// What poses depend on. Fitted values are rounded, so that a small edit to the
// art leaves them, and with them the other poses' results, as they were.
struct Calibration {
  Degrees tilt{45};
  // How far the turning axis lies right of the frames' pivots, in pixels.
  float axis_offset = 0;
  // Absent when the art has no usable depth.
  std::optional<DepthCode> depth_code;
  // The code reads levels after they are raised to this power.
  float depth_gamma = 1;
  // The roster gives the tilt, so no pose may try another.
  bool tilt_stated = false;
  // As Camera has it.
  float convergence = 0;
  // For the directions that need one.
  std::vector<ViewCorrection> corrections;
  // The unit's own paint has the colours of fire.
  bool fiery = false;
  // Present if no pose has more than one view.
  std::optional<Site> site;
};

// From the frames' pivots to where they show the model's origin.
inline glm::vec2 PivotShift(const Calibration& calibration) {
  const std::optional<Site>& site = calibration.site;
  return glm::vec2(calibration.axis_offset, 0) +
         (site && site->moves_pivot ? site->centre : glm::vec2(0));
}

// The pixels between two 8-bit levels of depth.
inline float LevelSize(const Calibration& calibration) {
  return 1 / glm::abs(calibration.depth_code.value_or(DepthCode()).per_pixel);
}

// What a unit's own art or roster entry says of its tilt.
struct TiltReading {
  std::optional<Degrees> tilt;
  // It is stated or from outlines, and not from normals alone.
  bool firm = false;
};

// The same of a unit's hull or turret, and of the roster's other units.
struct OtherTilts {
  TiltReading hull;
  TiltReading turret;
  std::vector<TiltReading> units;
};

// Diagnostics for the artist. Nothing that is baked depends on them.
struct CalibrationReport {
  struct Sample {
    Degrees tilt;
    // How far the outlines disagree at that tilt, in pixels.
    float residual = 0;
  };

  // "roster", "outlines", "hull", "turret", "normals", "lines", "other_units"
  // or "default".
  std::string tilt_source;
  std::vector<Sample> tilt_curve;
  std::optional<float> residual;
  // The cross-checks.
  std::optional<Degrees> hull_tilt;
  std::optional<Degrees> normals_tilt;
  // Of every stored direction, if some are not as stated.
  std::vector<Degrees> headings;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

struct CalibrationResult {
  Calibration values;
  CalibrationReport report;
  TiltReading own;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_CALIBRATION_H_
