// Reads and writes whole files, with every error reported.

#ifndef EYEBAKE_COMMON_FILES_H_
#define EYEBAKE_COMMON_FILES_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace eyebake {

// Owns a file descriptor.
class UniqueFd {
 public:
  UniqueFd() = default;
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  UniqueFd& operator=(UniqueFd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd();

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// open(2), always with O_CLOEXEC.
absl::StatusOr<UniqueFd> OpenFile(const std::filesystem::path& path, int flags);

// An unnamed file in $TMPDIR, to write and read.
absl::StatusOr<UniqueFd> NewScratchFile();

absl::Status WriteAll(int fd, std::string_view bytes);

// Exactly `size` bytes from `offset`; DataLoss if the file ends sooner.
absl::StatusOr<std::string> ReadAt(int fd, int64_t offset, int64_t size);

// Takes a long stream of bytes a piece at a time.
using ByteSink = std::function<absl::Status(std::string_view piece)>;

inline ByteSink AppendTo(std::string& bytes) {
  return [&bytes](std::string_view piece) {
    bytes += piece;
    return absl::OkStatus();
  };
}
// As ReadAt, in pieces small enough to hold or to send.
absl::Status ForEachPiece(int fd, int64_t offset, int64_t size,
                          const ByteSink& sink);

absl::StatusOr<int64_t> FileSize(int fd);

// Errors name the path. A file above `max_bytes` is refused unread.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path,
                                     int64_t max_bytes = int64_t{1} << 30);

absl::Status MakeFolders(const std::filesystem::path& path);

// A file that appears under its name whole, or not at all.
class PendingFile {
 public:
  // Makes the folders that lead to `path`. The draft is written beside it, or
  // in `draft_folder`, which must be on the same file system.
  static absl::StatusOr<PendingFile> Create(
      std::filesystem::path path,
      const std::filesystem::path& draft_folder = {});

  PendingFile(PendingFile&&) = default;
  // Removes what was written, unless it was committed.
  ~PendingFile();

  absl::Status Append(std::string_view bytes);
  absl::Status Commit();
  // The same, with its bytes on the disk first. Its name survives a power cut
  // once the folder is synced too.
  absl::Status SyncAndCommit();

 private:
  PendingFile(std::filesystem::path path, std::filesystem::path draft,
              UniqueFd fd);

  std::filesystem::path path_;
  std::filesystem::path draft_;
  UniqueFd fd_;
};

// A draft is named ".PID-COUNTER" and this.
inline constexpr std::string_view kDraftSuffix = ".eyebake-part";

// Removes the drafts that killed processes left in `folder`.
void RemoveAbandonedDrafts(const std::filesystem::path& folder);

// Replaces `path` in one step.
absl::Status WriteFile(const std::filesystem::path& path,
                       std::string_view bytes);

absl::Status SyncFolder(const std::filesystem::path& folder);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILES_H_
