// Files that are being made, and are not yet in their places.

#ifndef EYEBAKE_CLIENT_OUT_DRAFTS_H_
#define EYEBAKE_CLIENT_OUT_DRAFTS_H_

#include <filesystem>
#include <string_view>

#include "common/files.h"

namespace eyebake {

// A folder of its own within OUT, which goes with this object. That of a
// process that was killed goes when the next is made.
class Drafts {
 public:
  static absl::StatusOr<Drafts> Create(const std::filesystem::path& out);

  Drafts(Drafts&&) = default;
  ~Drafts();

  std::filesystem::path NewPath();
  absl::StatusOr<std::filesystem::path> Write(std::string_view bytes);

 private:
  Drafts(std::filesystem::path folder, UniqueFd lock)
      : folder_(std::move(folder)), lock_(std::move(lock)) {}

  std::filesystem::path folder_;
  UniqueFd lock_;
  int count_ = 0;
};

// A failure to write in OUT as InvalidArgument: it is no fault of the farm's.
absl::Status BlameOut(const absl::Status& status);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_DRAFTS_H_
