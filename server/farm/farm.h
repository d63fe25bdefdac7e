// The server's parts, put together. The gRPC services and the page are two
// fronts to this one object.

#ifndef EYEBAKE_SERVER_FARM_FARM_H_
#define EYEBAKE_SERVER_FARM_FARM_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/access/tokens.h"
#include "server/schedule/dispatcher.h"
#include "server/store/blob_store.h"
#include "server/store/data_folder.h"

namespace eyebake {

struct FarmOptions {
  Durability durability() const {
    return embedded ? Durability::kCache : Durability::kSynced;
  }

  DataFolder data;
  StoreLimits store;
  LeaseTerms leases;
  bool tokens_required = false;
  // It serves one client, which started it.
  bool embedded = false;
  // When its certificate ends, if it has one.
  std::optional<absl::Time> certificate_end;
  JobTable::Clock clock;
};

// One second of the page's charts.
struct FarmSample {
  int64_t time_ms = 0;
  int64_t queued = 0;
  int64_t running = 0;
  // Since the sample before.
  int64_t finished = 0;
  int64_t budget_bytes = 0;
  int64_t reserved_bytes = 0;
  int64_t measured_bytes = 0;
};

// Thread-safe.
class Farm {
 public:
  // Locks the data folder for as long as the farm lives.
  static absl::StatusOr<std::unique_ptr<Farm>> Open(const FarmOptions& options);

  Metrics& metrics() { return *metrics_; }
  JobTable& table() { return *table_; }
  BlobStore& store() { return store_; }
  Dispatcher& dispatcher() { return dispatcher_; }
  const Gate& gate() const { return gate_; }

  // What its admin must see to, if anything.
  std::optional<std::string> Warning() const;

  absl::StatusOr<BatchId> Submit(const v1::SubmitRequest& request,
                                 std::string_view owner);
  absl::StatusOr<BatchId> Find(std::string_view id_or_name);
  absl::StatusOr<v1::Batch> Describe(BatchId batch);
  absl::StatusOr<v1::ListBatchesResponse> List(
      const v1::ListBatchesRequest& request);
  absl::StatusOr<FarmLevels> Levels();

  // Ends leases and holds, and takes a sample. One thread calls it, once a
  // second.
  absl::Status Tick();
  // The last five minutes, oldest first.
  std::vector<FarmSample> History() const;

 private:
  Farm(const FarmOptions& options, UniqueFd lock,
       std::unique_ptr<Metrics> metrics, std::unique_ptr<JobTable> table);

  Circumstances circumstances() const;

  const FarmOptions options_;
  const UniqueFd lock_;
  const std::unique_ptr<Metrics> metrics_;
  const std::unique_ptr<JobTable> table_;
  BlobStore store_;
  Dispatcher dispatcher_;
  const Gate gate_;

  // Dear to count, so Tick does that now and then.
  std::atomic<int64_t> held_bytes_ = 0;
  int64_t ticks_ = 0;

  // Guards the fields below it.
  mutable std::mutex history_mutex_;
  std::deque<FarmSample> history_;
  int64_t finished_at_last_sample_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_FARM_FARM_H_
