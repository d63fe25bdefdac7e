#include "absl/strings/str_join.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/export/game/game_file.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"

namespace eyebake {
namespace {

std::string EncodeShifts(const FrameShifts& shifts) {
  v1::FrameShifts message;
  for (const glm::ivec2 shift : shifts) {
    message.add_shifts(shift.x);
    message.add_shifts(shift.y);
  }
  return message.SerializeAsString();
}

absl::StatusOr<FrameShifts> ReadShifts(const JobIo& io,
                                       std::string_view input) {
  ASSIGN_OR_RETURN(const auto message, io.ReadMessage<v1::FrameShifts>(input));
  FrameShifts shifts;
  for (int i = 0; i + 1 < message.shifts_size(); i += 2) {
    shifts.push_back(
        glm::clamp(glm::ivec2(message.shifts(i), message.shifts(i + 1)),
                   -kMaxImageSide, kMaxImageSide));
  }
  return shifts;
}

// An image whose .anim failed keeps its lights, as it keeps its frames.
absl::Status WriteLights(const v1::GameFileJob& job, std::string_view original,
                         JobIo& io) {
  std::map<int, FrameShifts> images;
  for (int i = 0; i < job.images_size(); ++i) {
    const std::string input = port::OfPose(port::kShifts, i);
    if (!io.Has(input)) continue;
    ASSIGN_OR_RETURN(images[job.images(i)], ReadShifts(io, input));
  }
  const absl::StatusOr<std::string> lights = ShiftLights(original, images);
  if (!lights.ok()) return Annotate(lights.status(), job.file().path());
  return io.Publish(job.file().path(), *lights);
}

}  // namespace

absl::Status RunGameFileJob(const v1::GameFileJob& job, JobIo& io) {
  const GameFile file = FromProto(job.file());
  ASSIGN_OR_RETURN(const std::string original, io.Read(port::kOriginal));
  if (file.format == GameFile::Format::kLights) {
    return WriteLights(job, original, io);
  }
  std::vector<BakedUnit> units(job.units_size());
  for (int i = 0; i < job.units_size(); ++i) {
    ASSIGN_OR_RETURN(units[i], ReadUnit(io, port::OfUnit(i), job.units(i)));
  }
  ASSIGN_OR_RETURN(const RewrittenFile rewritten,
                   RewriteGameFile(file, original, units));
  RETURN_IF_ERROR(io.Publish(file.path, rewritten.bytes));
  RETURN_IF_ERROR(io.Write(port::kShifts, EncodeShifts(rewritten.shifts)));
  if (rewritten.warnings.empty()) return absl::OkStatus();
  return io.Publish(file.path + std::string(port::kWarningsSuffix),
                    absl::StrJoin(rewritten.warnings, "\n"));
}

}  // namespace eyebake
