#include "server/table/blob_index.h"

#include "common/byte_size.h"
#include "server/table/job_graph.h"
#include "server/table/retention.h"

namespace eyebake {
namespace {

// The least recently used blobs that nothing holds, up to `bytes` in all.
std::vector<Digest> Evictable(Transaction& txn, int64_t bytes,
                              absl::Duration fresh_for) {
  const int64_t stale_ms =
      txn.now_ms - absl::ToInt64Milliseconds(fresh_for) - 1;
  std::vector<Digest> victims;
  std::vector<std::string> passed_over;
  txn.db.Scan<std::string, int64_t, bool>(
      "SELECT digest, size, held FROM blob_holds WHERE used_ms <= ? "
      "ORDER BY used_ms",
      [&](const std::string& hex, int64_t size, bool held) {
        if (held) {
          passed_over.push_back(hex);
        } else if (const auto digest = Digest::Parse(hex); digest.ok()) {
          victims.push_back(*digest);
          bytes -= size;
        }
        return bytes > 0;
      },
      stale_ms);
  // Sent to the back, or every upload would walk past all that is kept.
  for (const std::string& hex : passed_over) {
    txn.db.Run("UPDATE blobs SET used_ms = ? WHERE digest = ?", stale_ms, hex);
  }
  return victims;
}

int64_t StoreBytes(Connection& db) {
  return db.Number("SELECT bytes FROM store_size");
}

}  // namespace

bool IsStored(Connection& db, std::string_view digest) {
  return db.Number("SELECT stored FROM blobs WHERE digest = ?", digest) != 0;
}

int64_t HeldBytes(Connection& db) {
  return db.Number("SELECT sum(size) FROM blob_holds WHERE held");
}

bool TouchBlob(Transaction& txn, const Digest& digest) {
  return txn.db.Number(
             "UPDATE blobs SET used_ms = ? WHERE digest = ? RETURNING stored",
             txn.now_ms, digest.hex()) != 0;
}

absl::StatusOr<std::vector<Digest>> ReserveBlobs(Transaction& txn,
                                                 std::span<const BlobRef> blobs,
                                                 const StoreLimits& limits) {
  for (const BlobRef& blob : blobs) {
    txn.db.Run(R"(INSERT INTO blobs (digest, size, used_ms) VALUES (?1, ?2, ?3)
                  ON CONFLICT DO UPDATE SET used_ms = ?3)",
               blob.digest.hex(), blob.size, txn.now_ms);
  }
  const auto excess = [&] {
    return StoreBytes(txn.db) - limits.capacity_bytes;
  };
  std::vector<Digest> victims;
  for (const auto release : {LapseHolds, CancelIdleBatches}) {
    if (excess() <= 0) return victims;
    release(txn);
    for (const Digest& victim : Evictable(txn, excess(), limits.fresh_for)) {
      ForgetBlob(txn, victim);
      txn.Record(&Metrics::BlobEvicted);
      victims.push_back(victim);
    }
  }
  if (excess() > 0) {
    return ResourceExhausted(
        "the farm's store is full at {}, all of it in use; fetch or cancel "
        "old batches, or raise the server's --store-size",
        FormatByteSize(limits.capacity_bytes));
  }
  return victims;
}

void MarkStored(Transaction& txn, const BlobRef& blob) {
  // An upload that failed may have reserved it under a wrong size.
  ReleaseBlob(txn, blob.digest);
  txn.db.Run(R"(INSERT INTO blobs VALUES (?1, ?2, 1, ?3)
                ON CONFLICT DO UPDATE SET used_ms = ?3)",
             blob.digest.hex(), blob.size, txn.now_ms);
}

void ReleaseBlob(Transaction& txn, const Digest& digest) {
  txn.db.Run("DELETE FROM blobs WHERE digest = ? AND NOT stored", digest.hex());
}

void ForgetBlob(Transaction& txn, const Digest& digest) {
  txn.db.Run("DELETE FROM blobs WHERE digest = ?", digest.hex());
  for (const JobId job : txn.db.All<JobId>(
           "SELECT job FROM job_outputs WHERE digest = ?", digest.hex())) {
    DropJob(txn, job, Reopen::kOpenBatches);
  }
}

}  // namespace eyebake
