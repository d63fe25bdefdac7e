// How the farm's commands tell of their end.

#ifndef EYEBAKE_CLIENT_COMMANDS_REPORT_H_
#define EYEBAKE_CLIENT_COMMANDS_REPORT_H_

#include <nlohmann/json_fwd.hpp>

#include "client/commands/exit_code.h"
#include "client/farm/farm_client.h"

namespace eyebake {

// Prints an error, if it is one, and returns what the program exits with.
ExitCode Conclude(const absl::StatusOr<ExitCode>& result);

// As the page's API has it, with "batch" for scripts.
nlohmann::json BatchJson(const v1::Batch& batch);
void PrintJson(const nlohmann::json& value);

// Lists an ended batch's failures on stderr, and adds them to `json`.
absl::StatusOr<ExitCode> ReportFailures(FarmClient& farm,
                                        const v1::Batch& batch,
                                        nlohmann::json& json);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_REPORT_H_
