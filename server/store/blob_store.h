// The content-addressed store: one file per blob, named by its digest.

#ifndef EYEBAKE_SERVER_STORE_BLOB_STORE_H_
#define EYEBAKE_SERVER_STORE_BLOB_STORE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "common/digest.h"
#include "common/files.h"
#include "server/table/blob_index.h"

namespace eyebake {

// A blob is checked against its digest on the way in and on the way out. Unless
// the store is a cache, it is synced, with its folder, before the table calls
// it stored. Thread-safe.
class BlobStore {
 public:
  // The next piece of an upload; an error if it has ended.
  using Source = std::function<absl::StatusOr<std::string>()>;

  BlobStore(std::filesystem::path folder, JobTable& table, StoreLimits limits,
            Durability durability)
      : folder_(std::move(folder)),
        table_(table),
        limits_(limits),
        synced_(durability == Durability::kSynced) {}

  // Makes the folders and clears unfinished uploads. Call it first, once.
  absl::Status Prepare();

  absl::StatusOr<std::vector<Digest>> FindMissing(
      std::span<const Digest> digests);

  // Stores the blobs in order. Those that arrived whole are kept even if a
  // later one fails. ResourceExhausted if the store or the disk is full.
  absl::Status Put(std::span<const BlobRef> blobs, const Source& next_piece);

  // A blob's file, verified. DataLoss if it is missing or damaged; the table
  // has then forgotten it, and the results that it was part of.
  absl::StatusOr<UniqueFd> Open(const Digest& digest);

  // Why the last Put found no room, or OK.
  absl::Status fault() const;

  int64_t capacity_bytes() const { return limits_.capacity_bytes; }

 private:
  std::filesystem::path incoming() const { return folder_ / "incoming"; }
  std::filesystem::path PathOf(const Digest& digest) const {
    return folder_ / digest.hex();
  }
  absl::Status Store(std::span<const BlobRef> blobs, const Source& next_piece);
  // It was hashed just now, as it came in, and its file is unchanged.
  bool IsFresh(const Digest& digest) const;
  void RemoveAfterCommit(Transaction& txn, const Digest& digest);
  absl::Status WriteBlob(const BlobRef& blob, const Source& next_piece);

  const std::filesystem::path folder_;
  JobTable& table_;
  const StoreLimits limits_;
  const bool synced_;

  mutable std::mutex mutex_;
  absl::Status fault_;
  std::map<Digest, std::filesystem::file_time_type> written_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_STORE_BLOB_STORE_H_
