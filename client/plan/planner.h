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
//   a few other units' own calibrations -> calibrate
//   an .anim's game file -> the game file of its lights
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
    // From its own art alone, and with what other units tell.
    std::optional<int> own_calibration;
    std::optional<int> calibration;
    std::vector<std::optional<int>> poses;
  };

  // A file of the game, and the units that have a share in it.
  struct SharedFile {
    std::vector<int> units;
    // One for each.
    std::vector<GameFile> shares;
  };

  // Loads these units, with their kin and the lenders of tilts, in place of the
  // last ones. The functions below it reach no others.
  absl::Status Open(std::span<const int> units);

  v1::Node NewCalibrateNode(int index);
  int OwnCalibrateNode(int index);
  int CalibrateNode(int index);
  int PoseNode(int index, int pose);
  void AddAssembly(int index);
  absl::Status AddGameFiles(const std::map<std::string, SharedFile>& files);
  absl::StatusOr<int> AddRedrawnFile(const SharedFile& file);
  // `anims` has the node of each .anim, by its path.
  absl::Status AddLights(const SharedFile& file,
                         const std::map<std::string, int>& anims);
  // `job` is completed. The frames that it will hold take `frame_bytes`.
  absl::StatusOr<v1::Node> NewGameFileNode(const GameFile& file,
                                           v1::GameFileJob& job,
                                           int64_t frame_bytes);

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
