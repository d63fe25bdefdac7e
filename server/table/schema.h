// The job table's layout, and its versions.

#ifndef EYEBAKE_SERVER_TABLE_SCHEMA_H_
#define EYEBAKE_SERVER_TABLE_SCHEMA_H_

#include <filesystem>
#include <memory>

#include "common/strong_id.h"
#include "server/table/connection.h"

namespace eyebake {

using JobId = StrongId<struct JobTag>;

bool NeedsMigration(Connection& db);

// Opens the job table, creating it or migrating it to the current version.
// FailedPrecondition, with the file untouched, if a newer eyebake wrote it.
absl::StatusOr<std::unique_ptr<Connection>> OpenJobTable(
    const std::filesystem::path& file);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_SCHEMA_H_
