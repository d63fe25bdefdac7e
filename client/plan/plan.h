// Builds a batch: its graph of jobs, and the blobs that they need.

#ifndef EYEBAKE_CLIENT_PLAN_PLAN_H_
#define EYEBAKE_CLIENT_PLAN_PLAN_H_

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "client/plan/memory_estimate.h"
#include "client/plan/packed_roster.h"
#include "common/files.h"
#include "proto/forward.h"

namespace eyebake {

// The folder of OUT that holds the rewritten game's tree.
inline constexpr std::string_view kGameFolder = "game";

// Jobs are added on demand, each after those that it depends on:
//
//   calibrate -> pose 0, pose 1, ... -> assemble, game file, shot
//                hull's pose 0 -> the turret's poses
class Plan {
 public:
  // `units` must outlive the plan. For a film, the poses also publish figures.
  Plan(std::span<const PlannedUnit> units, const Outputs& outputs,
       bool for_film = false);
  ~Plan();

  // Every wanted unit's files.
  absl::Status AddBake();
  // Publishes UNIT/pose_NNN.figure.
  void AddPoses(int unit);
  // Publishes `folder`/00000.png and so on. `script` must outlive the plan, and
  // `cast` gives the unit of each of its members.
  void AddShot(const FilmScript& script, std::span<const int> cast,
               const std::string& folder);

  v1::SubmitRequest& request() { return *request_; }
  std::span<const BlobRef> blobs() const { return blobs_; }
  absl::Status ReadBlob(size_t index, const ByteSink& sink) const {
    return readers_[index](sink);
  }
  // Has the art decoded anew next time, after a blob failed its digest.
  void DiscardPackedArt() const;

 private:
  using Reader = std::function<absl::Status(const ByteSink&)>;

  int CalibrateNode(int index);
  int PoseNode(int index, int pose);
  void AddAssembly(int index);
  absl::Status AddGameFile(const GameFile& file, std::span<const int> units);

  // The inputs that make a BakedUnit.
  void WireUnit(v1::Node& node, const std::string& prefix, int unit);
  void WireArt(v1::Node& node, const std::string& input, int unit, int pose);
  void WireUpload(v1::Node& node, std::string_view input, const BlobRef& blob,
                  Reader reader);
  int Add(v1::Node node);

  const std::span<const PlannedUnit> units_;
  const Outputs outputs_;
  const bool for_film_;
  const std::unique_ptr<v1::SubmitRequest> request_;
  std::map<int, int> calibrate_nodes_;
  std::map<std::pair<int, int>, int> pose_nodes_;
  std::set<Digest> digests_;
  std::vector<BlobRef> blobs_;
  std::vector<Reader> readers_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PLAN_H_
