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

// The name of a network file system, or null for any other.
const char* NetworkFileSystem(uint32_t magic) {
  switch (magic) {
    case NFS_SUPER_MAGIC:
      return "NFS";
    case SMB_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
      return "SMB";
    case V9FS_MAGIC:
      return "9P, as a Windows drive is under WSL";
    case CEPH_SUPER_MAGIC:
      return "CephFS";
    case AFS_SUPER_MAGIC:
    case AFS_FS_MAGIC:
      return "AFS";
    case 0x0BD00BD0:
      return "Lustre";
    case 0x47504653:
      return "GPFS";
    default:
      return nullptr;
  }
}

}  // namespace

absl::Status DataFolder::Prepare() const {
  RETURN_IF_ERROR(MakeFolders(root));
  struct statfs info {};
  if (statfs(root.c_str(), &info) != 0) return ErrnoStatus(root.native());
  if (const char* name = NetworkFileSystem(info.f_type)) {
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
