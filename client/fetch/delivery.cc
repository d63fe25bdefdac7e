#include "client/fetch/delivery.h"

#include "common/digest.h"
#include "common/status.h"

namespace eyebake {

std::filesystem::path Delivery::PathOf(const std::string& file,
                                       const OutFolder& out) const {
  const auto draft = update.drafts.find(file);
  return draft != update.drafts.end() ? draft->second
                                      : out.PathOf(update.after, file);
}

absl::StatusOr<std::string> Delivery::Read(const std::string& file,
                                           const OutFolder& out) const {
  absl::StatusOr<std::string> bytes = ReadFile(PathOf(file, out));
  RETURN_IF_ERROR(BlameOut(bytes.status()));
  return bytes;
}

absl::Status Delivery::Replace(const std::string& file, std::string_view bytes,
                               const OutFolder& out, Drafts& drafts) {
  const std::string& digest = update.after.files[file].digest =
      Digest::Of(bytes).hex();
  update.drafts.erase(file);
  if (digest == DigestOfFile(out.PathOf(update.after, file)))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(update.drafts[file], drafts.Write(bytes));
  return absl::OkStatus();
}

}  // namespace eyebake
