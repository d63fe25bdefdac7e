#include "client/commands/bake.h"

#include <algorithm>
#include <iostream>

#include "absl/time/clock.h"
#include "client/commands/report.h"
#include "client/commands/submission.h"
#include "client/farm/session.h"
#include "client/fetch/fetch.h"
#include "client/import/import.h"
#include "client/out/out_folder.h"
#include "client/plan/planner.h"
#include "common/json/json.h"
#include "common/names.h"
#include "common/rpc/endpoint.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// A roster that is ready to submit.
struct Prepared {
  PackedRoster roster;
  Plan plan;
  v1::Origin origin;
  bool has_report = false;
};

// If it fails, `problems` has the faults of the roster and its art.
absl::StatusOr<Prepared> Prepare(const SubmitOptions& options,
                                 Problems& problems) {
  ASSIGN_OR_RETURN(const Outputs outputs, ParseOutputs(options.outputs));
  const Roster roster = LoadRoster(options.roster, problems);
  Prepared prepared{.has_report = HasOutput(outputs, "report")};
  ASSIGN_OR_RETURN(prepared.roster, PackOrRefuse(roster, options, problems));
  for (const PackedRoster::Unit& unit : prepared.roster.units) {
    if (!unit.wanted) continue;
    if (const absl::Status fits = CheckSheetWillFit(unit, outputs); !fits.ok())
      problems.push_back({options.roster, 0, Message(fits), unit.spec.name});
  }
  RETURN_IF_ERROR(RefuseIfAny(problems));
  ASSIGN_OR_RETURN(prepared.plan, PlanBake(prepared.roster, outputs));
  prepared.origin =
      DescribeOrigin(roster, prepared.roster, options.only.empty());
  for (const PackedRoster::Unit& unit : prepared.roster.units) {
    if (unit.wanted && unit.spec.game_files.empty() &&
        HasOutput(outputs, "anim")) {
      PrintWarnings(
          {{unit.spec.name + ": its art is no .anim, so none is written"}},
          std::cerr);
    }
  }
  return prepared;
}

absl::StatusOr<ExitCode> Deliver(Session& session, const std::string& batch,
                                 const Prepared* prepared,
                                 const Destination& out, bool as_json) {
  const Plan* plan = prepared != nullptr ? &prepared->plan : nullptr;
  const FetchRequest request{batch, out.folder, out.force,
                             prepared != nullptr && prepared->has_report};
  Fetched fetched;
  ASSIGN_OR_RETURN(
      const v1::Batch ended,
      session.Collect(batch, plan, [&](const Manifest& files) -> absl::Status {
        ASSIGN_OR_RETURN(fetched, FetchInto(request, files, session.farm()));
        return absl::OkStatus();
      }));
  for (const std::string& note : fetched.notes)
    fmt::print(stderr, "note: {}\n", Printable(note));
  PrintWarnings(fetched.warnings, std::cerr);
  for (const std::string& objection : fetched.objections) {
    fmt::print(stderr, "left alone: {}\n", Printable(objection));
  }
  Json json = BatchJson(ended);
  ASSIGN_OR_RETURN(ExitCode code, ReportFailures(session.farm(), ended, json));
  if (!fetched.objections.empty()) code = ExitCode::kJobsFailed;
  if (as_json) {
    json.update({{"out", out.folder},
                 {"files", fetched.files},
                 {"units", fetched.units},
                 {"warnings", fetched.warnings},
                 {"notes", fetched.notes},
                 {"left_alone", fetched.objections}});
    PrintJson(json);
    return code;
  }
  fmt::print("{} in {}: {}\n", Counted(fetched.units.size(), "unit"),
             Printable(out.folder), ProgressText(ended));
  if (!fetched.report.empty())
    fmt::print("report: {}\n", Printable(fetched.report.native()));
  std::fflush(stdout);
  return code;
}

// What --watch keeps from one bake to the next.
struct BakeState {
  // It is started when it is first needed.
  std::unique_ptr<Session> session;
  // Of the last bake.
  v1::Origin origin;
};

// Writes the sheets of the units that have been edited, ahead of their models,
// which take several times as long. The full bake reports whatever goes wrong.
absl::Status PreviewSheets(BakeOptions options, const v1::Origin& origin,
                           BakeState& state) {
  ASSIGN_OR_RETURN(const Outputs outputs, ParseOutputs(options.outputs));
  // On a shared farm, every batch is listed for the whole team.
  if (!options.farm.server.empty() || !HasOutput(outputs, "eye") ||
      outputs.size() == 1)
    return absl::OkStatus();
  options.outputs = "eye";
  options.only.clear();
  options.name.clear();
  options.keep = false;
  for (const auto& [unit, source] : state.origin.sources()) {
    const auto now = origin.sources().find(unit);
    if (now != origin.sources().end() && now->second != source)
      options.only.push_back(unit);
  }
  if (options.only.empty()) return absl::OkStatus();
  Problems problems;
  ASSIGN_OR_RETURN(const Prepared prepared, Prepare(options, problems));
  FarmClient& farm = state.session->farm();
  ASSIGN_OR_RETURN(const v1::SubmitResponse submitted,
                   SubmitPlan(farm, prepared.roster, prepared.plan,
                              prepared.origin, options));
  const FetchRequest request{.batch = std::to_string(submitted.batch()),
                             .root = options.out.folder,
                             .force = options.out.force,
                             .preview = true};
  return state.session
      ->Collect(request.batch, &prepared.plan,
                [&](const Manifest& files) {
                  return FetchInto(request, files, farm).status();
                })
      .status();
}

