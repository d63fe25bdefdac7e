// Packs a unit's eye frames into texture atlas pages.

#ifndef EYEBAKE_WORKER_EXPORT_ATLAS_H_
#define EYEBAKE_WORKER_EXPORT_ATLAS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/export/baked_unit.h"
#include "worker/export/sheet.h"

namespace eyebake {

inline constexpr int kMaxAtlasSide = 4096;

// Emits each page's picture per layer and its TexturePacker JSON, and returns
// the paths of the latter. InvalidArgument if a frame is larger than a page.
absl::StatusOr<std::vector<std::string>> WriteAtlas(
    const UnitSpec& spec, const FrameGrid& eye,
    const std::function<absl::Status(OutputFile)>& emit);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_ATLAS_H_
