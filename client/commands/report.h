// How the farm's commands tell of their end.

#ifndef EYEBAKE_CLIENT_COMMANDS_REPORT_H_
#define EYEBAKE_CLIENT_COMMANDS_REPORT_H_

#include "client/console/console.h"
#include "client/farm/farm_client.h"
#include "common/json/json.h"

namespace eyebake {

// Prints an error, if it is one, and returns what the program exits with.
ExitCode ReportOutcome(const absl::StatusOr<ExitCode>& result);

// As the page's API has it, with "batch" for scripts.
Json BatchJson(const v1::Batch& batch);
void PrintJson(const Json& value);

// Lists an ended batch's failures on stderr, and adds them to `json`.
absl::StatusOr<ExitCode> ReportFailures(FarmClient& farm,
                                        const v1::Batch& batch, Json& json);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_REPORT_H_
