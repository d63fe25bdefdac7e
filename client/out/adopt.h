// Migrates an OUT of format 1, which has no records.

#ifndef EYEBAKE_CLIENT_OUT_ADOPT_H_
#define EYEBAKE_CLIENT_OUT_ADOPT_H_

#include <filesystem>
#include <functional>

#include "client/out/record.h"

namespace eyebake {

// Gives `take` a record of each part whose files are recognisably eyebake's,
// and last of all, in any case, the report's.
absl::Status AdoptUnrecordedFiles(
    const std::filesystem::path& out,
    const std::function<absl::Status(const Record&)>& take);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_ADOPT_H_
