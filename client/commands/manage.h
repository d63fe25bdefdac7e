// `eyebake status`, `jobs`, `watch`, `cancel`, `retry`, `workers` and `drain`.

#ifndef EYEBAKE_CLIENT_COMMANDS_MANAGE_H_
#define EYEBAKE_CLIENT_COMMANDS_MANAGE_H_

#include <cstdint>
#include <string>

#include "client/console/console.h"
#include "common/rpc/farm_channel.h"

namespace eyebake {

enum class ManageAction {
  kStatus,
  kJobs,
  kWatch,
  kCancel,
  kRetry,
  kWorkers,
  kDrain
};

struct ManageOptions {
  ManageAction action = ManageAction::kStatus;
  FarmAddress farm;
  // A batch's id or name; for `drain`, a worker's name. Without one, `status`
  // is of the whole farm.
  std::string subject;
  bool json = false;
  // Paging: the batch to list before, or the job to start at.
  int64_t from = 0;
  int limit = 20;
  bool failed_only = false;
};

ExitCode RunManage(const ManageOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_MANAGE_H_
