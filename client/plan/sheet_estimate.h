// Foresees from the art that a sheet will be too large.

#ifndef EYEBAKE_CLIENT_PLAN_SHEET_ESTIMATE_H_
#define EYEBAKE_CLIENT_PLAN_SHEET_ESTIMATE_H_

#include "absl/status/status.h"
#include "client/plan/packed_unit.h"

namespace eyebake {

// InvalidArgument if the unit's eye-level sheet will pass an image's limits.
absl::Status CheckSheetWillFit(const PackedUnit& unit);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_SHEET_ESTIMATE_H_
