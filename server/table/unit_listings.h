// Reads the job table unit by unit, for the farm's page.

#ifndef EYEBAKE_SERVER_TABLE_UNIT_LISTINGS_H_
#define EYEBAKE_SERVER_TABLE_UNIT_LISTINGS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/table/schema.h"

namespace eyebake {

// Of the files of an assembly; empty where the store has no such file.
struct UnitDigests {
  std::string unit_json;
  std::string eye_color;
};

struct UnitRow {
  std::string name;
  UnitDigests digests;
};

// In the roster's order.
std::vector<UnitRow> ListUnits(Connection& db, BatchId batch);

struct BakeRow {
  BatchId batch;
  std::string batch_name;
  std::string owner;
  int64_t created_ms = 0;
  UnitDigests digests;
};

// The bakes of units with this name that the store still has, newest first: the
// latest few of anybody's, and the latest few by `batch`'s owner up to `batch`.
std::vector<BakeRow> ListBakes(Connection& db, BatchId batch,
                               std::string_view unit);

struct FailureSummary {
  // By folder, the error of its first job that failed.
  std::map<std::string, std::string> first_errors;
  // Some job failed through no fault of its input.
  bool retry_helps = false;
};

FailureSummary SummarizeFailures(Connection& db, BatchId batch);

// The failed jobs of all batches, but for those whose owner has since baked the
// same unit, or a batch of the same name, with no failure.
int64_t CountOpenFailures(Connection& db);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_UNIT_LISTINGS_H_
