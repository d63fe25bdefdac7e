#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/bytes.h"
#include "common/wire/ports.h"
#include "worker/game/game_file.h"
#include "worker/io/job_io.h"

namespace eyebake {
namespace {

// An image whose .anim failed keeps its lights, as it keeps its frames.
absl::Status WriteLights(const GameFileJob& job, std::string_view original,
                         JobIo& io) {
  std::map<int, FrameShifts> images;
  for (size_t i = 0; i < job.images.size(); ++i) {
    const std::string input = port::OfPose(port::kShifts, i);
    if (!io.Has(input)) continue;
    ASSIGN_OR_RETURN(const std::string shifts, io.Read(input));
    for (ByteReader reader(shifts); reader.remaining() > 0;) {
      const glm::ivec2 shift{reader.Read<int32_t>(), reader.Read<int32_t>()};
      images[job.images[i]].push_back(
          glm::clamp(shift, -kMaxImageSide, kMaxImageSide));
    }
  }
  const absl::StatusOr<std::string> lights = ShiftLights(original, images);
  if (!lights.ok()) return Annotate(lights.status(), job.file.path);
  return io.Publish(job.file.path, *lights);
}

}  // namespace

absl::Status Run(const GameFileJob& job, JobIo& io) {
  const GameFile& file = job.file;
  ASSIGN_OR_RETURN(const std::string original, io.Read(port::kOriginal));
  if (file.format == GameFile::Format::kLights)
    return WriteLights(job, original, io);
  std::vector<BakedUnit> units(job.units.size());
  for (size_t i = 0; i < units.size(); ++i) {
    ASSIGN_OR_RETURN(
        units[i], ReadUnit(io, port::OfUnit(i), job.units[i], /*drawn=*/true));
  }
  ASSIGN_OR_RETURN(const RewrittenFile rewritten,
                   RewriteGameFile(file, original, units));
  RETURN_IF_ERROR(io.Publish(file.path, rewritten.bytes));
  std::string shifts;
  for (const glm::ivec2 shift : rewritten.shifts)
    AppendBytes<glm::ivec2>(shift, shifts);
  RETURN_IF_ERROR(io.Write(port::kShifts, shifts));
  if (rewritten.warnings.empty()) return absl::OkStatus();
  return io.Publish(file.path + std::string(port::kWarningsSuffix),
                    absl::StrJoin(rewritten.warnings, "\n"));
}

}  // namespace eyebake
