// The steps from a roster to a submitted batch, which several commands take.

#ifndef EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_
#define EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "client/commands/bake.h"
#include "client/farm/farm_client.h"
#include "client/plan/packed_roster.h"
#include "common/outputs.h"

namespace eyebake {

// "eye,glb", in any case, with commas or spaces between.
absl::StatusOr<Outputs> ParseOutputs(std::string_view list);

// --data, or the user's cache folder.
absl::StatusOr<std::filesystem::path> DataFolderOf(
    const SubmitOptions& options);

// Lists every fault of the roster and its art on stderr, and then returns
// InvalidArgument. `problems` are those that reading the roster found.
absl::StatusOr<PackedRoster> PackOrRefuse(const Roster& roster,
                                          const SubmitOptions& options,
                                          Problems problems);

// Submits a plan of `roster` under the options' name, owner and priority.
absl::StatusOr<v1::SubmitResponse> SubmitPlan(FarmClient& farm,
                                              const PackedRoster& roster,
                                              const Plan& plan,
                                              const v1::Origin& origin,
                                              const SubmitOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_SUBMISSION_H_
