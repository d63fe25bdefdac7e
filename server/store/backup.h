// Copies a farm's state. A backup is laid out as a data folder is.

#ifndef EYEBAKE_SERVER_STORE_BACKUP_H_
#define EYEBAKE_SERVER_STORE_BACKUP_H_

#include "server/store/data_folder.h"

namespace eyebake {

// Works while the server runs. `to` must not hold a job table.
absl::Status BackUp(const DataFolder& from, const DataFolder& to);

// Voids the leases, since their workers may have reported since. `to` must not
// hold a job table.
absl::Status Restore(const DataFolder& from, const DataFolder& to);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_STORE_BACKUP_H_
