// OUT/index.html.

#ifndef EYEBAKE_CLIENT_FETCH_REPORT_FILE_H_
#define EYEBAKE_CLIENT_FETCH_REPORT_FILE_H_

#include "client/fetch/failures.h"
#include "client/out/update.h"

namespace eyebake {

inline constexpr char kReportFile[] = "index.html";

// Records the failures, and keeps the report true to them and to the units that
// are there. Unless it is `wanted`, only one that is there already is
// rewritten.
absl::StatusOr<UpdateResult> UpdateReport(bool wanted, const Failures& failures,
                                          const OutFolder& out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_REPORT_FILE_H_
