// Packs a unit's eye frames into texture atlas pages.

#ifndef EYEBAKE_WORKER_ASSEMBLE_ATLAS_H_
#define EYEBAKE_WORKER_ASSEMBLE_ATLAS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/unit_spec.h"
#include "worker/assemble/sheet.h"
#include "worker/io/job_io.h"

namespace eyebake {

inline constexpr int kMaxAtlasSide = 4096;

// Publishes each page's picture per layer and its TexturePacker JSON, and
// returns the paths of the latter. InvalidArgument if a frame is larger than a
// page.
absl::StatusOr<std::vector<std::string>> WriteAtlas(const UnitSpec& spec,
                                                    const FrameGrid& eye,
                                                    JobIo& io);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_ATLAS_H_
