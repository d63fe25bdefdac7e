// Moves blobs to and from the farm, a piece at a time. The caller decides how
// long to keep trying.

#ifndef EYEBAKE_COMMON_RPC_BLOB_TRANSFER_H_
#define EYEBAKE_COMMON_RPC_BLOB_TRANSFER_H_

#include <cstddef>
#include <functional>
#include <span>

#include "common/digest.h"
#include "common/files.h"
#include "common/rpc/farm_channel.h"
#include "proto/forward.h"

namespace eyebake {

// The most blobs that one call may name.
inline constexpr size_t kMaxBlobsPerCall = 4096;

// Pours the bytes of blobs[index] into the sink.
using BlobReader = std::function<absl::Status(size_t index, const ByteSink&)>;

// Sends them all, in one call.
absl::Status UploadBlobs(const FarmChannel& farm,
                         std::span<const BlobRef> blobs,
                         const BlobReader& read);

// Sends those of the blobs that the farm lacks, so calling it again resumes.
absl::Status UploadMissingBlobs(const FarmChannel& farm,
                                std::span<const BlobRef> blobs,
                                const BlobReader& read);

// Takes the blobs of a download, in order.
class BlobReceiver {
 public:
  virtual ~BlobReceiver() = default;

  // Comes again, without an End between, if the blob was cut short.
  virtual absl::Status Begin(size_t index) = 0;
  virtual absl::Status Append(std::string_view piece) = 0;
  // Unless the blob is `sound`, what was appended is worthless: the store has
  // lost it, or it does not match its digest.
  virtual absl::Status End(size_t index, bool sound) = 0;
};

// Fetches blobs[received] and those after it, and counts them in `received`, so
// calling it again resumes.
absl::Status DownloadBlobs(const FarmChannel& farm,
                           std::span<const BlobRef> blobs, size_t& received,
                           BlobReceiver& receiver);

absl::StatusOr<BlobRef> ParseBlob(const v1::Blob& blob);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_BLOB_TRANSFER_H_
