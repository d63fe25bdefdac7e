#include "server/store/blob_store.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cerrno>

namespace eyebake {

namespace fs = std::filesystem;

namespace {

// A blob that was hashed on its way in is not hashed again for this long.
constexpr std::chrono::minutes kFresh(1);
constexpr size_t kMostRemembered = 4096;

// From errno. Callers try again for as long as they are told Unavailable.
absl::Status CannotOpen(const fs::path& path) {
  const bool passes = errno == EMFILE || errno == ENFILE || errno == ENOMEM;
  const std::string fault(
      ErrnoStatus("the server cannot open " + path.native()).message());
  spdlog::error("{}", fault);
  return passes ? absl::UnavailableError(fault) : absl::InternalError(fault);
}

}  // namespace

absl::Status BlobStore::Prepare() {
  std::error_code ignored;
  fs::remove_all(incoming(), ignored);
  RETURN_IF_ERROR(MakeFolders(incoming()));
  return SyncFolder(folder_.parent_path());
}

absl::StatusOr<std::vector<Digest>> BlobStore::FindMissing(
    std::span<const Digest> digests) {
  std::vector<Digest> missing;
  RETURN_IF_ERROR(table_.Write([&](Transaction& txn) {
    for (const Digest& digest : digests) {
      if (!TouchBlob(txn, digest) || access(PathOf(digest).c_str(), F_OK) != 0)
        missing.push_back(digest);
    }
  }));
  return missing;
}

absl::Status BlobStore::Put(std::span<const BlobRef> blobs,
                            const Source& next_piece) {
  absl::Status status = Store(blobs, next_piece);
  const std::lock_guard lock(mutex_);
  if (status.ok() || absl::IsResourceExhausted(status)) fault_ = status;
  return status;
}

absl::Status BlobStore::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

absl::Status BlobStore::Store(std::span<const BlobRef> blobs,
                              const Source& next_piece) {
  RETURN_IF_ERROR(table_.Write([&](Transaction& txn) -> absl::Status {
    ASSIGN_OR_RETURN(const auto evicted, ReserveBlobs(txn, blobs, limits_));
    for (const Digest& digest : evicted) RemoveAfterCommit(txn, digest);
    return absl::OkStatus();
  }));

  absl::Status status;
  size_t written = 0;
  for (; written < blobs.size(); ++written) {
    status = WriteBlob(blobs[written], next_piece);
    if (!status.ok()) break;
  }
  if (const absl::Status named =
          synced_ ? SyncFolder(folder_) : absl::OkStatus();
      !named.ok()) {
    status.Update(named);
    written = 0;
  }
  RETURN_IF_ERROR(table_.Write([&](Transaction& txn) {
    for (const BlobRef& blob : blobs.first(written)) MarkStored(txn, blob);
    for (const BlobRef& blob : blobs.subspan(written)) {
      ReleaseBlob(txn, blob.digest);
    }
  }));
  return status;
}

absl::StatusOr<UniqueFd> BlobStore::Open(const Digest& digest) {
  const fs::path path = PathOf(digest);
  UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.valid()) {
    if (IsFresh(digest)) return file;
    const absl::StatusOr<Digest> found = Digest::OfFile(file.get());
    if (found.ok() && *found == digest) return file;
  } else if (errno != ENOENT) {
    return CannotOpen(path);
  }
  const char* fault = file.valid() ? "damaged" : "missing";
  spdlog::warn("blob {} is {}", digest.hex(), fault);
  RETURN_IF_ERROR(table_.Write([&](Transaction& txn) {
    ForgetBlob(txn, digest);
    RemoveAfterCommit(txn, digest);
  }));
  return DataLoss("blob {} is {}", digest.hex(), fault);
}

// An upload of the same blob may slip in before this. Its row is then left
// without a file, which Open and FindMissing treat as any other loss.
void BlobStore::RemoveAfterCommit(Transaction& txn, const Digest& digest) {
  txn.AfterCommit([path = PathOf(digest)] { unlink(path.c_str()); });
}

absl::Status BlobStore::WriteBlob(const BlobRef& blob,
                                  const Source& next_piece) {
  ASSIGN_OR_RETURN(PendingFile file,
                   PendingFile::Create(PathOf(blob.digest), incoming()));
  Hasher hasher;
  for (int64_t left = blob.size; left > 0;) {
    ASSIGN_OR_RETURN(const std::string piece, next_piece());
    left -= std::ssize(piece);
    if (left < 0) return InvalidArgument("a blob is longer than was stated");
    hasher.Add(piece);
    RETURN_IF_ERROR(file.Append(piece));
  }
  if (hasher.Finish() != blob.digest) {
    return DataLoss("blob {} does not match its digest", blob.digest.hex());
  }
  RETURN_IF_ERROR(synced_ ? file.SyncAndCommit() : file.Commit());
  std::error_code ignored;
  const auto written = fs::last_write_time(PathOf(blob.digest), ignored);
  const std::lock_guard lock(mutex_);
  if (written_.size() >= kMostRemembered) written_.clear();
  written_[blob.digest] = written;
  return absl::OkStatus();
}

bool BlobStore::IsFresh(const Digest& digest) const {
  std::error_code ignored;
  const auto saved = fs::last_write_time(PathOf(digest), ignored);
  const std::lock_guard lock(mutex_);
  const auto known = written_.find(digest);
  return known != written_.end() && known->second == saved &&
         fs::file_time_type::clock::now() - saved < kFresh;
}

}  // namespace eyebake
