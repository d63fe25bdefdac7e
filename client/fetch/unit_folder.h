// Keeps a unit's folder true to its unit.json from one bake to the next.

#ifndef EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_
#define EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_

#include <string>
#include <string_view>

#include "client/fetch/delivery.h"

namespace eyebake {

inline constexpr char kUnitJson[] = "unit.json";

// Decides which of the unit's earlier files stay beside the new ones: those of
// other outputs, made from the same `source`, which unit.json goes on listing.
// False if the delivery has failed where the folder holds a better result.
absl::StatusOr<bool> MergeUnit(Delivery& delivery, std::string_view source,
                               const OutFolder& out, Drafts& drafts);

// Whether a report has anything to show of the unit with this unit.json.
bool IsReportable(const std::string& unit_json);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_
