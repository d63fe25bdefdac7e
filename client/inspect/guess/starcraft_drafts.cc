// Proposes roster entries for StarCraft's files.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "client/import/starcraft/animosity.h"
#include "client/import/starcraft/game.h"
#include "client/inspect/guess/draft.h"
#include "client/inspect/guess/file_names.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

struct KnownUnit {
  int id;
  std::string_view stem;
  std::string_view name;
};

constexpr KnownUnit kKnownUnits[] = {
    {8, "phoenix", "wraith"},
    {9, "wessel", "science_vessel"},
    {10, "firebat", "gui_montag"},
    {12, "battlecr", "battlecruiser"},
    {13, "spider", "spider_mine"},
    {14, "nukemiss", "nuclear_missile"},
    {16, "ughost", "sarah_kerrigan"},
    {17, "goliath", "alan_schezar"},
    {19, "vulture", "jim_raynor_vulture"},
    {20, "marine", "jim_raynor"},
    {21, "phoenix", "tom_kazansky"},
    {22, "wessel", "magellan"},
    {23, "tank", "edmund_duke"},
    {25, "stank", "edmund_duke_sieged"},
    {27, "battlecr", "arcturus_mengsk"},
    {28, "battlecr", "hyperion"},
    {29, "battlecr", "norad_ii"},
    {38, "hydra", "hydralisk"},
    {39, "ultra", "ultralisk"},
    {40, "brood", "broodling"},
    {43, "mutalid", "mutalisk"},
    {47, "avenger", "scourge"},
    {48, "ultra", "torrasque"},
    {49, "queen", "matriarch"},
    {50, "bugguy", "infested_terran"},
    {51, "uikerr", "infested_kerrigan"},
    {52, "defiler", "unclean_one"},
    {53, "hydra", "hunter_killer"},
    {54, "zergling", "devouring_one"},
    {55, "mutalid", "kukulza_mutalisk"},
    {56, "guardian", "kukulza_guardian"},
    {57, "overlord", "yggdrasill"},
    {58, "bomber", "valkyrie"},
    {61, "dtemplar", "dark_templar"},
    {62, "devour", "devourer"},
    {63, "darchn", "dark_archon"},
    {67, "templar", "high_templar"},
    {73, "intercep", "interceptor"},
    {74, "dtemplar", "dark_templar_hero"},
    {75, "dtemplar", "zeratul"},
    {76, "archon", "tassadar_zeratul"},
    {77, "zealot", "fenix_zealot"},
    {78, "dragoon", "fenix_dragoon"},
    {79, "templar", "tassadar"},
    {80, "scout", "mojo"},
    {81, "trilob", "warbringer"},
    {82, "carrier", "gantrithor"},
    {83, "trilob", "reaver"},
    {84, "witness", "observer"},
    {85, "sapper", "scarab"},
    {86, "arbiter", "danimoth"},
    {87, "templar", "aldaris"},
    {88, "scout", "artanis"},
    {89, "bcritter", "rhynadon"},
    {90, "jcritter", "bengalaas"},
    {93, "kcritter", "scantid"},
    {94, "scritter", "kakaru"},
    {95, "acritter", "ragnasaur"},
    {96, "icritter", "ursadon"},
    {97, "lurkegg", "lurker_egg"},
    {98, "corsair", "raszagal"},
    {99, "ghost", "samir_duran"},
    {100, "ghost", "alexei_stukov"},
    {102, "battlecr", "gerard_dugalle"},
    {103, "zlurker", "lurker"},
    {104, "ghost", "infested_duran"},
    {106, "control", "command_center"},
    {109, "depot", "supply_depot"},
    {111, "tbarrack", "barracks"},
    {115, "drydocks", "control_tower"},
    {116, "research", "science_facility"},
    {117, "genelab", "covert_ops"},
    {118, "physics", "physics_lab"},
    {120, "machines", "machine_shop"},
    {122, "weaponpl", "engineering_bay"},
    {123, "chemlab", "armory"},
    {124, "missile", "missile_turret"},
    {125, "pillbox", "bunker"},
    {130, "control", "infested_command_center"},
    {134, "nyduspit", "nydus_canal"},
    {135, "snakey", "hydralisk_den"},
    {136, "mutapit", "defiler_mound"},
    {137, "mutacham", "greater_spire"},
    {138, "nest", "queens_nest"},
    {139, "cerebrat", "evolution_chamber"},
    {140, "rcluster", "ultralisk_cavern"},
    {142, "chrysal", "spawning_pool"},
    {143, "fcolony", "creep_colony"},
    {144, "scolony", "spore_colony"},
    {146, "lurker", "sunken_colony"},
    {149, "extract", "extractor"},
    {151, "ucereb", "cerebrate"},
    {152, "ucereb", "daggoth"},
    {155, "robotic", "robotics_facility"},
    {157, "assim", "assimilator"},
    {159, "beacon", "observatory"},
    {162, "photon", "photon_cannon"},
    {164, "gencore", "cybernetics_core"},
    {169, "warp", "fleet_beacon"},
    {170, "prism", "arbiter_tribunal"},
    {171, "stasis", "robotics_support_bay"},
    {172, "sbattery", "shield_battery"},
};

// The game's tables fill these in with the Scout's art.
constexpr int kUnusedIds[] = {91,  92,  119, 121, 145, 153, 158, 161, 179, 180,
                              181, 182, 183, 184, 185, 186, 187, 191, 192, 193};
// It has the Marine's, and is never drawn.
constexpr int kScannerSweep = 33;

// The name for a unit whose GRP has this `stem`. That is the stem itself,
// unless it is a working title, or another unit's. Nothing for an id that the
// game does not use, and that no mod has given art of its own.
std::optional<std::string> StarCraftName(int unit_id, std::string_view stem) {
  if ((stem == "scout" && std::ranges::count(kUnusedIds, unit_id) > 0) ||
      (stem == "marine" && unit_id == kScannerSweep)) {
    return std::nullopt;
  }
  for (const KnownUnit& unit : kKnownUnits) {
    if (unit.id == unit_id && unit.stem == stem) return std::string(unit.name);
  }
  return std::string(stem);
}

}  // namespace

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
      draft.AddDoubt(Doubt::Rank::kWillFail,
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
  const std::optional<std::string> text =
      ReadIndexWith(path, R"("frame_count")");
  return text && ParseAnimosityIndex(*text).ok();
}

Draft DraftSprite(const fs::path& path) {
  Draft draft{.name = UnitNameFor(path)};
  draft.AddPath("sprite", path);
  draft.AddDoubt(
      Doubt::Rank::kMayBeWrong,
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
  draft.AddDoubt(Doubt::Rank::kWillFail,
                 "a GRP has no colours of its own; name a `palette`");
  return draft;
}

}  // namespace eyebake
