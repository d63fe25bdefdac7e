#include "client/out/out_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "client/out/adopt.h"
#include "client/text/text.h"
#include "common/digest.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

std::string HowToKeep(const std::filesystem::path& edited) {
  const bool is_model = edited.extension() == ".glb";
  if (!is_model && edited.extension() != ".png") return "";
  return fmt::format(
      ". To make the edit last, name a copy of {} as the unit's `{}`: see "
      "docs/corrections.md",
      is_model ? "a pose's .glb" : "eye/color.png",
      is_model ? "model" : "retouch");
}

namespace fs = std::filesystem;

// Unlike a process id, a lock tells of an owner on another machine too.
absl::StatusOr<UniqueFd> Claim(const fs::path& folder) {
  ASSIGN_OR_RETURN(UniqueFd lock, OpenFile(folder / "lock", O_RDWR | O_CREAT));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    return ErrnoStatus(folder.native());
  return lock;
}

void RemoveAbandoned(const fs::path& parent) {
  std::error_code error;
  for (fs::directory_iterator it(parent, error), end; !error && it != end;
       it.increment(error)) {
    std::error_code ignored;
    if (Claim(*it).ok()) {
      fs::remove_all(*it, ignored);
    }
  }
}

fs::path PartsFolder(const fs::path& root) {
  return root / kRecordsFolder / "parts";
}

absl::StatusOr<UniqueFd> Lock(const fs::path& root) {
  RETURN_IF_ERROR(MakeFolders(PartsFolder(root)));
  ASSIGN_OR_RETURN(UniqueFd lock,
                   OpenFile(root / kRecordsFolder / "lock", O_RDWR | O_CREAT));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno == EWOULDBLOCK) {
    fmt::print(stderr, "another eyebake is writing {}; waiting for it\n",
               Printable(root.native()));
    if (TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX)) == 0) return lock;
  }
  return ErrnoStatus("cannot lock " + root.native());
}

}  // namespace

uint64_t PathKey(const std::filesystem::path& path) {
  std::error_code ignored;
  const Digest digest =
      Digest::Of(weakly_canonical(absolute(path, ignored), ignored).native());
  return std::stoull(digest.hex().substr(0, 2 * sizeof(uint64_t)), nullptr, 16);
}

absl::StatusOr<Drafts> Drafts::Create(const fs::path& out) {
  const fs::path parent = out / kRecordsFolder / "drafts";
  RemoveAbandoned(parent);
  fs::path folder = parent / RandomToken();
  RETURN_IF_ERROR(BlameOut(MakeFolders(folder)));
  absl::StatusOr<UniqueFd> lock = Claim(folder);
  RETURN_IF_ERROR(BlameOut(lock.status()));
  return Drafts(std::move(folder), *std::move(lock));
}

Drafts::~Drafts() {
  if (!lock_.valid()) return;
  // A network share keeps a file that is open.
  lock_ = UniqueFd();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Drafts::NewPath() { return folder_ / std::to_string(++count_); }

absl::StatusOr<fs::path> Drafts::Write(std::string_view bytes) {
  fs::path path = NewPath();
  RETURN_IF_ERROR(BlameOut(WriteFile(path, bytes)));
  return path;
}

absl::Status BlameOut(const absl::Status& status) {
  return status.ok() ? status : InvalidArgument("{}", Message(status));
}

absl::Status OutFolder::CheckWritable(const fs::path& root) {
  if (root.empty()) return InvalidArgument("-o is empty; give it a folder");
  const absl::Status status =
      PendingFile::Create(root / kRecordsFolder).status();
  if (status.ok()) return status;
  return InvalidArgument("{}; give -o a folder that you can write",
                         Message(status));
}

absl::StatusOr<OutFolder> OutFolder::Open(OutOptions options) {
  RETURN_IF_ERROR(CheckWritable(options.root));
  absl::StatusOr<UniqueFd> lock = Lock(options.root);
  RETURN_IF_ERROR(BlameOut(lock.status()));
  RemoveAbandonedDrafts(options.root);
  RemoveAbandonedDrafts(PartsFolder(options.root));
  OutFolder out(std::move(options), *std::move(lock));
  // The report's record comes last, so an adoption that is cut short is redone.
  if (std::error_code ignored;
      !fs::exists(out.RecordPath(kReportPart), ignored)) {
    RETURN_IF_ERROR(AdoptUnrecordedFiles(out.root(), [&](const Record& record) {
      return fs::exists(out.RecordPath(record.part), ignored)
                 ? absl::OkStatus()
                 : out.Write(record);
    }));
  }
  return out;
}

fs::path OutFolder::PathOf(const Record& record,
                           const std::string& file) const {
  return record.part.starts_with('.') ? root() / file
                                      : root() / record.part / file;
}

fs::path OutFolder::RecordPath(const std::string& part) const {
  return PartsFolder(root()) / (part + ".json");
}

absl::StatusOr<Record> OutFolder::Read(const std::string& part) const {
  ASSIGN_OR_RETURN(Record record, ReadRecord(RecordPath(part)));
  // Where letter case does not count, this may be the record of `Tank`.
  if (CaselessName(record.part) != CaselessName(part)) return Record{part};
  return record;
}

absl::Status OutFolder::Write(const Record& record) const {
  return BlameOut(WriteFile(RecordPath(record.part), EncodeRecord(record)));
}

std::vector<std::string> OutFolder::Parts() const {
  std::vector<std::string> parts;
  std::error_code error;
  for (fs::directory_iterator it(PartsFolder(root()), error), end;
       !error && it != end; it.increment(error)) {
    if (it->path().extension() == ".json") parts.push_back(it->path().stem());
  }
  std::ranges::sort(parts);
  return parts;
}

bool OutFolder::IsIntact(const Record& record, const std::string& file) const {
  const auto entry = record.files.find(file);
  if (entry == record.files.end()) return false;
  const std::string found = DigestOfFile(PathOf(record, file));
  return !found.empty() && (found == entry->second.digest ||
                            found == entry->second.pending_digest);
}

std::optional<std::string> OutFolder::Objection(const Record& record,
                                                const std::string& file) const {
  const fs::path path = PathOf(record, file);
  if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored)))
    return std::nullopt;
  if (options_.inputs.contains(PathKey(path))) {
    return fmt::format("{} is an input; give -o another folder", path.native());
  }
  if (options_.force || IsIntact(record, file)) return std::nullopt;
  constexpr char kAdvice[] = "move it away, or give --force to replace it";
  if (!record.files.contains(file))
    return fmt::format("{} was not written by eyebake; {}", path.native(),
                       kAdvice);
  return fmt::format("{} was edited after eyebake wrote it; {}{}",
                     path.native(), kAdvice, HowToKeep(path));
}

}  // namespace eyebake
