// What lists of units show of each unit.json, without a browser reading them
// all.

#ifndef EYEBAKE_SERVER_WEB_UNIT_SUMMARIES_H_
#define EYEBAKE_SERVER_WEB_UNIT_SUMMARIES_H_

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/store/blob_store.h"

namespace eyebake {

struct UnitSummary {
  int warnings = 0;
  // A bake of format 1 has none.
  std::optional<double> quality;
  // The fewest views of a pose that was shaped without depth.
  std::optional<int> hull_views;
  // The unit that rides on it, if one does.
  std::string turret;
  // It has eye-level frames of at least one pose.
  bool has_pictures = false;
};

// Reads each file once. Thread-safe.
class UnitSummaries {
 public:
  explicit UnitSummaries(BlobStore& store) : store_(store) {}

  // Empty if the store has no such unit.json.
  UnitSummary Of(const std::string& digest);

 private:
  BlobStore& store_;
  // Guards the field below it.
  std::mutex mutex_;
  std::unordered_map<std::string, UnitSummary> by_digest_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_WEB_UNIT_SUMMARIES_H_
