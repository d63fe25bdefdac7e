#include "server/table/listings.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "absl/strings/ascii.h"
#include "common/byte_size.h"
#include "common/names.h"
#include "common/status.h"
#include "proto/batch.pb.h"
#include "server/table/failure_text.h"
#include "server/table/job_graph.h"

namespace eyebake {
namespace {

constexpr int kDefaultPageSize = 50;
constexpr int kMaxPageSize = 1000;

int PageSize(int asked) {
  return asked <= 0 ? kDefaultPageSize : std::min(asked, kMaxPageSize);
}

// Rows of a node state and how many nodes are in it.
v1::JobCounts Tally(const std::vector<std::tuple<std::string, int64_t>>& rows) {
  v1::JobCounts counts;
  for (const auto& [state, n] : rows) {
    if (state == "waiting" || state == "queued") {
      counts.set_queued(counts.queued() + n);
    }
    if (state == "done" || state == "cached")
      counts.set_done(counts.done() + n);
    if (state == "cached") counts.set_cached(n);
    if (state == "running") counts.set_running(n);
    if (state == "failed") counts.set_failed(n);
    if (state == "cancelled") counts.set_cancelled(n);
  }
  return counts;
}

v1::BatchState StateOf(const v1::Batch& batch) {
  if (batch.finished_ms() == 0) return v1::BATCH_STATE_RUNNING;
  if (batch.jobs().cancelled() > 0) return v1::BATCH_STATE_CANCELLED;
  return batch.jobs().failed() > 0 ? v1::BATCH_STATE_FAILED
                                   : v1::BATCH_STATE_DONE;
}

void ExplainDelay(Connection& db, const Circumstances& farm, v1::Batch& batch) {
  if (!farm.storage.ok()) {
    batch.set_storage_fault(Printable(Message(farm.storage)));
    batch.add_notices("the server cannot write: " + batch.storage_fault());
    return;
  }
  if (!farm.largest_budget_bytes) {
    batch.add_notices("no worker is connected");
    return;
  }
  // With max(), SQLite takes the label from the row that has it.
  const auto [count, needed, label] =
      db.One<int64_t, int64_t, std::string>(
            R"(SELECT count(*), max(j.oversize_bytes), s.label
               FROM jobs j INDEXED BY oversize_jobs
               CROSS JOIN nodes n INDEXED BY nodes_by_job ON n.job = j.id
               CROSS JOIN node_specs s ON s.batch = n.batch AND s.idx = n.idx
               WHERE j.state = 'queued' AND j.oversize_bytes > 0
                 AND j.oversize_bytes > ? AND n.batch = ? AND n.state = 'queued')",
            *farm.largest_budget_bytes, batch.id())
          .value_or(std::tuple(0, 0, ""));
  if (count == 0) return;
  batch.add_notices(fmt::format(
      "{} needs {}, and the largest connected worker has {}{}", label,
      FormatByteSize(needed), FormatByteSize(*farm.largest_budget_bytes),
      count > 1 ? fmt::format("; {} more jobs do not fit either", count - 1)
                : ""));
  batch.set_stalled(batch.jobs().running() == 0 &&
                    count == db.Number("SELECT n FROM node_counts "
                                       "WHERE batch = ? AND state = 'queued'",
                                       batch.id()));
}

// At the pace of the jobs that have needed work so far.
void EstimateTimeLeft(int64_t elapsed_ms, v1::Batch& batch) {
  const v1::JobCounts& jobs = batch.jobs();
  const int64_t worked = jobs.done() - jobs.cached() + jobs.failed();
  // The clock may have been set back.
  if (worked == 0 || elapsed_ms < 0 || !batch.notices().empty()) return;
  const double in_flight = jobs.running() / 2.0;
  batch.set_seconds_left(elapsed_ms / 1e3 * (jobs.queued() + in_flight) /
                         (worked + in_flight));
}

// The nodes that ran without a result that they would have used. Calibrations
// are left out: they take other units' results only as hints.
std::set<int> PartialNodes(Connection& db, BatchId batch) {
  const std::vector<int> nodes = db.All<int>(
      R"(WITH RECURSIVE lacking (idx) AS (
           SELECT idx FROM nodes WHERE batch = ?1 AND state = 'failed'
           UNION
           SELECT e.target FROM lacking
           CROSS JOIN edges e ON e.batch = ?1 AND e.source = lacking.idx
           CROSS JOIN node_specs s ON s.batch = ?1 AND s.idx = e.target
           WHERE s.kind != 'calibrate')
         SELECT idx FROM lacking
         -- A unit also lacks the files of an export that failed.
         UNION SELECT a.idx FROM lacking
         CROSS JOIN node_specs e ON e.batch = ?1 AND e.idx = lacking.idx
         CROSS JOIN node_specs a ON a.folder = e.folder AND a.batch = ?1
         WHERE e.kind = 'export' AND a.kind = 'assemble')",
      batch);
  return {nodes.begin(), nodes.end()};
}

}  // namespace

