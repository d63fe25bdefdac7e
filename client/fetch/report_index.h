// Keeps OUT/index.html true to the units that are there.

#ifndef EYEBAKE_CLIENT_FETCH_REPORT_INDEX_H_
#define EYEBAKE_CLIENT_FETCH_REPORT_INDEX_H_

#include "client/out/update.h"

namespace eyebake {

inline constexpr char kReportFile[] = "index.html";

// Unless the report is `wanted`, only one that is there already is rewritten.
absl::StatusOr<UpdateResult> UpdateReport(bool wanted, const OutFolder& out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_REPORT_INDEX_H_
