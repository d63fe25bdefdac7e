#include "client/inspect/guess/starcraft_drafts.h"

#include <set>

#include "client/import/starcraft/animosity.h"
#include "client/import/starcraft/game.h"
#include "client/inspect/guess/file_names.h"
#include "client/inspect/guess/index_files.h"
#include "client/inspect/guess/starcraft_names.h"
#include "client/roster/keys.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {

namespace fs = std::filesystem;

bool IsGameFolder(const fs::path& folder) {
  return IsFile(FindPath(folder, "arr/units.dat"));
}

absl::StatusOr<std::vector<Draft>> DraftGame(const fs::path& folder) {
  const RosterUnit unit{.starcraft = {.folder = folder}};
  ImportLog log(unit);
  Game game(log);
  RETURN_IF_ERROR(game.LoadTables());
  RETURN_IF_ERROR(game.ImageOfUnit(0).status());
  std::map<int, ImageArt> found;
  std::set<int> brought;
  for (int id = 0; id < std::ssize(game.units()); ++id) {
    const absl::StatusOr<int> image = game.ImageOfUnit(id);
    if (!image.ok()) continue;
    const absl::StatusOr<ImageArt> art = game.FindArt(*image, std::nullopt);
    if (absl::IsNotFound(art.status())) continue;
    ASSIGN_OR_RETURN(found[id], art);
    if (game.units()[id].turret) brought.insert(*game.units()[id].turret);
  }
  std::vector<Draft> drafts;
  std::set<std::string> names;
  for (const auto& [id, art] : found) {
    if (brought.contains(id)) continue;
    const std::optional<std::string> name = StarCraftName(
        id, fs::path(game.GrpPath(*game.ImageOfUnit(id))).stem().native());
    if (!name) continue;
    Draft& draft = drafts.emplace_back();
    draft.name = !name->empty() && names.insert(*name).second
                     ? *name
                     : fmt::format("{}_{}", name->empty() ? "unit" : *name, id);
    draft.AddPath("starcraft", folder);
    draft.Add("unit_id", std::to_string(id),
              fmt::format("{}, from {}", KindName(game.units()[id].kind),
                          art.file.path));
    if (art.variant == ArtVariant::kGrp && !game.LoadPalette().ok()) {
      draft.doubts.emplace_back(
          "no palette was found for its GRP; name a `palette`");
    }
  }
  if (drafts.empty()) {
    return NotFound(
        "the game's tables are here, but no unit's art; extract anim/, "
        "HD2/anim/, SD/ or unit/");
  }
  return drafts;
}

bool IsSpriteFile(const fs::path& path) {
  const std::string ending = Lowercase(path.extension().native());
  if (ending != ".json") return ending == ".anim" || ending == ".grp";
  const std::optional<std::string> text = ReadIndexWith(path, "frame_count");
  return text && ParseAnimosityIndex(*text).ok();
}

Draft DraftSprite(const fs::path& path) {
  Draft draft{.name = UnitNameFor(path)};
  draft.AddPath("sprite", path);
  draft.doubts.emplace_back(
      "without the game's tables, its kind and animations are unknown; add "
      "`starcraft` and `unit_id`, or `directions = 1` if it does not turn");
  if (Lowercase(path.extension().native()) != ".grp") return draft;
  for (const std::string& name : NamesIn(path.parent_path())) {
    if (Lowercase(name).ends_with(".pal") ||
        Lowercase(name).ends_with(".wpe")) {
      draft.AddPath("palette", path.parent_path() / name);
      return draft;
    }
  }
  draft.doubts.emplace_back(
      "a GRP has no colours of its own; name a `palette`");
  return draft;
}

}  // namespace eyebake
