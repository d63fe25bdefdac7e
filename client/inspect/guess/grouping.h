// Sorts a game's sheets into units, by their names and their looks.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_GROUPING_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_GROUPING_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "client/inspect/guess/sheet_drafts.h"
#include "client/inspect/guess/zoom.h"

namespace eyebake {

struct SheetGroup {
  struct Member {
    SheetDraft sheet;
    // Empty if its name gives none.
    std::string animation;
  };

  // Where its files are, absolute.
  std::filesystem::path folder;
  // What its files' names say of it; empty if they name only animations.
  std::string subject;
  // Its folder was looked through, and holds no other unit.
  bool owns_folder = false;
  double zoom = 1;
  // The first shows it best.
  std::vector<Member> members;
};

// Leaves out what is no unit, unless the user `named` its file, or there is
// nothing else.
std::vector<SheetGroup> GroupSheets(
    std::vector<SheetDraft> sheets,
    const std::map<std::filesystem::path, Zoom>& zooms,
    const std::set<std::filesystem::path>& named, LeftOut& left_out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_GROUPING_H_
