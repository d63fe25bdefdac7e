#include "worker/jobs/jobs.h"

#include "proto/bake.pb.h"
#include "proto/film.pb.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

template <typename Settings>
absl::Status Run(absl::Status (*run)(const Settings&, JobIo&),
                 const v1::Job& job, JobIo& io) {
  Settings settings;
  if (!settings.ParseFromString(job.settings())) {
    return InvalidArgument("the job's settings are damaged");
  }
  return run(settings, io);
}

}  // namespace

absl::Status RunJob(const v1::Job& job, JobIo& io) {
  switch (job.kind()) {
    case v1::JOB_KIND_CALIBRATE:
      return Run(RunCalibrateJob, job, io);
    case v1::JOB_KIND_POSE:
      return Run(RunPoseJob, job, io);
    case v1::JOB_KIND_ASSEMBLE:
      return Run(RunAssembleJob, job, io);
    case v1::JOB_KIND_GAME_FILE:
      return Run(RunGameFileJob, job, io);
    case v1::JOB_KIND_SHOT:
      return Run(RunShotJob, job, io);
    default:
      return InvalidArgument("the job's kind is unknown");
  }
}

}  // namespace eyebake
