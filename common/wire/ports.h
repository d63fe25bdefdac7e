// The names under which jobs take and give blobs. The client wires them
// together, and the worker reads and writes them.
//
//   calibrate    in   art/I for a few poses; hull/tilt, turret/tilt and
//                     other/tilt/I (all optional); under "own/", the outputs
//                     of a calibration without those (optional)
//                out  calibration, calibration-report, tilt
//   reconstruct  in   art, calibration; seat, shared/art and turning/facts (all
//                     optional)
//                out  model, facts; seat, if it carries a turret
//   survey       in   facts/I for the poses that are shown, and one's model
//                     (all optional)
//                out  origin, lamp
//   correct      in   model, facts; painted; or sculpt, origin, lamp and
//                     painted, with all but the sculpt optional
//                out  model, facts
//   draw         in   model
//                out  frames, unseen
//   export       in   model, facts; origin, lamp (both optional)
//                out  .OUTPUT, or mesh, or both
//   assemble     in   calibration, calibration-report; per pose I: facts/I,
//                     frames/I, unseen/I, mesh/I, art/I, turret/mesh/I (all
//                     optional)
//                out  the unit's files
//   game file    in   original; per unit U, under "U/": as assemble; or for
//                     lights, shifts/I (optional)
//                out  the file, and NAME.warnings.txt if there are any; shifts
//   shot         in   script, scene (optional); per cast member U and pose I:
//                     U/facts/I, U/mesh/I
//                out  00000.png and so on

#ifndef EYEBAKE_COMMON_WIRE_PORTS_H_
#define EYEBAKE_COMMON_WIRE_PORTS_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace eyebake::port {

inline constexpr std::string_view kArt = "art";
inline constexpr std::string_view kCalibration = "calibration";
inline constexpr std::string_view kCalibrationReport = "calibration-report";
inline constexpr std::string_view kFacts = "facts";
inline constexpr std::string_view kFigure = ".figure";
inline constexpr std::string_view kFrames = "frames";
inline constexpr std::string_view kHullTilt = "hull/tilt";
inline constexpr std::string_view kLamp = "lamp";
inline constexpr std::string_view kMesh = "mesh";
inline constexpr std::string_view kModel = "model";
// The z, in unit space, at which the exported models have their origin.
inline constexpr std::string_view kOrigin = "origin";
inline constexpr std::string_view kOriginal = "original";
inline constexpr std::string_view kOtherTilt = "other/tilt";
inline constexpr std::string_view kOwn = "own/";
inline constexpr std::string_view kPainted = "painted";
inline constexpr std::string_view kScene = "scene";
inline constexpr std::string_view kScript = "script";
inline constexpr std::string_view kSculpt = "sculpt";
inline constexpr std::string_view kSeat = "seat";
// The art that gives a building's frame its solid, if that is another's.
inline constexpr std::string_view kSharedArt = "shared/art";
inline constexpr std::string_view kShifts = "shifts";
inline constexpr std::string_view kTilt = "tilt";
// Those of a pose that turns, on whose ground a corpse lies.
inline constexpr std::string_view kTurningFacts = "turning/facts";
inline constexpr std::string_view kTurretMesh = "turret/mesh";
inline constexpr std::string_view kTurretTilt = "turret/tilt";
inline constexpr std::string_view kUnseen = "unseen";

// The sizes that jobs report, from which later jobs' memory is foreseen.
namespace size {
// Of a pose's largest model: the points of its surface, and the pixels of one
// frame around it.
inline constexpr std::string_view kSurface = "surface";
inline constexpr std::string_view kCanvas = "canvas";
// Of all its models: the pixels of their textures, and their stored voxels.
inline constexpr std::string_view kTexels = "texels";
inline constexpr std::string_view kBand = "band";
// Of the model that is exported: its surface points, texels and inside voxels.
inline constexpr std::string_view kExportedSurface = "exported surface";
inline constexpr std::string_view kExportedTexels = "exported texels";
inline constexpr std::string_view kInside = "inside";
// Of a calibration: 1 if other units' tilts may yet change it, and else 0.
inline constexpr std::string_view kUnsettled = "unsettled";
// The pixels of all a pose's eye frames, and of their cells in a sheet.
inline constexpr std::string_view kFrames = "frames";
inline constexpr std::string_view kRow = "row";
// The bytes of a mesh with its texture.
inline constexpr std::string_view kMesh = "mesh";
}  // namespace size

// A calibration takes the tilts of this many other units at most.
inline constexpr size_t kMaxOtherTilts = 7;

// The folder of OUT that holds the rewritten game's tree.
inline constexpr std::string_view kGameFolder = "game";

// A game file's warnings. The client prints them, and writes no such file.
inline constexpr std::string_view kWarningsSuffix = ".warnings.txt";

// "mesh/3".
inline std::string OfPose(std::string_view name, size_t pose) {
  return std::string(name) + "/" + std::to_string(pose);
}

// "2/", the prefix of one unit's ports in a job that takes several units.
inline std::string OfUnit(size_t unit) { return std::to_string(unit) + "/"; }

}  // namespace eyebake::port

#endif  // EYEBAKE_COMMON_WIRE_PORTS_H_
