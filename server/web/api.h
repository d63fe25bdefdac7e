// What the farm's page reads. All of it is read-only.

#ifndef EYEBAKE_SERVER_WEB_API_H_
#define EYEBAKE_SERVER_WEB_API_H_

#include <string>
#include <string_view>

#include "server/farm/farm.h"

namespace eyebake {

// These return JSON. `batch` is an id or a name.
absl::StatusOr<std::string> OverviewJson(Farm& farm);
absl::StatusOr<std::string> BatchListJson(Farm& farm, int64_t before,
                                          int limit);
absl::StatusOr<std::string> BatchJson(Farm& farm, std::string_view batch);
absl::StatusOr<std::string> UnitJson(Farm& farm, std::string_view batch,
                                     std::string_view unit);
std::string ErrorJson(const absl::Status& error);

// One of a batch's files, by its path below OUT.
absl::StatusOr<UniqueFd> OpenBatchFile(Farm& farm, std::string_view batch,
                                       std::string_view path);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_WEB_API_H_
