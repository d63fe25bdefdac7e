// Lays out a batch's graph of jobs.
//
//   calibrate -> reconstruct -> correct -> draw, export -> assemble,
//                                                          game file, shot
//   a unit's poses -> survey -> its sculpts and exports
//   a few other units' own calibrations -> calibrate
//   the hull's first pose -> the turret's poses
//   an .anim's game file -> the game file of its lights

#ifndef EYEBAKE_CLIENT_PLAN_PLANNER_H_
#define EYEBAKE_CLIENT_PLAN_PLANNER_H_

#include <span>

#include "client/plan/packed_roster.h"
#include "client/plan/plan.h"
#include "common/film/scene.h"
#include "common/film/script.h"
#include "common/outputs.h"

namespace eyebake {

// InvalidArgument if the unit's eye-level sheet is sure to be too large.
absl::Status CheckSheetWillFit(const PackedUnit& unit, const Outputs& outputs);

// Every wanted unit's files.
absl::StatusOr<Plan> PlanBake(const PackedRoster& roster,
                              const Outputs& outputs);

// Publishes UNIT/pose_NNN.figure for every wanted unit.
Plan PlanFigures(const PackedRoster& roster);

// Publishes "film/shot N/00000.png" and so on, where N counts from `first`. The
// scripts name wanted units. They and the scene must outlive the plan.
Plan PlanShots(const PackedRoster& roster, const FilmScene& scene,
               std::span<const FilmScript> scripts, size_t first);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PLANNER_H_
