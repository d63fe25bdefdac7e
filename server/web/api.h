// What the farm's page reads. All of it is read-only.

#ifndef EYEBAKE_SERVER_WEB_API_H_
#define EYEBAKE_SERVER_WEB_API_H_

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "server/farm/farm.h"
#include "server/web/unit_summaries.h"

namespace eyebake {

// Each method returns JSON. `batch` is an id or a name. Thread-safe.
class Api {
 public:
  explicit Api(Farm& farm) : farm_(farm), summaries_(farm.store()) {}

  absl::StatusOr<std::string> Overview();
  absl::StatusOr<std::string> BatchList(int64_t before, int limit);
  absl::StatusOr<std::string> Batch(std::string_view batch);
  absl::StatusOr<std::string> Unit(std::string_view batch,
                                   std::string_view unit);

 private:
  struct WarningCount {
    // The batch's state when they were counted.
    std::pair<int64_t, int64_t> done_and_finished_ms;
    int warnings = 0;
  };

  absl::StatusOr<int> CountWarnings(const v1::Batch& batch);

  Farm& farm_;
  UnitSummaries summaries_;
  // Guards the field below it.
  std::mutex mutex_;
  std::map<int64_t, WarningCount> warnings_by_batch_;
};

std::string ErrorJson(const absl::Status& error);

// One of a batch's files, by its path below OUT.
absl::StatusOr<UniqueFd> OpenBatchFile(Farm& farm, std::string_view batch,
                                       std::string_view path);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_WEB_API_H_
