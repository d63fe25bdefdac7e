#include "worker/jobs/jobs.h"

#include <utility>

#include "common/digest.h"
#include "proto/job.pb.h"
#include "worker/export/vdb/vdb.h"
#include "worker/io/job_io.h"

namespace eyebake {
namespace {

template <typename Job>
absl::Status RunAs(const v1::Job& job, JobIo& io) {
  absl::StatusOr<Job> settings = Decode<Job>(job.settings());
  RETURN_IF_ERROR(Annotate(settings.status(), "the job's settings"));
  return Run(*std::move(settings), io);
}

}  // namespace

void PrepareJobs() {
  PrepareVdb();
  Digest::Of("");
  // The first message builds the descriptors of them all.
  Encode(ReconstructJob());
}

absl::Status RunJob(const v1::Job& job, JobIo& io) {
  switch (job.kind()) {
    case v1::JOB_KIND_CALIBRATE:
      return RunAs<CalibrateJob>(job, io);
    case v1::JOB_KIND_RECONSTRUCT:
      return RunAs<ReconstructJob>(job, io);
    case v1::JOB_KIND_SURVEY:
      return RunAs<SurveyJob>(job, io);
    case v1::JOB_KIND_CORRECT:
      return RunAs<CorrectJob>(job, io);
    case v1::JOB_KIND_DRAW:
      return RunAs<DrawJob>(job, io);
    case v1::JOB_KIND_EXPORT:
      return RunAs<ExportJob>(job, io);
    case v1::JOB_KIND_ASSEMBLE:
      return RunAs<AssembleJob>(job, io);
    case v1::JOB_KIND_GAME_FILE:
      return RunAs<GameFileJob>(job, io);
    case v1::JOB_KIND_SHOT:
      return RunAs<ShotJob>(job, io);
    default:
      return InvalidArgument("the job's kind is unknown");
  }
}

}  // namespace eyebake
