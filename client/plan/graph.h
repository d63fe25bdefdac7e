// Adds jobs to a plan on demand, each after those that it depends on.

#ifndef EYEBAKE_CLIENT_PLAN_GRAPH_H_
#define EYEBAKE_CLIENT_PLAN_GRAPH_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "client/plan/packed_roster.h"
#include "client/plan/plan.h"
#include "common/outputs.h"
#include "proto/forward.h"

namespace eyebake {

enum class Need { kRequired, kOptional };
void Wire(v1::Node& node, std::string_view input, int source,
          std::string_view output, Need need = Need::kRequired);

// The job is labelled "FOLDER TASK". Those of one `sort` and about one `size`
// are a family, whose memory is learnt together; a folder's are a profile.
v1::Node NewNode(v1::JobKind kind, std::string settings,
                 const std::string& folder, std::string_view task,
                 std::string_view sort, int64_t size);

// Units are indices into the roster's, and so are nodes into the plan's.
class Graph {
 public:
  explicit Graph(const PackedRoster& roster) : roster_(roster) {}

  Plan TakePlan() && { return std::move(plan_); }
  int Add(const v1::Node& node);

  int Calibrate(int unit);
  int Reconstruct(int unit, int pose);
  // The ground and the lamp, which a unit's poses share.
  int Survey(int unit);
  // The node that gives the pose's model and facts, with every correction.
  int Corrected(int unit, int pose);
  int Draw(int unit, int pose, const DrawSettings& settings);
  int Export(int unit, int pose, const Output& output);

  // Gives `node` a blob, which the plan then brings.
  void WireBlob(v1::Node& node, std::string_view input, const BlobRef& blob,
                std::function<absl::Status(const ByteSink&)> read);
  void WireFile(v1::Node& node, std::string_view input, const BlobRef& blob,
                const std::filesystem::path& file, int64_t offset);
  void WireArt(v1::Node& node, std::string_view input, int unit, int pose);

 private:
  v1::Node NewCalibrateNode(int unit);
  void WireOtherPoses(v1::Node& node, int unit, int pose);
  void WirePacked(v1::Node& node, std::string_view input, int unit,
                  const PackedBlob& packed);
  // With the painted cells, but not the artist's mesh, which is placed by them.
  int Retouched(int unit, int pose);
  v1::Node NewCorrectNode(int unit, int pose, std::string_view part, Need need);
  // From its own art alone.
  int OwnCalibrate(int unit);
  v1::Node NewPoseNode(v1::JobKind kind, std::string settings, int unit,
                       int pose, std::string_view part) const;
  // The node of this `task`, which `make` makes if it has not been added.
  int Once(int unit, int pose, std::string task,
           const std::function<v1::Node()>& make);

  const PackedRoster& roster_;
  Plan plan_;
  std::map<std::tuple<int, int, std::string>, int> added_;
  std::set<Digest> brought_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_GRAPH_H_
