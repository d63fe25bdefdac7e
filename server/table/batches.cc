#include "server/table/batches.h"

#include "absl/strings/ascii.h"
#include "common/digest.h"
#include "common/names.h"
#include "proto/batch.pb.h"
#include "server/table/blob_index.h"
#include "server/table/job_graph.h"

namespace eyebake {
namespace {

constexpr size_t kMaxLabelBytes = 1024;

absl::Status CheckNode(const v1::Node& node, int index) {
  if (!v1::JobKind_IsValid(node.kind()) ||
      node.kind() == v1::JOB_KIND_UNSPECIFIED) {
    return InvalidArgument("its kind is unknown; upgrade the server");
  }
  const v1::MemoryHint& memory = node.memory();
  for (const std::string* text :
       {&node.label(), &node.folder(), &node.path_prefix(), &memory.family(),
        &memory.profile()}) {
    RETURN_IF_ERROR(CheckPlainText("a label", *text, kMaxLabelBytes));
  }
  if (memory.estimate_bytes() < 0 ||
      memory.estimate_bytes() > kMaxEstimateBytes) {
    return InvalidArgument("its memory estimate is out of range");
  }
  for (const v1::Node::Input& input : node.inputs()) {
    if (!input.has_output()) {
      RETURN_IF_ERROR(Digest::Parse(input.digest()).status());
    } else if (input.output().node() < 0 || input.output().node() >= index) {
      return InvalidArgument("its inputs must come from earlier nodes");
    }
  }
  return absl::OkStatus();
}

absl::Status HoldUploads(Connection& db, BatchId batch, const v1::Node& node) {
  for (const v1::Node::Input& input : node.inputs()) {
    if (input.has_output()) continue;
    if (!IsStored(db, input.digest())) {
      return FailedPrecondition("{} needs blob {}, which is not in the store",
                                node.label(), input.digest());
    }
    db.Run("INSERT OR IGNORE INTO batch_inputs VALUES (?, ?)", input.digest(),
           batch);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSubmission(const v1::SubmitRequest& request) {
  if (request.request_id().empty()) {
    return InvalidArgument("a batch needs a request id");
  }
  RETURN_IF_ERROR(CheckPlainText("the request id", request.request_id()));
  RETURN_IF_ERROR(CheckPlainText("the owner", request.owner()));
  RETURN_IF_ERROR(CheckPlainText("the batch's name", request.name()));
  if (!request.name().empty() &&
      std::ranges::all_of(request.name(), absl::ascii_isdigit)) {
    return InvalidArgument(
        "the name '{}' would be taken for a batch's id; add a letter",
        request.name());
  }
  if (request.nodes_size() > kMaxNodesPerBatch) {
    return InvalidArgument(
        "the batch has {} jobs, and the limit is {}; split it",
        request.nodes_size(), kMaxNodesPerBatch);
  }
  for (int i = 0; i < request.nodes_size(); ++i) {
    if (absl::Status status = CheckNode(request.nodes(i), i); !status.ok()) {
      return Annotate(status, fmt::format("node {}", i));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<BatchId> AddBatch(Transaction& txn,
                                 const v1::SubmitRequest& request,
                                 std::string_view owner, bool embedded) {
  if (const auto earlier =
          txn.db.One<BatchId>("SELECT id FROM batches WHERE request_id = ?",
                              request.request_id())) {
    return *earlier;
  }
  const BatchId batch(txn.db.Number(
      R"(INSERT INTO batches
           (request_id, owner, name, priority, keep, created_ms, embedded)
         VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id)",
      request.request_id(), owner, request.name(), request.priority(),
      request.keep(), txn.now_ms, embedded));
  const std::string origin = request.origin().SerializeAsString();
  txn.db.Run("INSERT INTO origins VALUES (?, ?)", batch, Bytes{origin});
  for (int i = 0; i < request.nodes_size(); ++i) {
    RETURN_IF_ERROR(HoldUploads(txn.db, batch, request.nodes(i)));
    AddNode(txn.db, {batch, i}, request.nodes(i));
  }
  StartReadyNodes(txn, batch);
  return batch;
}

void CancelBatch(Transaction& txn, BatchId batch) {
  DropUnwantedJobs(txn, txn.db.All<JobId>(
                            R"(UPDATE nodes SET state = 'cancelled'
                  WHERE batch = ? AND state IN ('waiting', 'queued', 'running')
                  RETURNING job)",
                            batch));
  txn.db.Run("UPDATE batches SET keep = 0, fetched = 1 WHERE id = ?", batch);
  UpdateBatchEnd(txn, batch);
}

void RetryBatch(Transaction& txn, BatchId batch) {
  const std::vector<int> nodes = txn.db.All<int>(
      "SELECT idx FROM nodes WHERE batch = ? AND "
      "state IN ('failed', 'cancelled')",
      batch);
  if (nodes.empty()) return;
  txn.db.Run("UPDATE batches SET fetched = 0 WHERE id = ?", batch);
  ReopenNodes(txn, batch, nodes);
}

void BeginFetch(Transaction& txn, BatchId batch) {
  txn.db.Run("UPDATE batches SET fetched = 0, fetch_ms = ? WHERE id = ?",
             txn.now_ms, batch);
  const bool cancelled = txn.db.Number(
      "SELECT n FROM node_counts WHERE batch = ? AND state = 'cancelled'",
      batch);
  if (cancelled) return;
  ReopenNodes(txn, batch,
              txn.db.All<int>(
                  R"(SELECT n.idx FROM nodes n JOIN jobs j ON j.id = n.job
                     WHERE n.batch = ? AND n.state IN ('done', 'cached')
                       AND j.state != 'done')",
                  batch));
}

void EndFetch(Transaction& txn, BatchId batch) {
  txn.db.Run(
      "UPDATE batches SET fetched = 1 WHERE id = ? AND finished_ms IS NOT NULL",
      batch);
  // This also covers a teammate who is still fetching the same batch.
  txn.db.Run(R"(UPDATE blobs SET used_ms = ?1 WHERE digest IN (
                  SELECT o.digest FROM nodes n JOIN job_outputs o USING (job)
                  WHERE n.batch = ?2))",
             txn.now_ms, batch);
}

void RetireBatchIds(Transaction& txn) {
  // No farm takes a batch each millisecond, so the clock is ahead of any id.
  const int64_t last = std::max(
      txn.now_ms,
      txn.db.Number("SELECT seq FROM sqlite_sequence WHERE name = 'batches'"));
  txn.db.Run("DELETE FROM sqlite_sequence WHERE name = 'batches'");
  txn.db.Run("INSERT INTO sqlite_sequence VALUES ('batches', ?)", last);
}

int64_t PurgeResultsOf(Transaction& txn, std::string_view worker) {
  const std::vector<JobId> jobs = txn.db.All<JobId>(
      "SELECT id FROM jobs WHERE worker = ? AND state IN ('done', 'running')",
      worker);
  for (const JobId job : jobs) DropJob(txn, job, Reopen::kAllBatches);
  return std::ssize(jobs);
}

}  // namespace eyebake
