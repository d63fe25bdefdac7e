// Hands jobs to workers, and takes them back.

#ifndef EYEBAKE_SERVER_SCHEDULE_DISPATCHER_H_
#define EYEBAKE_SERVER_SCHEDULE_DISPATCHER_H_

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "proto/forward.h"
#include "server/schedule/presence.h"
#include "server/schedule/scheduler.h"
#include "server/table/listings.h"

namespace eyebake {

struct LeaseTerms {
  // A lease that is not renewed for this long goes back to the queue.
  absl::Duration term = absl::Seconds(15);
  absl::Duration first_time_limit = absl::Minutes(10);
};

// A claim waits in a list, and every commit ends by matching that list with the
// queue. So a job is leased in the very commit that makes it ready, and nobody
// polls. Thread-safe.
class Dispatcher {
 public:
  Dispatcher(JobTable& table, LeaseTerms terms, bool embedded);
  ~Dispatcher();

  // Blocks until there is a job or the wait is over. `token_name` is empty on a
  // farm without tokens. `hung_up` is asked before a job is spent on the
  // caller.
  absl::StatusOr<v1::ClaimResponse> Claim(const v1::ClaimRequest& request,
                                          const std::string& token_name,
                                          std::function<bool()> hung_up);
  absl::StatusOr<v1::HeartbeatResponse> Heartbeat(
      const v1::HeartbeatRequest& request);
  // Gives the report's claimant, if it has one, a job that is ready now.
  absl::StatusOr<v1::FinishResponse> Finish(const v1::Report& report,
                                            const std::string& token_name = "");

  // The workers of that name finish their jobs and leave.
  absl::Status Drain(const std::string& name);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  Circumstances circumstances() const;

  // Expires silent leases and workers. Call it about once a second.
  absl::Status Sweep();

  // Ends the claims that wait, and refuses new ones.
  void Close();

 private:
  struct Claimant;

  absl::Status Admit(const v1::WorkerState& worker);
  // False if the server is stopping.
  bool Enlist(std::shared_ptr<Claimant> claimant);
  std::optional<v1::Lease> AwaitAnswer(Claimant& claimant,
                                       std::chrono::milliseconds wait);
  void Match(Transaction& txn);
  // Ends the waits of those that `which` picks, with no job.
  void Dismiss(const std::function<bool(const Claimant&)>& which);

  JobTable& table_;
  const LeaseTerms terms_;
  Presence presence_;
  Scheduler scheduler_;

  // Guards the fields below it, and is held while claims are matched.
  std::mutex mutex_;
  std::list<std::shared_ptr<Claimant>> waiting_;
  bool closed_ = false;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_SCHEDULE_DISPATCHER_H_
