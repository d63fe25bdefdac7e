// The folder that holds all of a farm's state.

#ifndef EYEBAKE_SERVER_STORE_DATA_FOLDER_H_
#define EYEBAKE_SERVER_STORE_DATA_FOLDER_H_

#include <filesystem>
#include <string_view>

#include "common/files.h"

namespace eyebake {

struct DataFolder {
  std::filesystem::path table() const { return root / "jobs.sqlite"; }
  std::filesystem::path blobs() const { return root / "blobs"; }
  std::filesystem::path tls() const { return root / "tls"; }
  std::filesystem::path certificate() const { return tls() / "cert.pem"; }
  std::filesystem::path private_key() const { return tls() / "key.pem"; }

  // Makes the folder. FailedPrecondition if it is on a network file system.
  absl::Status Prepare() const;

  // NotFound unless it holds a job table.
  absl::Status CheckExists() const;

  // Prepares the folder and keeps other servers out while the result is held.
  // FailedPrecondition if one is there already.
  absl::StatusOr<UniqueFd> Lock() const;

  std::filesystem::path root;
};

// Replaces `path` with a file that only its owner can read. It changes the
// umask meanwhile, so no other thread may be making files.
absl::Status WriteSecretFile(const std::filesystem::path& path,
                             std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_STORE_DATA_FOLDER_H_
