// The job table's record of the blob store: what is there, and what may go.

#ifndef EYEBAKE_SERVER_TABLE_BLOB_INDEX_H_
#define EYEBAKE_SERVER_TABLE_BLOB_INDEX_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/digest.h"
#include "server/table/job_table.h"

namespace eyebake {

struct StoreLimits {
  int64_t capacity_bytes = 0;
  // A blob is not evicted this soon after its last use, so that an upload lasts
  // until the batch or the report that names it arrives.
  absl::Duration fresh_for = absl::Minutes(10);
};

bool IsStored(Connection& db, std::string_view digest);

// The size of what may not be evicted. It visits every blob.
int64_t HeldBytes(Connection& db);

// Counts as a use. Returns whether the blob is stored.
bool TouchBlob(Transaction& txn, const Digest& digest);

// Takes room for blobs that are about to be written, evicting those that were
// used longest ago, and returns the evicted: their files go after the commit.
// ResourceExhausted if what may be evicted is not enough.
absl::StatusOr<std::vector<Digest>> ReserveBlobs(Transaction& txn,
                                                 std::span<const BlobRef> blobs,
                                                 const StoreLimits& limits);

// The blob's file is on disk.
void MarkStored(Transaction& txn, const BlobRef& blob);

// Gives back the room of a blob whose upload failed.
void ReleaseBlob(Transaction& txn, const Digest& digest);

// Forgets the blob and the results that it was part of.
void ForgetBlob(Transaction& txn, const Digest& digest);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_BLOB_INDEX_H_
