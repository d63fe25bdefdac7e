// The list of a batch's files.

#ifndef EYEBAKE_CLIENT_FARM_MANIFEST_H_
#define EYEBAKE_CLIENT_FARM_MANIFEST_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/plan/stash.h"
#include "common/digest.h"
#include "proto/forward.h"

namespace eyebake {

// Only one part of it is ever in memory.
class Manifest {
 public:
  // OUT/folder/name, which is known to stay inside OUT.
  struct File {
    std::string folder;
    std::string name;
    BlobRef blob;
    // It was made without the result of a job that failed.
    bool partial = false;
  };

  void Append(const v1::Manifest& part);

  // Empty if the batch's client gave none.
  v1::Origin origin() const;

  // A folder's files come together, in the order of their jobs. An error of
  // `take` ends the call, and so does a file that is not fit to take.
  absl::Status ForEach(
      const std::function<absl::Status(const File&)>& take) const;
  // Whether every file is fit.
  absl::Status Check() const;

 private:
  std::unique_ptr<Stash> stash_ = std::make_unique<Stash>();
  std::vector<Stash::Ticket> parts_;
  std::string origin_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_MANIFEST_H_
