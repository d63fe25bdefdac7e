// Turns a roster's units into what the farm bakes.

#ifndef EYEBAKE_CLIENT_IMPORT_IMPORT_H_
#define EYEBAKE_CLIENT_IMPORT_IMPORT_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "client/import/corrections/corrections.h"
#include "client/roster/roster.h"
#include "common/sprite.h"
#include "common/unit_spec.h"

namespace eyebake {

// ReadRoster, and the units that StarCraft entries bring along. Checks that
// names are unique in any letter case, and that each `turret` names another
// unit, without a cycle. To list every fault in one run, import the units even
// if this added problems.
Roster LoadRoster(const std::filesystem::path& path, Problems& problems);

// The same for a roster that has been read.
void CompleteRoster(Roster& roster, Problems& problems);

// The units that `only` names, and their turrets and parts; all if it is empty.
std::vector<const RosterUnit*> ChooseUnits(const Roster& roster,
                                           const std::vector<std::string>& only,
                                           Problems& problems);

// Every file whose change could change the import, missing ones included, in
// order. No image is decoded.
std::vector<std::filesystem::path> ArtFiles(const RosterUnit& unit);

// Whether a unit states its tilt or turns, or else may have normals or walls.
// No image is decoded.
enum class TiltClue { kNone, kOneView, kFirm };
TiltClue TiltClueOf(const RosterUnit& unit);

// Calls `on_pose` once per UnitSpec::poses, in order, with trimmed frames, and
// holds one pose at a time; then `on_corrections`. Gives nullopt, perhaps after
// some calls, if it adds problems or the roster left the unit unreadable. Units
// may be imported on different threads, each with its own `problems`.
std::optional<UnitSpec> ImportUnit(
    const RosterUnit& unit, const std::function<void(PoseArt)>& on_pose,
    Problems& problems, const CorrectionSink& on_corrections = nullptr);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_IMPORT_H_
