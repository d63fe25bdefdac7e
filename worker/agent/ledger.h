// The jobs that this worker holds, and their memory.

#ifndef EYEBAKE_WORKER_AGENT_LEDGER_H_
#define EYEBAKE_WORKER_AGENT_LEDGER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "absl/time/clock.h"

namespace eyebake {

// Thread-safe.
class Ledger {
 public:
  // One lease, in the ledger for as long as this object lives.
  class Entry {
   public:
    Entry(Ledger& ledger, std::string token);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    // Waits until the job fits the budget beside the others. The server has
    // checked that, but it does not count jobs whose leases it has withdrawn.
    void Reserve(int64_t bytes);
    void Release();
    void SetResident(int64_t bytes) { resident_bytes_ = bytes; }

    // The lease is lost or the worker is stopping: give the job up.
    bool abandoned() const { return lost_ || ledger_.closed(); }

   private:
    friend class Ledger;

    Ledger& ledger_;
    const std::string token_;
    int64_t reserved_bytes_ = 0;
    std::atomic<int64_t> resident_bytes_ = 0;
    std::atomic<bool> lost_ = false;
  };

  void SetBudget(int64_t bytes);
  int64_t budget_bytes() const;
  int64_t resident_bytes() const;
  std::vector<std::string> Tokens() const;
  // Zero while it holds a job.
  absl::Duration IdleFor() const;

  void MarkLost(const std::string& token);
  // Abandons every job, now and to come.
  void Close();
  bool closed() const { return closed_; }

 private:
  std::atomic<bool> closed_ = false;

  // Guards the fields below it, and each entry's reserved_bytes_.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry*> entries_;
  int64_t budget_bytes_ = 0;
  int64_t reserved_bytes_ = 0;
  absl::Time last_busy_ = absl::Now();
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_AGENT_LEDGER_H_
