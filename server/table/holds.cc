#include "server/table/holds.h"

#include "server/table/batches.h"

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

}  // namespace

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
