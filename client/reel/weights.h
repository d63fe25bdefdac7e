// Reads --weight, for `rank` and `reel`.

#ifndef EYEBAKE_CLIENT_REEL_WEIGHTS_H_
#define EYEBAKE_CLIENT_REEL_WEIGHTS_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "client/director/director.h"

namespace eyebake {

// The default weights, changed by each FEATURE=NUMBER of `settings`. One text
// may hold several, parted by commas.
absl::StatusOr<Features> ParseWeights(std::span<const std::string> settings);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_WEIGHTS_H_
