#include "server/table/job_table.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <future>
#include <utility>

namespace eyebake {
namespace {

// Before 3.51.3, SQLite can lose a commit that one connection makes while
// another starts a checkpoint (sqlite.org/wal.html#walresetbug). Its own locks
// allow that, so processes take turns by this one to do either.
class WriterLock {
 public:
  explicit WriterLock(const UniqueFd& file) : fd_(file.get()) {
    TEMP_FAILURE_RETRY(flock(fd_, LOCK_EX));
  }
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock() { flock(fd_, LOCK_UN); }

 private:
  const int fd_;
};

}  // namespace

struct JobTable::Pending {
  const Change& change;
  absl::Status status;
  std::promise<void> ended;
};

absl::StatusOr<std::unique_ptr<JobTable>> JobTable::Open(
    const std::filesystem::path& file, Metrics& metrics, Clock clock,
    Durability durability) {
  // Not the table's own file: closing that would drop SQLite's locks on it.
  ASSIGN_OR_RETURN(UniqueFd turn_file,
                   OpenFile(file.native() + "-writer", O_RDONLY | O_CREAT));
  const WriterLock turn(turn_file);
  ASSIGN_OR_RETURN(auto writer, OpenJobTable(file));
  ASSIGN_OR_RETURN(auto reader, OpenJobTable(file));
  // Fewer checkpoints write a page that keeps changing fewer times.
  writer->RunScript("PRAGMA wal_autocheckpoint = 4000");
  if (durability == Durability::kCache)
    writer->RunScript("PRAGMA synchronous = NORMAL");
  return std::unique_ptr<JobTable>(
      new JobTable(file, std::move(turn_file), std::move(writer),
                   std::move(reader), metrics, std::move(clock)));
}

JobTable::JobTable(const std::filesystem::path& file, UniqueFd turn_file,
                   std::unique_ptr<Connection> writer,
                   std::unique_ptr<Connection> reader, Metrics& metrics,
                   Clock clock)
    : log_file_(file.native() + "-wal"),
      turn_file_(std::move(turn_file)),
      metrics_(metrics),
      clock_(std::move(clock)),
      writer_(std::move(writer)),
      reader_(std::move(reader)),
      thread_([this] { WriteUntilClosed(); }) {}

JobTable::~JobTable() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  work_arrived_.notify_one();
  thread_.join();
}

absl::Status JobTable::Write(const Change& change) {
  Pending pending{change};
  const std::future<void> ended = pending.ended.get_future();
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back(&pending);
  }
  work_arrived_.notify_one();
  ended.wait();
  return pending.status;
}

absl::Status JobTable::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

void JobTable::SetCommitHook(std::function<void(Transaction&)> hook) {
  const std::lock_guard lock(hook_mutex_);
  hook_ = std::move(hook);
}

void JobTable::Poke() {
  {
    const std::lock_guard lock(mutex_);
    poked_ = true;
  }
  work_arrived_.notify_one();
}

void JobTable::AwaitCommit(uint64_t& seen, absl::Duration timeout) {
  std::unique_lock lock(mutex_);
  committed_.wait_for(lock, absl::ToChronoMilliseconds(timeout),
                      [&] { return commits_ != seen; });
  seen = commits_;
}

void JobTable::WriteUntilClosed() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock,
                       [this] { return closed_ || poked_ || !queue_.empty(); });
    if (closed_) return;
    poked_ = false;
    const std::vector<Pending*> group = std::exchange(queue_, {});
    lock.unlock();
    Commit(group);
    for (Pending* pending : group) {
      // Moved out first: its owner may destroy `pending` as soon as it wakes.
      std::promise<void>(std::move(pending->ended)).set_value();
    }
    BoundLog();
    lock.lock();
    ++commits_;
    committed_.notify_all();
  }
}

void JobTable::Commit(const std::vector<Pending*>& group) {
  const std::lock_guard lock(hook_mutex_);
  const WriterLock turn(turn_file_);
  Connection& db = *writer_;
  const int64_t earlier_changes = db.total_changes();
  Transaction txn{db, metrics_, NowMs()};
  db.Run("BEGIN IMMEDIATE");
  for (Pending* pending : group) {
    const size_t earlier_effects = txn.effects.size();
    db.Run("SAVEPOINT change");
    pending->status = pending->change(txn);
    if (!pending->status.ok()) {
      db.Run("ROLLBACK TO change");
      txn.effects.resize(earlier_effects);
    }
    db.Run("RELEASE change");
  }
  if (hook_) hook_(txn);
  db.Run("COMMIT");

  const absl::Status error = db.TakeError();
  if (!error.ok() || db.total_changes() != earlier_changes) {
    const std::lock_guard fault_lock(mutex_);
    fault_ = error;
  }
  if (!error.ok()) {
    for (Pending* pending : group) pending->status = error;
    return;
  }
  for (const auto& effect : txn.effects) effect();
}

// SQLite restarts its log only in a moment without readers, which a busy page
// may never leave it.
void JobTable::BoundLog() {
  constexpr uintmax_t kMaxLogBytes = 64 << 20;
  std::error_code error;
  if (file_size(log_file_, error) <= kMaxLogBytes || error) return;
  const std::lock_guard lock(reader_mutex_);
  const WriterLock turn(turn_file_);
  // A backup reads from another process, and is not worth waiting for.
  writer_->RunScript(
      "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
  writer_->TakeError().IgnoreError();
  writer_->RunScript("PRAGMA busy_timeout = 10000");
}

}  // namespace eyebake
