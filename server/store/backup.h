// Copies a farm's state. A backup is laid out as a data folder is.

#ifndef EYEBAKE_SERVER_STORE_BACKUP_H_
#define EYEBAKE_SERVER_STORE_BACKUP_H_

#include "server/store/data_folder.h"

namespace eyebake {

// Works while the server runs. `to` must not hold a job table.
absl::Status BackUp(const DataFolder& from, const DataFolder& to);

enum class OldTokens { kRevoke, kKeep };

// Trusts nothing that may have changed since the backup: it voids the leases,
// and skips the batch ids that may have been given. `to` must not hold a job
// table.
absl::Status Restore(const DataFolder& from, const DataFolder& to,
                     OldTokens tokens);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_STORE_BACKUP_H_
