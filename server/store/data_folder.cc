#include "server/store/data_folder.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cstdint>

#include "common/status.h"

namespace eyebake {
namespace {

struct FileSystem {
  uint32_t magic;
  const char* name;
};

constexpr FileSystem kNetworkFileSystems[] = {
    {NFS_SUPER_MAGIC, "NFS"},
    {SMB_SUPER_MAGIC, "SMB"},
    {SMB2_SUPER_MAGIC, "SMB"},
    {CIFS_SUPER_MAGIC, "SMB"},
    {V9FS_MAGIC, "9P, as a Windows drive is under WSL"},
    {CEPH_SUPER_MAGIC, "CephFS"},
    {AFS_SUPER_MAGIC, "AFS"},
    {AFS_FS_MAGIC, "AFS"},
    {0x0BD00BD0, "Lustre"},
    {0x47504653, "GPFS"}};

}  // namespace

absl::Status DataFolder::Prepare() const {
  RETURN_IF_ERROR(MakeFolders(root));
  struct statfs info {};
  if (statfs(root.c_str(), &info) != 0) return ErrnoStatus(root.native());
  for (const auto& [magic, name] : kNetworkFileSystems) {
    if (magic != static_cast<uint32_t>(info.f_type)) continue;
    return FailedPrecondition(
        "{} is on a network file system ({}), where SQLite can lose commits; "
        "give --data a folder on a local disk",
        root.native(), name);
  }
  return absl::OkStatus();
}

absl::Status DataFolder::CheckExists() const {
  std::error_code ignored;
  if (exists(table(), ignored)) return absl::OkStatus();
  return NotFound("{} holds no job table; is it the right folder?",
                  root.native());
}

absl::StatusOr<UniqueFd> DataFolder::Lock() const {
  RETURN_IF_ERROR(Prepare());
  ASSIGN_OR_RETURN(UniqueFd lock, OpenFile(root, O_RDONLY | O_DIRECTORY));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    return FailedPrecondition(
        "another eyebake-server is using {}; stop it, or give --data another "
        "folder",
        root.native());
  }
  return lock;
}

absl::Status WriteSecretFile(const std::filesystem::path& path,
                             std::string_view bytes) {
  RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  const mode_t earlier = umask(0077);
  absl::Status status = WriteFile(path, bytes);
  umask(earlier);
  return status;
}

}  // namespace eyebake
