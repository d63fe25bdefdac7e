// Takes a batch's blobs from the farm.

#ifndef EYEBAKE_CLIENT_FETCH_DOWNLOAD_H_
#define EYEBAKE_CLIENT_FETCH_DOWNLOAD_H_

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "client/farm/farm_client.h"

namespace eyebake {

// Both go on past a lost blob, so that the farm learns of them all in one
// round, and then return DataLoss.

// Into memory, in order, up to the first that is lost.
absl::Status DownloadEach(
    std::span<const BlobRef> blobs, FarmClient& farm,
    const std::function<absl::Status(size_t index, std::string bytes)>& take);

// Each into the file of the same index, which exists only if it came whole.
absl::Status DownloadFiles(std::span<const BlobRef> blobs,
                           std::span<const std::filesystem::path> paths,
                           FarmClient& farm);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_DOWNLOAD_H_
