// The farm's one source of truth, and the thread that writes it.

#ifndef EYEBAKE_SERVER_TABLE_JOB_TABLE_H_
#define EYEBAKE_SERVER_TABLE_JOB_TABLE_H_

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <type_traits>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"
#include "common/status.h"
#include "server/metrics/metrics.h"
#include "server/table/schema.h"

namespace eyebake {

enum class Durability {
  // Whatever has been acknowledged survives a power cut.
  kSynced,
  // A power cut may lose the latest work, which is then done again. It damages
  // no table, and a blob that it cuts short fails its hash.
  kCache,
};

struct Transaction {
  // Runs `effect` on the writer's thread once the change is committed, and
  // never if it is rolled back.
  void AfterCommit(std::function<void()> effect) {
    effects.push_back(std::move(effect));
  }
  template <typename... Parameters, typename... Args>
  void Record(void (Metrics::*event)(Parameters...), Args... args) {
    AfterCommit(
        [&metrics = metrics, event, args...] { (metrics.*event)(args...); });
  }

  Connection& db;
  Metrics& metrics;
  int64_t now_ms;
  std::vector<std::function<void()>> effects;
};

// A change that has no reason to refuse, and so returns nothing.
template <typename Change>
concept PlainChange =
    std::is_void_v<std::invoke_result_t<Change, Transaction&>>;

// Writes that arrive together share one commit, and so one sync: that is what
// lets a durable table finish a thousand jobs a second. Thread-safe.
class JobTable {
 public:
  using Clock = std::function<absl::Time()>;
  using Change = std::function<absl::Status(Transaction&)>;

  static absl::StatusOr<std::unique_ptr<JobTable>> Open(
      const std::filesystem::path& file, Metrics& metrics, Clock clock,
      Durability durability = Durability::kSynced);
  ~JobTable();

  // Returns when the change is committed. If it fails, nothing of it remains.
  absl::Status Write(const Change& change);

  template <PlainChange Plain>
  absl::Status Write(Plain change) {
    return Write([&](Transaction& txn) {
      change(txn);
      return absl::OkStatus();
    });
  }

  // Returns what `query` does. It sees one snapshot, and does not hold up
  // writes.
  template <typename Query>
  absl::StatusOr<std::invoke_result_t<Query, Connection&>> Read(Query query) {
    const std::lock_guard lock(reader_mutex_);
    reader_->Run("BEGIN");
    auto result = query(*reader_);
    reader_->Run("COMMIT");
    RETURN_IF_ERROR(reader_->TakeError());
    return result;
  }

  // Why the last commit that had something to write failed, or OK.
  absl::Status fault() const;

  // `hook` runs last in every commit, from now until it is replaced.
  void SetCommitHook(std::function<void(Transaction&)> hook);
  // Has the hook run soon, without waiting for it.
  void Poke();

  // Waits until there has been a commit since `seen`, and updates it.
  void AwaitCommit(uint64_t& seen, absl::Duration timeout);

  int64_t NowMs() const { return absl::ToUnixMillis(clock_()); }

 private:
  struct Pending;

  JobTable(const std::filesystem::path& file, UniqueFd turn_file,
           std::unique_ptr<Connection> writer,
           std::unique_ptr<Connection> reader, Metrics& metrics, Clock clock);

  void WriteUntilClosed();
  void Commit(const std::vector<Pending*>& group);
  void BoundLog();

  const std::filesystem::path log_file_;
  const UniqueFd turn_file_;
  Metrics& metrics_;
  const Clock clock_;
  const std::unique_ptr<Connection> writer_;

  std::mutex hook_mutex_;
  std::function<void(Transaction&)> hook_;

  std::mutex reader_mutex_;
  const std::unique_ptr<Connection> reader_;

  // Guards the fields below it.
  mutable std::mutex mutex_;
  absl::Status fault_;
  std::condition_variable work_arrived_;
  std::condition_variable committed_;
  std::vector<Pending*> queue_;
  uint64_t commits_ = 0;
  bool poked_ = false;
  bool closed_ = false;

  std::thread thread_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_JOB_TABLE_H_
