#include "server/store/backup.h"

#include <fcntl.h>

#include "absl/time/clock.h"
#include "common/digest.h"
#include "server/table/batches.h"
#include "server/table/leases.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

absl::Status CopyDurably(const fs::path& from, const fs::path& to) {
  ASSIGN_OR_RETURN(const UniqueFd source, OpenFile(from, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(source.get()));
  ASSIGN_OR_RETURN(PendingFile copy, PendingFile::Create(to));
  RETURN_IF_ERROR(
      ForEachPiece(source.get(), 0, size,
                   [&](std::string_view piece) { return copy.Append(piece); }));
  RETURN_IF_ERROR(copy.SyncAndCommit());
  return SyncFolder(to.parent_path());
}

absl::Status CopyBlobs(Connection& snapshot, const DataFolder& from,
                       const DataFolder& to) {
  for (const std::string& hex :
       snapshot.All<std::string>("SELECT digest FROM blobs WHERE stored")) {
    ASSIGN_OR_RETURN(const Digest digest, Digest::Parse(hex));
    absl::Status copied =
        CopyDurably(from.blobs() / digest.hex(), to.blobs() / digest.hex());
    // One that was evicted since the snapshot is baked again if it is needed.
    if (!copied.ok() && !absl::IsNotFound(copied)) return copied;
  }
  return snapshot.TakeError();
}

absl::Status CopyCertificate(const DataFolder& from, const DataFolder& to) {
  const absl::StatusOr<std::string> key = ReadFile(from.private_key());
  if (absl::IsNotFound(key.status())) return absl::OkStatus();
  RETURN_IF_ERROR(key.status());
  RETURN_IF_ERROR(WriteSecretFile(to.private_key(), *key));
  return CopyDurably(from.certificate(), to.certificate());
}

// The table gets its name last, so a copy that was cut short is no data folder.
absl::Status CopyState(const DataFolder& from, const DataFolder& to,
                       const std::function<void(Transaction&)>& adjust) {
  RETURN_IF_ERROR(from.CheckExists());
  std::error_code error;
  if (fs::exists(to.table(), error)) {
    return FailedPrecondition(
        "{} holds a job table already; move it away, or name a new folder",
        to.root.native());
  }
  // SQLite would replay it onto the copy.
  if (const fs::path log = to.table() += "-wal"; fs::exists(log, error)) {
    return FailedPrecondition(
        "{} belongs to another job table; move it away too, or name a new "
        "folder",
        log.native());
  }
  RETURN_IF_ERROR(MakeFolders(to.root));
  const fs::path draft = fs::absolute(to.root / "unfinished.sqlite", error);
  fs::remove(draft, error);
  {
    // Opened as it is: a backup may be read-only, and a running server older.
    ASSIGN_OR_RETURN(const auto source, Connection::Open(from.table()));
    source->Run("VACUUM INTO ?", draft.native());
    RETURN_IF_ERROR(source->TakeError());
  }
  {
    ASSIGN_OR_RETURN(const auto snapshot, OpenJobTable(draft));
    // With a write-ahead log, even reading it would need a writable folder.
    snapshot->RunScript("PRAGMA journal_mode = DELETE");
    Metrics unused;
    Transaction txn{*snapshot, unused, absl::ToUnixMillis(absl::Now())};
    adjust(txn);
    RETURN_IF_ERROR(CopyBlobs(*snapshot, from, to));
  }
  RETURN_IF_ERROR(CopyCertificate(from, to));
  RETURN_IF_ERROR(CopyDurably(draft, to.table()));
  fs::remove(draft, error);
  return absl::OkStatus();
}

}  // namespace

absl::Status BackUp(const DataFolder& from, const DataFolder& to) {
  return CopyState(from, to, [](Transaction&) {});
}

absl::Status Restore(const DataFolder& from, const DataFolder& to,
                     OldTokens tokens) {
  ASSIGN_OR_RETURN(const UniqueFd lock, to.Lock());
  return CopyState(from, to, [tokens](Transaction& txn) {
    ExpireLeases(txn, txn.db.All<std::string>("SELECT token FROM leases"));
    RetireBatchIds(txn);
    if (tokens == OldTokens::kRevoke)
      txn.db.Run("UPDATE tokens SET revoked = 1");
  });
}

}  // namespace eyebake
