#include "tests/support/disk_fault/disk_fault.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace eyebake {
namespace {

char watched[PATH_MAX];
std::atomic<int> calls_left = 0;
std::atomic<bool> fired = false;
std::atomic<unsigned> pretended_type = 0;

bool Fails(const char* path) {
  if (calls_left <= 0 ||
      std::strncmp(path, watched, std::strlen(watched)) != 0 ||
      --calls_left != 0) {
    return false;
  }
  fired = true;
  if (const char* mark = std::getenv("DISK_FAULT_MARK"))
    close(creat(mark, 0600));
  if (std::getenv("DISK_FAULT_KILL") != nullptr) raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

bool Fails(int fd) {
  if (calls_left <= 0) return false;
  char link[32];
  char path[PATH_MAX] = {};
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, path, sizeof path - 1) > 0 && Fails(path);
}

[[gnu::constructor]] void ArmFromEnvironment() {
  const char* folder = std::getenv("DISK_FAULT_FOLDER");
  const char* call = std::getenv("DISK_FAULT_AT");
  if (folder != nullptr && call != nullptr)
    ArmDiskFault(folder, std::atoi(call));
}

}  // namespace

void ArmDiskFault(const char* folder, int call) {
  calls_left = 0;
  std::snprintf(watched, sizeof watched, "%s", folder);
  fired = false;
  calls_left = call;
}

bool DiskFaultFired() { return fired; }

void PretendFileSystem(unsigned magic) { pretended_type = magic; }

}  // namespace eyebake

using eyebake::Fails;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int fd, const void* data, size_t size) {
  return Fails(fd) ? -1 : syscall(SYS_write, fd, data, size);
}

ssize_t pwrite64(int fd, const void* data, size_t size, off64_t offset) {
  return Fails(fd) ? -1 : syscall(SYS_pwrite64, fd, data, size, offset);
}

// No test cuts the power, so a sync that succeeds need not wait for the disk.
int fsync(int fd) { return Fails(fd) ? -1 : 0; }
int fdatasync(int fd) { return Fails(fd) ? -1 : 0; }

int rename(const char* from, const char* to) noexcept {
  return Fails(to) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int statfs(const char* path, struct statfs* info) noexcept {
  const int result = syscall(SYS_statfs, path, info);
  if (eyebake::pretended_type != 0) info->f_type = eyebake::pretended_type;
  return result;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
