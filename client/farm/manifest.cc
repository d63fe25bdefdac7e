#include "client/farm/manifest.h"

#include "common/names.h"
#include "common/rpc/blob_transfer.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

absl::StatusOr<Manifest::File> ParseFile(const v1::NamedBlob& file) {
  const std::string& path = file.name();
  const size_t slash = path.find('/');
  if (!IsContainedPath(path) || slash == std::string::npos ||
      path.starts_with('.')) {
    return PermissionDenied(
        "the farm sent the path '{}', which is not in a unit's folder; "
        "nothing was written",
        Printable(path));
  }
  ASSIGN_OR_RETURN(BlobRef blob, ParseBlob(file.blob()));
  return Manifest::File{path.substr(0, slash), path.substr(slash + 1),
                        std::move(blob), file.partial()};
}

}  // namespace

void Manifest::Append(const v1::Manifest& part) {
  origin_ += part.origin().SerializeAsString();
  if (!part.files().empty())
    parts_.push_back(stash_->Put(part.SerializeAsString()));
}

v1::Origin Manifest::origin() const {
  v1::Origin origin;
  origin.ParseFromString(origin_);
  return origin;
}

absl::Status Manifest::ForEach(
    const std::function<absl::Status(const File&)>& take) const {
  for (const Stash::Ticket& ticket : parts_) {
    ASSIGN_OR_RETURN(const std::string bytes, stash_->Get(ticket));
    v1::Manifest part;
    if (!part.ParseFromString(bytes)) {
      return Internal("the manifest's temporary file is damaged");
    }
    for (const v1::NamedBlob& entry : part.files()) {
      ASSIGN_OR_RETURN(const File file, ParseFile(entry));
      RETURN_IF_ERROR(take(file));
    }
  }
  return absl::OkStatus();
}

absl::Status Manifest::Check() const {
  return ForEach([](const File&) { return absl::OkStatus(); });
}

}  // namespace eyebake
