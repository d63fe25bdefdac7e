#include "server/table/retention.h"

#include "proto/job.pb.h"
#include "server/table/batches.h"
#include "server/table/job_graph.h"

namespace eyebake {
namespace {

constexpr absl::Duration kHoldTerm = absl::Hours(7 * 24);
// A fetch that began this lately may still be under way.
constexpr absl::Duration kFetchTerm = absl::Hours(1);

int64_t Ago(const Transaction& txn, absl::Duration time) {
  return txn.now_ms - absl::ToInt64Milliseconds(time);
}

void CancelAll(Transaction& txn, const std::vector<BatchId>& batches) {
  for (const BatchId batch : batches) CancelBatch(txn, batch);
}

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
  for (const JobId job : DeleteNodes(db, batch)) DeleteJobIfUnused(db, job);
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
      limits.batches, limits.nodes, Ago(txn, kGrace), kBatchesPerCall);
  for (const BatchId batch : old) ForgetBatch(txn.db, batch);
}

void LapseHolds(Transaction& txn) {
  txn.db.Run(
      R"(UPDATE batches AS b INDEXED BY unfetched_batches SET fetched = 1
         WHERE NOT fetched AND finished_ms IS NOT NULL AND fetch_ms < ?
           AND (finished_ms < ? OR (name != '' AND EXISTS (
             SELECT 1 FROM batches WHERE name = b.name AND id > b.id))))",
      Ago(txn, kFetchTerm), Ago(txn, kHoldTerm));
}

void CancelIdleBatches(Transaction& txn) {
  CancelAll(txn, txn.db.All<BatchId>(
                     R"(SELECT id FROM batches b
         WHERE finished_ms IS NULL AND NOT keep AND created_ms < ?1
           AND NOT EXISTS (
             SELECT 1 FROM nodes n JOIN jobs j ON j.id = n.job
             WHERE n.batch = b.id
               AND (j.state = 'running' OR j.queued_ms >= ?1)))",
                     Ago(txn, kHoldTerm)));
}

void CancelEmbeddedBatches(Transaction& txn) {
  CancelAll(txn, txn.db.All<BatchId>(
                     R"(SELECT id FROM batches
         WHERE embedded AND (finished_ms IS NULL OR NOT (fetched OR keep)))"));
}

}  // namespace eyebake
