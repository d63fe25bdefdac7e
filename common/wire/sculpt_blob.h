// An artist's mesh as a blob.

#ifndef EYEBAKE_COMMON_WIRE_SCULPT_BLOB_H_
#define EYEBAKE_COMMON_WIRE_SCULPT_BLOB_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/sculpt.h"

namespace eyebake {

std::string EncodeSculpt(const Sculpt& sculpt);

// The bytes are untrusted: what comes back has passed CheckSculpt().
absl::StatusOr<Sculpt> DecodeSculpt(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_SCULPT_BLOB_H_
