// Text that one machine makes and another prints or opens.

#ifndef EYEBAKE_COMMON_NAMES_H_
#define EYEBAKE_COMMON_NAMES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace eyebake {

// InvalidArgument, naming `what`, unless `text` is one line of valid UTF-8.
absl::Status CheckPlainText(std::string_view what, std::string_view text,
                            size_t max_bytes = 200);

// Valid UTF-8 that cannot steer a terminal: other bytes, and control characters
// except newlines and tabs, become '?'.
std::string Printable(std::string_view text);

// "1 pose", "2 poses".
std::string Counted(size_t count, std::string_view noun);

// Whether `path` stays below the folder that it is joined to: relative, with
// forward slashes, and with no empty, "." or ".." part.
bool IsContainedPath(std::string_view path);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_NAMES_H_
