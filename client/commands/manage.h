// `eyebake status`, `jobs`, `watch`, `cancel`, `retry`, `workers` and `drain`.

#ifndef EYEBAKE_CLIENT_COMMANDS_MANAGE_H_
#define EYEBAKE_CLIENT_COMMANDS_MANAGE_H_

#include <cstdint>
#include <string>

#include "client/console/exit_code.h"
#include "common/rpc/farm_channel.h"

namespace eyebake {

struct ManageOptions {
  FarmAddress farm;
  // A batch's id or name; for `drain`, a worker's name.
  std::string subject;
  bool json = false;
  // Paging: the batch to list before, or the job to start at.
  int64_t from = 0;
  int limit = 20;
  bool failed_only = false;
};

// Of the whole farm, without a subject.
ExitCode RunStatus(const ManageOptions& options);
ExitCode RunJobs(const ManageOptions& options);
ExitCode RunWatch(const ManageOptions& options);
ExitCode RunCancel(const ManageOptions& options);
ExitCode RunRetry(const ManageOptions& options);
ExitCode RunWorkers(const ManageOptions& options);
ExitCode RunDrain(const ManageOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_MANAGE_H_
