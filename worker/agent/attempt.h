// One attempt at a job: fetch its inputs, run it, send its outputs back.

#ifndef EYEBAKE_WORKER_AGENT_ATTEMPT_H_
#define EYEBAKE_WORKER_AGENT_ATTEMPT_H_

#include "common/rpc/farm_channel.h"
#include "proto/forward.h"
#include "worker/agent/ledger.h"
#include "worker/child/fork_server.h"

namespace eyebake {

// What a worker keeps from one job to the next, for each that it runs at once.
struct Slot {
  ForkServer forks;
  // Rewound scratch files. Making new ones costs the file system more than a
  // small job's data does.
  UniqueFd spool;
  UniqueFd log;
};

// Returns what to tell the server. It rides out a server that is away, until
// `entry` is abandoned.
v1::Report Attempt(const FarmChannel& farm, const v1::Lease& lease, int threads,
                   Slot& slot, Ledger::Entry& entry);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_AGENT_ATTEMPT_H_
