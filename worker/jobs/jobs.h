// Runs a job of any kind. common/wire/ports.h lists their inputs and outputs.

#ifndef EYEBAKE_WORKER_JOBS_JOBS_H_
#define EYEBAKE_WORKER_JOBS_JOBS_H_

#include "proto/forward.h"
#include "worker/io/job_io.h"

namespace eyebake {

// Sets up the libraries that jobs use, which they otherwise do themselves.
void PrepareJobs();

// Neither the job nor its inputs are trusted. ResourceExhausted if `io` ran out
// of room; any other error would happen again.
absl::Status RunJob(const v1::Job& job, JobIo& io);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_JOBS_JOBS_H_
