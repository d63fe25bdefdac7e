// What later jobs' memory follows.

#ifndef EYEBAKE_WORKER_IO_MODEL_SIZES_H_
#define EYEBAKE_WORKER_IO_MODEL_SIZES_H_

#include "worker/io/job_io.h"
#include "worker/model/model.h"

namespace eyebake {

// Those of port::size that tell of a pose's models.
void ReportSizes(const PoseModels& pose, JobIo& io);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_MODEL_SIZES_H_
