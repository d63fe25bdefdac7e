// The scratch file through which a job's data passes between worker and child:
//
//   | inputs | Job | outputs | Report | the Report's size |
//
// The worker writes the first two parts and the child the rest. They share its
// offset, which marks the end. The file has no name, so nothing is left behind,
// whichever of them is killed.

#ifndef EYEBAKE_WORKER_CHILD_SPOOL_H_
#define EYEBAKE_WORKER_CHILD_SPOOL_H_

#include <cstdint>

#include "common/files.h"
#include "proto/forward.h"
#include "worker/child/peak_meter.h"

namespace eyebake {

struct SpoolLayout {
  int64_t job_offset = 0;
  int64_t job_bytes = 0;

  int64_t outputs_offset() const { return job_offset + job_bytes; }
};

int64_t BytesWritten(int scratch);

// Readies a scratch file for the next job. Its first pages stay, since writing
// over them costs far less than making new ones.
bool Rewind(int scratch);

// The worker: appends the job to the inputs that it has written.
absl::StatusOr<SpoolLayout> AppendJob(int spool, const v1::Job& job);

// The child: runs the job, and appends its outputs and report. An error means
// that the spool could not be read or written.
absl::Status RunSpooledJob(int spool, SpoolLayout layout,
                           const PeakMeter& meter);

// The worker: reads the report, whose outputs lie one after another from
// outputs_offset().
absl::StatusOr<v1::Report> ReadReport(int spool, SpoolLayout layout);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_SPOOL_H_
