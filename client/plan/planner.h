// Lays out a batch's graph of jobs.

#ifndef EYEBAKE_CLIENT_PLAN_PLANNER_H_
#define EYEBAKE_CLIENT_PLAN_PLANNER_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/plan/memory_estimate.h"
#include "client/plan/packed_roster.h"
#include "client/plan/plan.h"

namespace eyebake {

// Jobs are added on demand, each after those that it depends on:
//
//   calibrate -> pose 0, pose 1, ... -> assemble, game file, shot
//                hull's pose 0 -> the turret's poses
//
// Units are indices into the roster's.
class Planner {
 public:
  // Writes into `plan`. For a film, the poses also publish figures.
  Planner(const PackedRoster& roster, const Outputs& outputs, Plan& plan,
          bool for_film = false);

  // Every wanted unit's files.
  absl::Status AddBake();
  // Publishes UNIT/pose_NNN.figure.
  absl::Status AddPoses(int unit);
  // Publishes `folder`/00000.png and so on. `script` must outlive the plan, and
  // `cast` gives the unit of each of its members.
  absl::Status AddShot(const FilmScript& script, std::span<const int> cast,
                       const std::string& folder);

  std::span<const std::string> warnings() const { return warnings_; }

 private:
  // What the plan has of a unit so far.
  struct Placed {
    std::optional<Plan::SourceId> art;
    std::optional<int> calibration;
    std::vector<std::optional<int>> poses;
  };

  // Loads these units, with their turrets and hulls, in place of the last ones.
  // The functions below it reach no others.
  absl::Status Open(std::span<const int> units);

  int CalibrateNode(int index);
  int PoseNode(int index, int pose);
  void AddAssembly(int index);
  absl::Status AddGameFile(const GameFile& file, std::span<const int> units);

  // The inputs that make a BakedUnit.
  void WireUnit(v1::Node& node, const std::string& prefix, int unit);
  void WireArt(v1::Node& node, std::string_view input, int unit, int pose);

  const PackedRoster& roster_;
  const Outputs outputs_;
  const bool for_film_;
  Plan& plan_;
  std::vector<Placed> placed_;
  std::map<int, PackedUnit> open_;
  std::vector<std::string> warnings_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PLANNER_H_
