#include "server/rpc/compatibility.h"

#include <algorithm>

#include "common/names.h"
#include "common/outputs.h"
#include "common/status.h"
#include "common/version/version.h"
#include "common/wire/jobs.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

template <typename Job>
bool IsKnownAs(const v1::Node& node) {
  return !absl::IsUnimplemented(Decode<Job>(node.settings()).status());
}

bool HasKnownSettings(const v1::Node& node) {
  switch (node.kind()) {
    case v1::JOB_KIND_CALIBRATE:
      return IsKnownAs<CalibrateJob>(node);
    case v1::JOB_KIND_RECONSTRUCT:
      return IsKnownAs<ReconstructJob>(node);
    case v1::JOB_KIND_DRAW:
      return IsKnownAs<DrawJob>(node);
    case v1::JOB_KIND_ASSEMBLE:
      return IsKnownAs<AssembleJob>(node);
    case v1::JOB_KIND_GAME_FILE:
      return IsKnownAs<GameFileJob>(node);
    case v1::JOB_KIND_SHOT:
      return IsKnownAs<ShotJob>(node);
    case v1::JOB_KIND_EXPORT: {
      const absl::StatusOr<ExportJob> job = Decode<ExportJob>(node.settings());
      return job.ok() ? FindOutput(job->output) != nullptr
                      : IsKnownAs<ExportJob>(node);
    }
    default:
      return false;
  }
}

}  // namespace

absl::Status CheckUnderstood(const v1::SubmitRequest& request) {
  constexpr size_t kMaxVersionBytes = 100;
  if (request.GetReflection()->GetUnknownFields(request).empty() &&
      std::ranges::all_of(request.nodes(), HasKnownSettings))
    return absl::OkStatus();
  // A client that gives no version is older than any that does.
  if (request.version().empty()) {
    return InvalidArgument(
        "the farm runs {}, which takes no batches of eyebake 0.1.0; upgrade "
        "the client",
        VersionLine("eyebake-server"));
  }
  return absl::UnimplementedError(
      fmt::format("the batch has a setting of {} that the farm's {} does not "
                  "know; upgrade the farm, or leave the new key out",
                  Printable(request.version().substr(0, kMaxVersionBytes)),
                  VersionLine("eyebake-server")));
}

}  // namespace eyebake