std::optional<BatchId> FindBatch(Connection& db, std::string_view id_or_name) {
  int64_t id = 0;
  std::from_chars(id_or_name.begin(), id_or_name.end(), id);
  if (std::ranges::all_of(id_or_name, absl::ascii_isdigit)) {
    return db.One<BatchId>("SELECT id FROM batches WHERE id = ?", id);
  }
  return db.One<BatchId>(
      "SELECT id FROM batches WHERE name = ? ORDER BY id DESC LIMIT 1",
      id_or_name);
}

v1::Batch DescribeBatch(Connection& db, BatchId id, const Circumstances& farm) {
  v1::Batch batch;
  const auto row =
      db.One<std::string, std::string, int, bool, int64_t, int64_t, int64_t>(
          "SELECT name, owner, priority, keep, created_ms, started_ms, "
          "finished_ms FROM batches WHERE id = ?",
          id);
  if (!row) return batch;
  const auto& [name, owner, priority, keep, created, started, finished] = *row;
  batch.set_id(id.value());
  batch.set_name(name);
  batch.set_owner(owner);
  batch.set_priority(priority);
  batch.set_keep(keep);
  batch.set_created_ms(created);
  batch.set_finished_ms(finished);
  *batch.mutable_jobs() = Tally(db.All<std::string, int64_t>(
      "SELECT state, n FROM node_counts WHERE batch = ?", id));
  batch.set_state(StateOf(batch));
  if (batch.state() == v1::BATCH_STATE_RUNNING) {
    ExplainDelay(db, farm, batch);
    if (started != 0) EstimateTimeLeft(farm.now_ms - started, batch);
  } else if (started != 0) {
    batch.set_took_ms(std::max<int64_t>(finished - started, 0));
  }
  return batch;
}

v1::ListBatchesResponse ListBatches(Connection& db,
                                    const v1::ListBatchesRequest& request,
                                    const Circumstances& farm) {
  v1::ListBatchesResponse page;
  const int size = PageSize(request.limit());
  for (const BatchId id : db.All<BatchId>(
           "SELECT id FROM batches WHERE id < ? ORDER BY id DESC LIMIT ?",
           request.before() > 0 ? request.before() : INT64_MAX, size + 1)) {
    if (page.batches_size() == size) {
      page.set_next(page.batches(size - 1).id());
    } else {
      *page.add_batches() = DescribeBatch(db, id, farm);
    }
  }
  *page.mutable_jobs() = CountAllJobs(db);
  return page;
}

