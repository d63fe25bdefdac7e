#include "client/commands/submission.h"

#include <fmt/format.h>

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_split.h"
#include "client/console/console.h"
#include "client/farm/embedded_farm.h"
#include "client/text/suggest.h"
#include "client/text/text.h"
#include "common/names.h"
#include "common/status.h"
#include "common/version/version.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

std::string LoginName() {
  if (const char* name = std::getenv("USER"); name != nullptr && *name != 0) {
    return Printable(name);
  }
  const passwd* entry = getpwuid(getuid());
  return entry != nullptr ? Printable(entry->pw_name) : "someone";
}

}  // namespace

absl::StatusOr<Outputs> ParseOutputs(std::string_view list) {
  const std::vector<std::string> names = OutputNames();
  const std::vector<std::string> words = absl::StrSplit(
      Lowercase(list), absl::ByAnyChar(",; "), absl::SkipEmpty());
  if (words.empty())
    return InvalidArgument("--outputs is empty; choose from {}",
                           fmt::join(names, ", "));
  for (const std::string& word : words) {
    if (std::ranges::count(names, word) > 0) continue;
    return InvalidArgument("--outputs: {} is none of {}{}", Quoted(word),
                           fmt::join(names, ", "), DidYouMean(word, names));
  }
  Outputs outputs;
  for (const Output& output : kOutputs) {
    if (std::ranges::count(words, output.name) > 0) outputs.push_back(output);
  }
  return outputs;
}

absl::StatusOr<std::filesystem::path> DataFolderOf(
    const SubmitOptions& options) {
  if (options.data.empty()) return DefaultDataFolder();
  return options.data;
}

absl::StatusOr<PackedRoster> PackOrRefuse(const Roster& roster,
                                          const SubmitOptions& options,
                                          Problems problems) {
  ASSIGN_OR_RETURN(const std::filesystem::path data, DataFolderOf(options));
  PackedRoster packed =
      PackRoster(roster, options.only, data / "art", problems);
  if (ReportProblems(std::move(problems)) == ExitCode::kDone) return packed;
  return InvalidArgument("nothing was baked");
}

absl::StatusOr<v1::SubmitResponse> SubmitPlan(FarmClient& farm,
                                              const PackedRoster& roster,
                                              const Plan& plan,
                                              const v1::Origin& origin,
                                              const SubmitOptions& options) {
  RETURN_IF_ERROR(CheckPlainText("--name", options.name));
  RETURN_IF_ERROR(CheckPlainText("--owner", options.owner));
  ASSIGN_OR_RETURN(const std::vector<std::string> warnings, farm.Greet());
  PrintWarnings(warnings, std::cerr);
  v1::SubmitRequest request;
  request.set_version(VersionLine("eyebake"));
  *request.mutable_origin() = origin;
  request.set_request_id(RandomToken());
  request.set_name(options.name);
  request.set_owner(options.owner.empty() ? LoginName() : options.owner);
  request.set_priority(options.priority);
  request.set_keep(options.keep);
  absl::StatusOr<v1::SubmitResponse> response = farm.Submit(request, plan);
  if (absl::IsDataLoss(response.status())) {
    std::error_code ignored;
    for (const PackedUnit& unit : roster.units)
      std::filesystem::remove(unit.file, ignored);
    return InvalidArgument(
        "the art changed, or its decoded copy was damaged, while it was sent; "
        "run this again");
  }
  return response;
}

}  // namespace eyebake
