// Which way each stored direction faces, and which ways eye frames are drawn.

#ifndef EYEBAKE_CLIENT_IMPORT_HEADINGS_H_
#define EYEBAKE_CLIENT_IMPORT_HEADINGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "client/roster/roster.h"

namespace eyebake {

// One per stored direction, each in [0, 360).
absl::StatusOr<std::vector<Degrees>> StoredHeadings(const DirectionKeys& keys,
                                                    int count, bool mirror);

// True if some heading lies strictly between south and north, by way of west.
bool FacesWest(const std::vector<Degrees>& headings);

std::vector<Degrees> EyeHeadings(const RosterUnit& unit,
                                 const std::vector<Degrees>& stored,
                                 bool mirror);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_HEADINGS_H_
