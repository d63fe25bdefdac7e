// Writes single files of OUT.

#ifndef EYEBAKE_CLIENT_FETCH_OUT_FILE_H_
#define EYEBAKE_CLIENT_FETCH_OUT_FILE_H_

#include <filesystem>
#include <functional>
#include <string_view>

#include "common/digest.h"
#include "common/files.h"

namespace eyebake {

// A failure to write in OUT as InvalidArgument: it is no fault of the farm's.
absl::Status BlameOut(const absl::Status& status);

bool Holds(const std::filesystem::path& path, const BlobRef& blob);

// Leaves a file that holds these bytes already as it is.
absl::Status WriteIfChanged(const std::filesystem::path& path,
                            std::string_view bytes);
// The same for bytes that are never held whole. `pour` may be called twice.
absl::Status WriteIfChanged(
    const std::filesystem::path& path,
    const std::function<absl::Status(const ByteSink&)>& pour);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_OUT_FILE_H_
