// Draws frames as they were understood, for a person to check the roster by.

#ifndef EYEBAKE_CLIENT_INSPECT_CONTACT_SHEET_H_
#define EYEBAKE_CLIENT_INSPECT_CONTACT_SHEET_H_

#include <string>
#include <vector>

#include "common/sprite.h"

namespace eyebake {

// A row per pose. Each frame has a cross on its pivot, and below it an arrow
// and a number for its heading: the unit's nose should point the same way.
// Poses that would make the picture too large are left out, and counted.
Image<Rgba> DrawContactSheet(const std::string& title,
                             const std::vector<PoseArt>& poses);

// One below the other.
Image<Rgba> Stacked(const std::vector<Image<Rgba>>& pictures);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_CONTACT_SHEET_H_
