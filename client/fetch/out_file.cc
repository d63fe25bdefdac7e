#include "client/fetch/out_file.h"

#include <fcntl.h>

#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;
using Pourer = std::function<absl::Status(const ByteSink&)>;

absl::Status Write(const fs::path& path, const Pourer& pour) {
  ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path));
  RETURN_IF_ERROR(
      pour([&](std::string_view piece) { return file.Append(piece); }));
  return file.Commit();
}

}  // namespace

absl::Status BlameOut(const absl::Status& status) {
  return status.ok() ? status : InvalidArgument("{}", Message(status));
}

bool Holds(const fs::path& path, const BlobRef& blob) {
  const absl::StatusOr<UniqueFd> file = OpenFile(path, O_RDONLY | O_NONBLOCK);
  if (!file.ok() || FileSize(file->get()).value_or(-1) != blob.size)
    return false;
  const absl::StatusOr<Digest> digest = Digest::OfFile(file->get());
  return digest.ok() && *digest == blob.digest;
}

absl::Status WriteIfChanged(const fs::path& path, std::string_view bytes) {
  return WriteIfChanged(path,
                        [&](const ByteSink& sink) { return sink(bytes); });
}

absl::Status WriteIfChanged(const fs::path& path, const Pourer& pour) {
  Hasher hasher;
  int64_t size = 0;
  RETURN_IF_ERROR(BlameOut(pour([&](std::string_view piece) {
    hasher.Add(piece);
    size += std::ssize(piece);
    return absl::OkStatus();
  })));
  if (Holds(path, {hasher.Finish(), size})) return absl::OkStatus();
  return BlameOut(Write(path, pour));
}

}  // namespace eyebake
