// Writes drafts out as a roster.

#ifndef EYEBAKE_CLIENT_INSPECT_ROSTER_TEXT_H_
#define EYEBAKE_CLIENT_INSPECT_ROSTER_TEXT_H_

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "client/inspect/guess/draft.h"

namespace eyebake {

// Gives each draft a name of its own that is safe for a folder, and each hull
// its `turret`.
void SettleNames(std::vector<Draft>& drafts);

// Values that units share go to [defaults]. `spell` gives a path as the roster
// is to have it.
std::string RosterText(
    std::vector<Draft> drafts, const LeftOut& left_out,
    const std::function<std::filesystem::path(const std::filesystem::path&)>&
        spell);

// A line for each distinct doubt, the gravest first, with the units it
// concerns.
std::vector<std::string> DoubtLines(const std::vector<Draft>& drafts);

// A line for each reason, with the first few files.
std::vector<std::string> LeftOutLines(const LeftOut& left_out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_ROSTER_TEXT_H_