absl::StatusOr<ExitCode> BakeOnce(const BakeOptions& options,
                                  BakeState& state) {
  std::unique_ptr<Session>& session = state.session;
  Problems problems;
  const absl::StatusOr<Prepared> planned = Prepare(options, problems);
  if (!planned.ok()) {
    std::vector<Refusal> refusals;
    for (const Problem& problem : problems)
      refusals.push_back({problem.unit, problem.ToString()});
    if (refusals.empty())
      refusals.push_back({.error = std::string(Message(planned.status()))});
    // The refusal is the error to end with, whether or not this works.
    ReportRefusal(options.out.folder, options.roster, std::move(refusals))
        .IgnoreError();
    return planned.status();
  }
  const Prepared& prepared = *planned;
  RETURN_IF_ERROR(OutFolder::CheckWritable(options.out.folder));
  if (session == nullptr) {
    ASSIGN_OR_RETURN(const fs::path data, DataFolderOf(options));
    ASSIGN_OR_RETURN(session, Session::ConnectOrStart(options.farm, data));
  }
  PreviewSheets(options, prepared.origin, state).IgnoreError();
  state.origin = prepared.origin;
  ASSIGN_OR_RETURN(const v1::SubmitResponse submitted,
                   SubmitPlan(session->farm(), prepared.roster, prepared.plan,
                              prepared.origin, options));
  return Deliver(*session, std::to_string(submitted.batch()), &prepared,
                 options.out, options.json);
}

// The roster is read each time, since a new file may match one of its patterns.
std::string InputStamps(const BakeOptions& options) {
  Problems ignored;
  return FileStamps(InputFiles(LoadRoster(options.roster, ignored)));
}

// Polls, since a network share sends no file events. Returns the new stamps
// once they have held still: an editor saves in several steps.
std::string AwaitChange(const BakeOptions& options, const std::string& baked) {
  constexpr absl::Duration kShortestPause = absl::Milliseconds(20);
  constexpr absl::Duration kUsualPause = absl::Milliseconds(150);
  for (std::string previous = baked;;) {
    const absl::Time start = absl::Now();
    std::string stamps = InputStamps(options);
    if (stamps != baked && stamps == previous) return stamps;
    previous = std::move(stamps);
    // A large roster on a slow share is looked at less often.
    const absl::Duration took = absl::Now() - start;
    absl::SleepFor(
        std::max(4 * took, std::clamp(20 * took, kShortestPause, kUsualPause)));
  }
}

std::string PageAddress(const FarmChannel& farm,
                        const v1::SubmitResponse& batch) {
  absl::StatusOr<Endpoint> page = Endpoint::Parse(farm.server(), 0);
  if (!page.ok() || batch.page_port() == 0) return "";
  if (page->is_unix()) page->host = "localhost";
  page->port = batch.page_port();
  return fmt::format("{}://{}/#/batch/{}", farm.secure() ? "https" : "http",
                     page->ToString(), batch.batch());
}

absl::StatusOr<ExitCode> Submit(const SubmitOptions& options) {
  ASSIGN_OR_RETURN(const auto session, Session::Connect(options.farm));
  Problems problems;
  ASSIGN_OR_RETURN(const Prepared prepared, Prepare(options, problems));
  ASSIGN_OR_RETURN(const v1::SubmitResponse submitted,
                   SubmitPlan(session->farm(), prepared.roster, prepared.plan,
                              prepared.origin, options));
  const std::string page = PageAddress(session->farm().channel(), submitted);
  if (options.json) {
    PrintJson({{"batch", std::to_string(submitted.batch())}, {"url", page}});
    return ExitCode::kDone;
  }
  // The id stands alone on stdout, for `$(eyebake submit ...)`.
  fmt::print("{}\n", submitted.batch());
  fmt::print(stderr, "submitted {}{}\n",
             Counted(prepared.plan.nodes.size(), "job"),
             page.empty() ? "" : "; follow them at " + page);
  return ExitCode::kDone;
}

absl::StatusOr<ExitCode> Fetch(const FetchOptions& options) {
  ASSIGN_OR_RETURN(const auto session, Session::Connect(options.farm));
  ASSIGN_OR_RETURN(const v1::Batch batch,
                   session->farm().GetBatch(options.batch));
  if (batch.state() == v1::BATCH_STATE_RUNNING && !options.wait) {
    return InvalidArgument("batch {} is still running ({}); add --wait",
                           batch.id(), ProgressText(batch));
  }
  RETURN_IF_ERROR(OutFolder::CheckWritable(options.out.folder));
  return Deliver(*session, std::to_string(batch.id()), nullptr, options.out,
                 options.json);
}

}  // namespace

ExitCode RunSubmit(const SubmitOptions& options) {
  return ReportOutcome(Submit(options));
}

ExitCode RunFetch(const FetchOptions& options) {
  return ReportOutcome(Fetch(options));
}

ExitCode RunBake(const BakeOptions& options) {
  BakeState state;
  if (!options.watch) return ReportOutcome(BakeOnce(options, state));
  if (const auto outputs = ParseOutputs(options.outputs); !outputs.ok()) {
    return ReportOutcome(outputs.status());
  }
  for (std::string stamps = InputStamps(options);;
       stamps = AwaitChange(options, stamps)) {
    if (ReportOutcome(BakeOnce(options, state)) == ExitCode::kFarmUnavailable) {
      state.session.reset();
    }
    fmt::print(stderr, "watching {} and its art; Ctrl-C ends it\n",
               options.roster);
  }
}

}  // namespace eyebake