v1::ListJobsResponse ListJobs(Connection& db, BatchId batch,
                              const v1::ListJobsRequest& request) {
  v1::ListJobsResponse page;
  using Text = std::string;
  db.Scan<int, Text, Text, Text, Text, Text, int64_t, int64_t, int, BatchId,
          Text>(
      request.failed_only() ? R"(SELECT l.*, s.folder
               FROM job_listing l CROSS JOIN node_specs s USING (batch, idx)
               WHERE batch = ? AND idx >= ? AND ? IN ('', folder)
                 AND state = 'failed' ORDER BY idx)"
                            : R"(SELECT l.*, s.folder
               FROM job_listing l CROSS JOIN node_specs s USING (batch, idx)
               WHERE batch = ? AND idx >= ? AND ? IN ('', folder) ORDER BY idx)",
      [&](int index, const Text& label, const Text& state, const Text& error,
          const Text& log, const Text& worker, int64_t predicted, int64_t peak,
          int attempts, BatchId, const Text& folder) {
        if (page.jobs_size() == PageSize(request.limit())) {
          page.set_next(index);
          return false;
        }
        v1::ListJobsResponse::Entry& entry = *page.add_jobs();
        entry.set_node(index);
        entry.set_label(label);
        entry.set_state(state);
        entry.set_error(error);
        entry.set_log(log);
        entry.set_worker(worker);
        entry.set_predicted_bytes(predicted);
        entry.set_peak_bytes(peak);
        entry.set_attempts(attempts);
        entry.set_folder(folder);
        if (state == "failed") entry.set_cause(Text(CauseOfFailure(error)));
        return true;
      },
      batch, request.start(), request.folder());
  return page;
}

v1::Manifest ListFiles(Connection& db, BatchId batch,
                       std::optional<std::string_view> folder) {
  v1::Manifest manifest;
  const std::set<int> partial = PartialNodes(db, batch);
  const auto add = [&](int index, const std::string& prefix,
                       const std::string& bytes) {
    v1::JobResult result;
    result.ParseFromString(bytes);
    for (v1::NamedBlob& output : *result.mutable_outputs()) {
      if (!output.published()) continue;
      output.set_name(prefix + output.name());
      output.set_partial(partial.contains(index));
      *manifest.add_files() = std::move(output);
    }
    return true;
  };
  // No text sorts after a lone 0xFF byte.
  db.Scan<int, std::string, std::string>(
      R"(SELECT s.idx, s.prefix, j.result
         FROM node_specs s INDEXED BY nodes_by_folder
         CROSS JOIN nodes n USING (batch, idx) CROSS JOIN jobs j ON j.id = n.job
         WHERE s.batch = ? AND s.folder BETWEEN ? AND ?
           AND n.state IN ('done', 'cached')
         ORDER BY s.folder, s.idx)",
      add, batch, folder.value_or(""), folder.value_or("\xFF"));
  return manifest;
}

v1::Origin OriginOf(Connection& db, BatchId batch) {
  v1::Origin origin;
  origin.ParseFromString(
      db.One<std::string>("SELECT origin FROM origins WHERE batch = ?", batch)
          .value_or(""));
  return origin;
}

v1::JobCounts CountAllJobs(Connection& db) {
  return Tally(db.All<std::string, int64_t>(
      "SELECT state, sum(n) FROM node_counts GROUP BY state"));
}

void ReadLevels(Connection& db, const Circumstances& farm, FarmLevels& levels) {
  for (const std::string& kind : KindNames()) {
    for (const char* state : {"queued", "running", "done", "failed"}) {
      levels.jobs.push_back(
          {kind, state,
           db.Number("SELECT n FROM job_counts WHERE kind = ? AND state = ?",
                     kind, state)});
    }
  }
  if (farm.largest_budget_bytes) {
    levels.unplaceable_jobs = db.Number(
        "SELECT count(*) FROM jobs WHERE state = 'queued' "
        "AND oversize_bytes > 0 AND oversize_bytes > ?",
        *farm.largest_budget_bytes);
  }
  levels.store_bytes = db.Number("SELECT bytes FROM store_size");
}

std::vector<std::string> KindNames() {
  std::vector<std::string> names;
  for (int kind = v1::JobKind_MIN + 1; kind <= v1::JobKind_MAX; ++kind) {
    if (v1::JobKind_IsValid(kind)) names.push_back(KindName(kind));
  }
  return names;
}

}  // namespace eyebake
