// How long a client waits for a farm that does not answer.

#ifndef EYEBAKE_CLIENT_FARM_PATIENCE_H_
#define EYEBAKE_CLIENT_FARM_PATIENCE_H_

#include <algorithm>

#include "absl/time/time.h"

namespace eyebake {

// Counts from the first failure, not from the last answer: a client that was
// asleep or suspended in between has not been waiting.
class Patience {
 public:
  // An address that has never answered is probably wrong; one that has is
  // probably restarting.
  static constexpr absl::Duration kForNewFarm = absl::Seconds(4);
  static constexpr absl::Duration kForKnownFarm = absl::Minutes(5);

  void Heard() {
    known_ = true;
    first_failure_ = absl::InfiniteFuture();
  }

  // Notes a failure, and returns for how long there has been nothing else.
  absl::Duration Failed(absl::Time now) {
    first_failure_ = std::min(first_failure_, now);
    return now - first_failure_;
  }

  absl::Duration limit() const { return known_ ? kForKnownFarm : kForNewFarm; }

 private:
  bool known_ = false;
  absl::Time first_failure_ = absl::InfiniteFuture();
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_PATIENCE_H_
