#include "server/web/api.h"

#include "common/json/json.h"
#include "common/rpc/status_json.h"
#include "common/version/version.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

constexpr int kFailuresShown = 50;

}  // namespace

absl::StatusOr<std::string> OverviewJson(Farm& farm) {
  ASSIGN_OR_RETURN(const FarmLevels levels, farm.Levels());
  ASSIGN_OR_RETURN(const auto workers, farm.dispatcher().ListWorkers());
  Json jobs = {{"unplaceable", levels.unplaceable_jobs}};
  for (const char* state : {"queued", "running", "done", "failed"}) {
    jobs[state] = levels.Count(state);
  }
  Json history = Json::array();
  for (const FarmSample& sample : farm.History()) {
    history.push_back({{"time_ms", sample.time_ms},
                       {"queued", sample.queued},
                       {"running", sample.running},
                       {"finished", sample.finished},
                       {"budget_bytes", sample.budget_bytes},
                       {"reserved_bytes", sample.reserved_bytes},
                       {"measured_bytes", sample.measured_bytes}});
  }
  return JsonText({{"version", ReleaseVersion()},
                   {"now_ms", farm.table().NowMs()},
                   {"jobs", std::move(jobs)},
                   {"store",
                    {{"bytes", levels.store_bytes},
                     {"held_bytes", levels.store_held_bytes},
                     {"capacity_bytes", levels.store_capacity_bytes}}},
                   {"workers", ToJson(workers)},
                   {"history", std::move(history)}});
}

absl::StatusOr<std::string> BatchListJson(Farm& farm, int64_t before,
                                          int limit) {
  v1::ListBatchesRequest request;
  request.set_before(before);
  request.set_limit(limit);
  ASSIGN_OR_RETURN(const v1::ListBatchesResponse page, farm.List(request));
  return JsonText(ToJson(page));
}

absl::StatusOr<std::string> BatchJson(Farm& farm, std::string_view batch) {
  ASSIGN_OR_RETURN(const BatchId id, farm.Find(batch));
  ASSIGN_OR_RETURN(const v1::Batch summary, farm.Describe(id));
  v1::ListJobsRequest failures;
  failures.set_failed_only(true);
  failures.set_limit(kFailuresShown);
  return farm.table().Read([&](Connection& db) {
    Json whole = ToJson(summary);
    whole["failures"] = ToJson(ListJobs(db, id, failures));
    Json& units = whole["units"] = Json::array();
    for (const auto& [name, ready] : ListUnits(db, id)) {
      units.push_back({{"name", name}, {"ready", ready}});
    }
    return JsonText(whole);
  });
}

absl::StatusOr<std::string> UnitJson(Farm& farm, std::string_view batch,
                                     std::string_view unit) {
  ASSIGN_OR_RETURN(const BatchId id, farm.Find(batch));
  return farm.table().Read([&](Connection& db) {
    const v1::Manifest manifest = ListFiles(db, id, unit);
    Json files = Json::array();
    for (const v1::NamedBlob& file : manifest.files()) {
      files.push_back({{"path", file.name()}, {"bytes", file.blob().size()}});
    }
    return JsonText({{"files", std::move(files)},
                     {"previous", PreviousBake(db, id, unit).value()}});
  });
}

std::string ErrorJson(const absl::Status& error) {
  return JsonText({{"error", Message(error)}});
}

absl::StatusOr<UniqueFd> OpenBatchFile(Farm& farm, std::string_view batch,
                                       std::string_view path) {
  ASSIGN_OR_RETURN(const BatchId id, farm.Find(batch));
  const std::string_view folder = path.substr(0, path.find('/'));
  ASSIGN_OR_RETURN(const v1::Manifest manifest,
                   farm.table().Read([&](Connection& db) {
                     return ListFiles(db, id, folder);
                   }));
  const auto file =
      std::ranges::find(manifest.files(), path, &v1::NamedBlob::name);
  if (file == manifest.files().end()) {
    return NotFound("batch {} has no file {}", batch, path);
  }
  ASSIGN_OR_RETURN(const Digest digest, Digest::Parse(file->blob().digest()));
  return farm.store().Open(digest);
}

}  // namespace eyebake
