#include "client/commands/submission.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_split.h"
#include "client/console/console.h"
#include "client/import/import.h"
#include "client/out/out_folder.h"
#include "client/text/text.h"
#include "common/names.h"
#include "common/status.h"
#include "common/version/version.h"
#include "common/wire/codec.h"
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

void AddToDigest(const PackedUnit& unit, Hasher& hasher) {
  hasher.Add(Encode(SharedSpec(unit.spec)));
  for (const PackedPose& pose : unit.poses) {
    hasher.Add(pose.art.blob.digest.hex());
    if (pose.painted) hasher.Add(pose.painted->blob.digest.hex());
    if (pose.sculpt) hasher.Add(pose.sculpt->blob.digest.hex());
  }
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
  if (!options.data.empty()) return options.data;
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "eyebake"}, {"HOME", ".cache/eyebake"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && value[0] == '/')
      return std::filesystem::path(value) / below;
  }
  return InvalidArgument("HOME is not set; give --data a folder for the cache");
}

absl::Status RefuseIfAny(const Problems& problems) {
  if (ReportProblems(problems) == ExitCode::kDone) return absl::OkStatus();
  return InvalidArgument("nothing was baked");
}

absl::StatusOr<PackedRoster> PackOrRefuse(const Roster& roster,
                                          const SubmitOptions& options,
                                          Problems& problems) {
  ASSIGN_OR_RETURN(const std::filesystem::path data, DataFolderOf(options));
  PackedRoster packed =
      PackRoster(roster, options.only, data / "art", problems);
  RETURN_IF_ERROR(RefuseIfAny(problems));
  return packed;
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

std::vector<std::filesystem::path> InputFiles(const Roster& roster) {
  std::vector<std::filesystem::path> files = {roster.path};
  for (const RosterUnit& unit : roster.units) {
    std::ranges::move(ArtFiles(unit), std::back_inserter(files));
  }
  // The units of one game share most of theirs.
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

v1::Origin DescribeOrigin(const Roster& roster, const PackedRoster& packed,
                          bool whole) {
  v1::Origin origin;
  origin.set_roster(PathKey(roster.path));
  origin.set_whole(whole);
  for (const auto& file : InputFiles(roster)) origin.add_inputs(PathKey(file));
  for (const PackedRoster::Unit& unit : packed.units) {
    if (!unit.wanted) continue;
    Hasher source;
    AddToDigest(unit, source);
    // A hull's model holds its turret, and a turret is cut to fit its hull.
    for (const int other : {unit.turret, unit.hull}) {
      if (other >= 0) AddToDigest(packed.units[other], source);
    }
    (*origin.mutable_sources())[unit.spec.name] = source.Finish().hex();
    for (const GameFile& file : unit.spec.game_files) {
      origin.add_inputs(PathKey(file.source));
      const bool holds_many =
          file.format == GameFile::Format::kLights ||
          (file.format == GameFile::Format::kAnim && file.scale == 1);
      if (!holds_many) continue;
      v1::Origin::Image& image = *origin.add_images();
      image.set_file(file.path);
      image.set_id(file.image_id);
      image.set_unit(unit.spec.name);
    }
  }
  return origin;
}

}  // namespace eyebake
