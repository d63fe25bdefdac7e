#include "absl/strings/str_join.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/export/game/game_file.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"

namespace eyebake {

absl::Status RunGameFileJob(const v1::GameFileJob& job, JobIo& io) {
  const GameFile file = FromProto(job.file());
  std::vector<BakedUnit> units(job.units_size());
  for (int i = 0; i < job.units_size(); ++i) {
    ASSIGN_OR_RETURN(units[i], ReadUnit(io, port::OfUnit(i), job.units(i)));
  }
  ASSIGN_OR_RETURN(const std::string original, io.Read(port::kOriginal));
  ASSIGN_OR_RETURN(const RewrittenFile rewritten,
                   RewriteGameFile(file, original, units));
  RETURN_IF_ERROR(io.Publish(file.path, rewritten.bytes));
  if (rewritten.warnings.empty()) return absl::OkStatus();
  return io.Publish(file.path + std::string(port::kWarningsSuffix),
                    absl::StrJoin(rewritten.warnings, "\n"));
}

}  // namespace eyebake
