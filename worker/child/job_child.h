// The life of one job's process.

#ifndef EYEBAKE_WORKER_CHILD_JOB_CHILD_H_
#define EYEBAKE_WORKER_CHILD_JOB_CHILD_H_

#include "worker/child/fork_server.h"

namespace eyebake {

// Has malloc use huge pages in the fork servers that are started from now on.
// It changes the environment, so no other thread may be running.
void OfferChildrenHugePages();

// Limits this process, runs the job and exits.
[[noreturn]] void LiveAsChild(const ChildOrder& order, int spool, int log);

// Reads what wait4() says of such a child.
ChildEnd ExplainEnd(const ChildOrder& order, int wait_status,
                    int64_t peak_bytes);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_JOB_CHILD_H_
