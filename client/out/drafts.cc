#include "client/out/drafts.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <string>

#include "client/out/record.h"
#include "common/digest.h"
#include "common/status.h"

namespace eyebake {
namespace {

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

}  // namespace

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

}  // namespace eyebake
