// Each stage's entry, which job.cc in its folder defines. A stage reaches other
// stages only through blobs.

#ifndef EYEBAKE_WORKER_IO_STAGES_H_
#define EYEBAKE_WORKER_IO_STAGES_H_

#include "common/wire/jobs.h"
#include "worker/io/job_io.h"

namespace eyebake {

absl::Status Run(const CalibrateJob& job, JobIo& io);
absl::Status Run(const ReconstructJob& job, JobIo& io);
absl::Status Run(const DrawJob& job, JobIo& io);
absl::Status Run(const ExportJob& job, JobIo& io);
absl::Status Run(AssembleJob job, JobIo& io);
absl::Status Run(const GameFileJob& job, JobIo& io);
absl::Status Run(const ShotJob& job, JobIo& io);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_STAGES_H_
