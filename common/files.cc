#include "common/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "common/status.h"

namespace eyebake {

namespace fs = std::filesystem;

UniqueFd::~UniqueFd() {
  if (valid()) close(fd_);
}

absl::StatusOr<UniqueFd> OpenFile(const fs::path& path, int flags) {
  UniqueFd fd(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!fd.valid()) return ErrnoStatus(path.native());
  return fd;
}

absl::StatusOr<UniqueFd> NewScratchFile() {
  const char* folder = std::getenv("TMPDIR");
  std::string name = fmt::format(
      "{}/eyebake-XXXXXX", folder != nullptr && *folder != 0 ? folder : "/tmp");
  UniqueFd file(mkostemp(name.data(), O_CLOEXEC));
  if (!file.valid()) return ErrnoStatus("cannot make " + name);
  unlink(name.c_str());
  return file;
}

absl::Status WriteAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return ErrnoStatus("cannot write");
    if (count > 0) bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadAt(int fd, int64_t offset, int64_t size) {
  std::string bytes(size, '\0');
  for (int64_t done = 0; done < size;) {
    const ssize_t count = pread(fd, &bytes[done], size - done, offset + done);
    if (count == 0) return DataLoss("the file ends early");
    if (count < 0 && errno != EINTR) return ErrnoStatus("cannot read");
    if (count > 0) done += count;
  }
  return bytes;
}

absl::Status ForEachPiece(int fd, int64_t offset, int64_t size,
                          const ByteSink& sink) {
  constexpr int64_t kPieceBytes = 256 << 10;
  for (int64_t done = 0; done < size; done += kPieceBytes) {
    ASSIGN_OR_RETURN(
        const std::string piece,
        ReadAt(fd, offset + done, std::min(kPieceBytes, size - done)));
    RETURN_IF_ERROR(sink(piece));
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> FileSize(int fd) {
  struct stat info {};
  if (fstat(fd, &info) != 0) return ErrnoStatus("cannot stat");
  return info.st_size;
}

absl::StatusOr<std::string> ReadFile(const fs::path& path, int64_t max_bytes) {
  ASSIGN_OR_RETURN(const UniqueFd fd, OpenFile(path, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(fd.get()));
  // Pipes and /proc state no size, so the end of the file decides.
  std::string bytes;
  if (size <= max_bytes) bytes.reserve(size);
  std::array<char, 1 << 16> buffer;
  while (std::max(size, std::ssize(bytes)) <= max_bytes) {
    const ssize_t count = read(fd.get(), buffer.data(), buffer.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) return ErrnoStatus(path.native());
    if (count > 0) bytes.append(buffer.data(), count);
  }
  return InvalidArgument("{}: the file is over the limit of {} bytes",
                         path.native(), max_bytes);
}

absl::Status MakeFolders(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (!error) return absl::OkStatus();
  errno = error.value();
  return ErrnoStatus(fmt::format("cannot make the folder {}", path.native()));
}

absl::StatusOr<PendingFile> PendingFile::Create(fs::path path,
                                                const fs::path& draft_folder) {
  static std::atomic<int> counter = 0;
  RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  fs::path draft = (draft_folder.empty() ? path.parent_path() : draft_folder) /
                   fmt::format(".{}-{}{}", getpid(), ++counter, kDraftSuffix);
  UniqueFd fd(open(draft.c_str(),
                   O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                   0666));
  if (!fd.valid()) return ErrnoStatus(path.native());
  return PendingFile(std::move(path), std::move(draft), std::move(fd));
}

PendingFile::PendingFile(fs::path path, fs::path draft, UniqueFd fd)
    : path_(std::move(path)), draft_(std::move(draft)), fd_(std::move(fd)) {}

PendingFile::~PendingFile() {
  if (fd_.valid()) unlink(draft_.c_str());
}

absl::Status PendingFile::Append(std::string_view bytes) {
  return Annotate(WriteAll(fd_.get(), bytes), path_.native());
}

absl::Status PendingFile::Commit() {
  if (rename(draft_.c_str(), path_.c_str()) != 0) {
    return ErrnoStatus(path_.native());
  }
  fd_ = UniqueFd();
  return absl::OkStatus();
}

absl::Status PendingFile::SyncAndCommit() {
  if (fsync(fd_.get()) != 0) return ErrnoStatus(path_.native());
  return Commit();
}

void RemoveAbandonedDrafts(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    const std::string name = it->path().filename();
    if (!name.starts_with('.') || !name.ends_with(kDraftSuffix)) continue;
    const pid_t writer = std::atoi(&name[1]);
    if (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH) {
      unlink(it->path().c_str());
    }
  }
}

absl::Status WriteFile(const fs::path& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path));
  RETURN_IF_ERROR(file.Append(bytes));
  return file.Commit();
}

absl::Status SyncFolder(const fs::path& folder) {
  ASSIGN_OR_RETURN(const UniqueFd fd, OpenFile(folder.empty() ? "." : folder,
                                               O_RDONLY | O_DIRECTORY));
  if (fsync(fd.get()) != 0) return ErrnoStatus(folder.native());
  return absl::OkStatus();
}

}  // namespace eyebake
