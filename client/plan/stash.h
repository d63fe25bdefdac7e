// Holds what grows with the roster outside the client's memory.

#ifndef EYEBAKE_CLIENT_PLAN_STASH_H_
#define EYEBAKE_CLIENT_PLAN_STASH_H_

#include <cstdint>
#include <string>

#include "absl/synchronization/mutex.h"
#include "common/files.h"

namespace eyebake {

// Strings in an unnamed temporary file. Where that cannot be made or has no
// room, they stay in memory. Thread-safe.
class Stash {
 public:
  class Ticket {
   private:
    friend class Stash;

    int64_t offset_ = 0;
    int64_t size_ = 0;
    // The bytes, if the file did not take them.
    std::string held_;
  };

  Stash();

  Ticket Put(std::string bytes);
  absl::StatusOr<std::string> Get(const Ticket& ticket) const;

 private:
  const UniqueFd file_;
  absl::Mutex mutex_;
  bool writable_ ABSL_GUARDED_BY(mutex_);
  int64_t end_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_STASH_H_
