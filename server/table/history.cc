#include "server/table/history.h"

#include "proto/job.pb.h"
#include "server/table/job_graph.h"

namespace eyebake {
namespace {

// Its owner may still be asking why a job failed.
constexpr absl::Duration kGrace = absl::Hours(1);
constexpr int kBatchesPerCall = 2;

// batch_inputs is ordered by digest, so the nodes say which rows to delete.
void ReleaseInputs(Connection& db, BatchId batch) {
  db.Scan<std::string>(
      "SELECT node FROM node_specs WHERE batch = ?",
      [&](const std::string& bytes) {
        v1::Node node;
        node.ParseFromString(bytes);
        for (const v1::Node::Input& input : node.inputs()) {
          if (input.has_output()) continue;
          db.Run("DELETE FROM batch_inputs WHERE digest = ? AND batch = ?",
                 input.digest(), batch);
        }
        return true;
      },
      batch);
}

void ForgetBatch(Connection& db, BatchId batch) {
  ReleaseInputs(db, batch);
  for (const JobId job : db.All<JobId>(
           "DELETE FROM nodes WHERE batch = ? RETURNING job", batch)) {
    DeleteJobIfUnused(db, job);
  }
  db.Run("DELETE FROM node_specs WHERE batch = ?", batch);
  db.Run("DELETE FROM node_counts WHERE batch = ?", batch);
  db.Run("DELETE FROM edges WHERE batch = ?", batch);
  db.Run("DELETE FROM origins WHERE batch = ?", batch);
  db.Run("DELETE FROM batches WHERE id = ?", batch);
}

}  // namespace

void ForgetOldBatches(Transaction& txn, const HistoryLimits& limits) {
  const std::vector<BatchId> old = txn.db.All<BatchId>(
      R"(SELECT id FROM (
           SELECT id, name, holds_blobs, finished_ms,
                  count(*) OVER later AS later_batches,
                  sum((SELECT sum(n) FROM node_counts WHERE batch = b.id))
                    OVER later AS later_nodes
           FROM batches b
           WINDOW later AS (ORDER BY id DESC
             ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) old
         WHERE (later_batches >= ? OR later_nodes >= ?)
           AND NOT holds_blobs AND finished_ms < ?
           AND (name = '' OR EXISTS (
             SELECT 1 FROM batches WHERE name = old.name AND id > old.id))
         ORDER BY id LIMIT ?)",
      limits.batches, limits.nodes,
      txn.now_ms - absl::ToInt64Milliseconds(kGrace), kBatchesPerCall);
  for (const BatchId batch : old) ForgetBatch(txn.db, batch);
}

}  // namespace eyebake
