#include "server/web/api.h"

#include "common/json/json.h"
#include "common/rpc/status_json.h"
#include "common/version/version.h"
#include "proto/batch.pb.h"
#include "server/table/unit_listings.h"

namespace eyebake {
namespace {

constexpr int kFailuresShown = 50;
constexpr size_t kMostBatchesRemembered = 10'000;

// Of one unit, or of all if `unit` is empty.
Json FailuresJson(Connection& db, BatchId batch, std::string_view unit) {
  v1::ListJobsRequest request;
  request.set_failed_only(true);
  request.set_limit(kFailuresShown);
  request.set_folder(std::string(unit));
  return ToJson(ListJobs(db, batch, request));
}

}  // namespace

absl::StatusOr<std::string> Api::Overview() {
  ASSIGN_OR_RETURN(const FarmLevels levels, farm_.Levels());
  ASSIGN_OR_RETURN(const auto workers, farm_.dispatcher().ListWorkers());
  ASSIGN_OR_RETURN(Json jobs, farm_.table().Read([&](Connection& db) {
    const v1::JobCounts counts = CountAllJobs(db);
    return Json{{"queued", counts.queued()},
                {"running", levels.Count("running")},
                {"done", counts.done()},
                {"failed", CountOpenFailures(db)},
                {"unplaceable", levels.unplaceable_jobs}};
  }));
  Json history = Json::array();
  for (const FarmSample& sample : farm_.History()) {
    history.push_back({{"time_ms", sample.time_ms},
                       {"queued", sample.queued},
                       {"running", sample.running},
                       {"finished", sample.finished},
                       {"budget_bytes", sample.budget_bytes},
                       {"reserved_bytes", sample.reserved_bytes},
                       {"measured_bytes", sample.measured_bytes}});
  }
  return JsonText({{"version", ReleaseVersion()},
                   {"now_ms", farm_.table().NowMs()},
                   {"jobs", std::move(jobs)},
                   {"store",
                    {{"bytes", levels.store_bytes},
                     {"held_bytes", levels.store_held_bytes},
                     {"capacity_bytes", levels.store_capacity_bytes}}},
                   {"workers", ToJson(workers)},
                   {"history", std::move(history)}});
}

absl::StatusOr<int> Api::CountWarnings(const v1::Batch& batch) {
  WarningCount count{{batch.jobs().done(), batch.finished_ms()}};
  {
    const std::lock_guard lock(mutex_);
    const WarningCount& known = warnings_by_batch_[batch.id()];
    if (known.done_and_finished_ms == count.done_and_finished_ms)
      return known.warnings;
  }
  ASSIGN_OR_RETURN(const auto units, farm_.table().Read([&](Connection& db) {
    return ListUnits(db, BatchId(batch.id()));
  }));
  for (const UnitRow& unit : units)
    count.warnings += summaries_.Of(unit.digests.unit_json).warnings;
  const std::lock_guard lock(mutex_);
  if (warnings_by_batch_.size() > kMostBatchesRemembered)
    warnings_by_batch_.clear();
  warnings_by_batch_[batch.id()] = count;
  return count.warnings;
}

absl::StatusOr<std::string> Api::BatchList(int64_t before, int limit) {
  v1::ListBatchesRequest request;
  request.set_before(before);
  request.set_limit(limit);
  ASSIGN_OR_RETURN(const v1::ListBatchesResponse page, farm_.List(request));
  Json list = ToJson(page);
  for (int i = 0; i < page.batches_size(); ++i) {
    ASSIGN_OR_RETURN(list["batches"][i]["warnings"],
                     CountWarnings(page.batches(i)));
  }
  return JsonText(list);
}

absl::StatusOr<std::string> Api::Batch(std::string_view batch) {
  ASSIGN_OR_RETURN(const BatchId id, farm_.Find(batch));
  ASSIGN_OR_RETURN(const v1::Batch description, farm_.Describe(id));
  Json whole = ToJson(description);
  FailureSummary failures;
  ASSIGN_OR_RETURN(const auto rows, farm_.table().Read([&](Connection& db) {
    whole["failures"] = FailuresJson(db, id, "");
    failures = SummarizeFailures(db, id);
    return ListUnits(db, id);
  }));
  whole["retry_helps"] = failures.retry_helps;
  Json units = Json::array();
  int warnings = 0;
  for (const auto& [name, digests] : rows) {
    const UnitSummary summary = summaries_.Of(digests.unit_json);
    warnings += summary.warnings;
    Json& unit = units.emplace_back(Json{{"name", name},
                                         {"ready", !digests.unit_json.empty()},
                                         {"digest", digests.unit_json},
                                         {"warnings", summary.warnings}});
    if (summary.quality) unit["quality"] = *summary.quality;
    if (summary.hull_views) unit["hull_views"] = *summary.hull_views;
    if (!summary.turret.empty()) unit["turret"] = summary.turret;
    if (failures.first_errors.contains(name))
      unit["error"] = failures.first_errors[name];
  }
  whole["warnings"] = warnings;
  whole["units"] = std::move(units);
  return JsonText(whole);
}

absl::StatusOr<std::string> Api::Unit(std::string_view batch,
                                      std::string_view unit) {
  ASSIGN_OR_RETURN(const BatchId id, farm_.Find(batch));
  Json whole = {{"files", Json::array()}, {"previous", 0}};
  ASSIGN_OR_RETURN(const auto bakes, farm_.table().Read([&](Connection& db) {
    const v1::Manifest manifest = ListFiles(db, id, unit);
    for (const v1::NamedBlob& file : manifest.files()) {
      whole["files"].push_back(
          {{"path", file.name()}, {"bytes", file.blob().size()}});
    }
    whole["failures"] = FailuresJson(db, id, unit);
    return ListBakes(db, id, unit);
  }));
  const auto own = std::ranges::find(bakes, id, &BakeRow::batch);
  Json others = Json::array();
  for (const BakeRow& bake : bakes) {
    if (own == bakes.end() ||
        bake.digests.eye_color == own->digests.eye_color ||
        !summaries_.Of(bake.digests.unit_json).has_pictures) {
      continue;
    }
    others.push_back({{"id", bake.batch.value()},
                      {"name", bake.batch_name},
                      {"owner", bake.owner},
                      {"created_ms", bake.created_ms}});
    if (whole["previous"] == 0 && bake.owner == own->owner &&
        bake.batch.value() < id.value()) {
      whole["previous"] = bake.batch.value();
    }
  }
  whole["bakes"] = std::move(others);
  return JsonText(whole);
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
