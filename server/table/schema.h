// The job table's layout, and its versions.

#ifndef EYEBAKE_SERVER_TABLE_SCHEMA_H_
#define EYEBAKE_SERVER_TABLE_SCHEMA_H_

#include <compare>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "server/table/connection.h"

namespace eyebake {

// An integer that cannot be passed where another `Tag`'s belongs.
template <typename Tag>
class StrongId {
 public:
  constexpr StrongId() = default;
  constexpr explicit StrongId(int64_t value) : value_(value) {}

  constexpr int64_t value() const { return value_; }

  friend constexpr auto operator<=>(StrongId, StrongId) = default;

 private:
  int64_t value_ = 0;
};

using BatchId = StrongId<struct BatchTag>;

using JobId = StrongId<struct JobTag>;

bool NeedsMigration(Connection& db);

// Opens the job table, creating it or migrating it to the current version.
// FailedPrecondition, with the file untouched, if a newer eyebake wrote it.
absl::StatusOr<std::unique_ptr<Connection>> OpenJobTable(
    const std::filesystem::path& file);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_SCHEMA_H_
