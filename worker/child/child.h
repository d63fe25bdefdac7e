// The process in which jobs run, one at a time and each under a memory limit.
//
// Forking and faulting memory in cost a tenth of a small job. So a child that
// has done one stays for the next. Any other job gets a child of its own.

#ifndef EYEBAKE_WORKER_CHILD_CHILD_H_
#define EYEBAKE_WORKER_CHILD_CHILD_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "common/files.h"
#include "worker/child/order.h"

namespace eyebake {

// Does once what each child would otherwise do for itself. It starts no thread.
void PrepareChildren();

// The fork server's end. The process is killed with it.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { Kill(); }

  // Starts the job, in a new process unless the last one suits. A new one
  // closes its copy of `foreign`.
  bool Start(const ReceivedOrder& job, int foreign);

  // It becomes readable when the job ends.
  int socket() const { return socket_.get(); }
  int64_t ResidentBytes() const;

  // Waits for the job's end. Nothing if the process died before it began.
  std::optional<ChildEnd> Finish(const ChildOrder& order);

  void Kill();

 private:
  bool Fork(const ReceivedOrder& job, int foreign);

  // 0 while there is no process.
  pid_t pid_ = 0;
  UniqueFd socket_;
  // The heap that earlier jobs have left it.
  int64_t kept_bytes_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_CHILD_H_
