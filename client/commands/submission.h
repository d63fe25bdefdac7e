// The steps from a roster to a submitted batch, which several commands take.

#ifndef EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_
#define EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "client/commands/bake.h"
#include "client/farm/farm_client.h"
#include "client/plan/packed_roster.h"
#include "common/outputs.h"
#include "proto/forward.h"

namespace eyebake {

// "eye,glb", in any case, with commas or spaces between.
absl::StatusOr<Outputs> ParseOutputs(std::string_view list);

// --data, or $XDG_CACHE_HOME/eyebake, or ~/.cache/eyebake.
absl::StatusOr<std::filesystem::path> DataFolderOf(
    const SubmitOptions& options);

// Lists them on stderr, and then returns InvalidArgument.
absl::Status RefuseIfAny(const Problems& problems);

// The same for every fault of the roster and its art. `problems` are those that
// reading the roster found.
absl::StatusOr<PackedRoster> PackOrRefuse(const Roster& roster,
                                          const SubmitOptions& options,
                                          Problems& problems);

// Submits a plan of `roster` under the options' name, owner and priority.
absl::StatusOr<v1::SubmitResponse> SubmitPlan(FarmClient& farm,
                                              const PackedRoster& roster,
                                              const Plan& plan,
                                              const v1::Origin& origin,
                                              const SubmitOptions& options);

// The roster's own file, and all its units' art.
std::vector<std::filesystem::path> InputFiles(const Roster& roster);

// Says what a batch is made from. `whole` says that every unit of `roster` is
// wanted.
v1::Origin DescribeOrigin(const Roster& roster, const PackedRoster& packed,
                          bool whole);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_
