// Proposes a roster entry for each group of sheets.

#include <fmt/format.h>

#include <algorithm>

#include "client/inspect/guess/alignment.h"
#include "client/inspect/guess/grouping.h"
#include "client/inspect/guess/median.h"
#include "client/inspect/guess/words.h"
#include "client/roster/toml.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

bool SaysNothing(const fs::path& folder) {
  return IsOnlyAbout(folder.filename().native(), Topic::kAnyArt) ||
         IsOnlyAbout(folder.filename().native(), Topic::kUnits);
}

void Name(const SheetGroup& group, Draft& draft) {
  fs::path folder = group.folder;
  if (!group.subject.empty() && (!group.owns_folder || SaysNothing(folder))) {
    draft.name = group.subject;
    draft.group = folder.filename();
    return;
  }
  if (IsOnlyAbout(folder.filename().native(), Topic::kAnyArt))
    folder = folder.parent_path();
  draft.name = folder.filename();
  if (SaysNothing(folder)) draft.name = group.members[0].animation;
  draft.group = folder.parent_path().filename();
}

void AddKind(const SheetGroup& group, Draft& draft) {
  constexpr int kFoldersThatTell = 4;
  std::string words = group.subject;
  fs::path folder = group.folder;
  for (int i = 0; i < kFoldersThatTell; ++i, folder = folder.parent_path())
    words += " " + folder.filename().native();
  const SheetDraft& main = group.members[0].sheet;
  if (main.headings.size() > 1) {
    if (Mentions(words, Topic::kFlyer)) {
      draft.Add("kind", "\"flyer\"");
    } else if (Mentions(words, Topic::kHover)) {
      draft.Add("kind", "\"hover\"");
    }
    return;
  }
  if (main.stands_still || Mentions(words, Topic::kBuilding)) {
    draft.Add("kind", "\"building\"");
  }
  draft.AddDoubt(Doubt::Rank::kWorthALook,
                 "it does not seem to turn, and one view does not show the "
                 "camera; give `tilt` if you know it");
}

// Where the main sheet's frames lie in another's. A single view also learns
// which way it faces.
glm::ivec2 MatchWithMain(const SheetDraft& main, const Cells& main_frames,
                         SheetDraft& sheet) {
  const Cells frames = LoadPlaces(sheet);
  const size_t directions = main.headings.size();
  if (sheet.headings.size() == 1) {
    Alignment best;
    size_t facing = 0;
    for (size_t i = 0; i < directions; ++i) {
      for (const Image<Rgba>& frame : frames) {
        const Alignment tried = Align(frame, main_frames[i]);
        if (tried.mismatch < best.mismatch)
          std::tie(best, facing) = std::pair(tried, i);
      }
    }
    if (directions > 1)
      sheet.draft.Add("first", fmt::to_string(main.headings[facing].value()));
    return best.shift;
  }
  std::vector<int> xs;
  std::vector<int> ys;
  for (size_t i = 0; i < frames.size(); ++i) {
    const auto nearest = std::ranges::min_element(
        main.headings, {},
        [&](Degrees heading) { return Apart(heading, sheet.headings[i]); });
    const glm::ivec2 shift =
        Align(frames[i], main_frames[nearest - main.headings.begin()]).shift;
    xs.push_back(shift.x);
    ys.push_back(shift.y);
  }
  return {Median(xs), Median(ys)};
}

// Cells of one size are taken to have one pivot.
void AddPivots(SheetGroup& group, Draft& unit) {
  SheetDraft& main = group.members[0].sheet;
  const bool turns = main.headings.size() > 1;
  const bool cells_differ =
      std::ranges::any_of(group.members, [&](const SheetGroup::Member& member) {
        return member.sheet.cell != main.cell;
      });
  const Cells main_frames = LoadPlaces(main);
  const glm::vec2 pivot =
      turns ? glm::vec2(GuessPivot(main_frames)) : glm::vec2(main.cell) / 2.0F;
  for (auto& [sheet, animation] : group.members) {
    const bool is_main = &sheet == &main;
    const glm::vec2 at =
        pivot + glm::vec2(is_main ? glm::ivec2(0)
                                  : MatchWithMain(main, main_frames, sheet));
    // The bake finds a building's own pivot, and moves the others with it.
    if (cells_differ && (turns || !is_main))
      sheet.draft.Add("pivot", PairText(at));
  }
  if (cells_differ) {
    unit.AddDoubt(Doubt::Rank::kWorthALook,
                  "each sheet's `pivot` was found by matching its frames; the "
                  "game's own hotspots are better");
  }
}

void AddSheets(SheetGroup& group, Draft& unit) {
  AddPivots(group, unit);
  const Draft main = group.members[0].sheet.draft;
  for (auto& [sheet, animation] : group.members) {
    Draft& table = unit.sheets.emplace_back(std::move(sheet.draft));
    if (!animation.empty())
      table.lines.insert(table.lines.begin(),
                         {"animation", TomlString(animation)});
    std::ranges::move(table.doubts, std::back_inserter(unit.doubts));
  }
  for (const char* key : {"color_key", "key_tolerance", "key_from_edges"}) {
    if (const Draft::Line* line = main.Find(key)) unit.lines.push_back(*line);
    for (Draft& table : unit.sheets) table.Remove(key);
  }
  // A sheet with other directions states them, and so sheds these.
  const Draft::Line* names = main.Find("direction_names");
  const Draft::Line* headings = main.Find("headings");
  if (!names || !headings) return;
  unit.lines.insert(unit.lines.end(), {*names, *headings});
  for (Draft& table : unit.sheets) {
    const Draft::Line* own = table.Find("direction_names");
    if (!own || own->value != names->value) continue;
    table.Remove("direction_names");
    table.Remove("headings");
  }
}

// A game that names its directions in degrees counts them one way round. The
// sheets that show which tell it for those that do not.
void ShareSense(std::vector<SheetDraft>& sheets) {
  int clockwise_lead = 0;
  for (const SheetDraft& sheet : sheets) {
    if (sheet.in_degrees && sheet.turning->convincing())
      clockwise_lead += sheet.turning->clockwise ? 1 : -1;
  }
  if (clockwise_lead == 0) return;
  for (SheetDraft& sheet : sheets) {
    if (!sheet.in_degrees) continue;
    Turning& turning = *sheet.turning;
    turning.headings.clear();
    if (turning.convincing() || turning.clockwise == (clockwise_lead > 0))
      continue;
    turning.clockwise = !turning.clockwise;
    turning.first = Wrapped(-turning.first);
  }
}

// A unit's sheets that have as many directions turn alike, so the one that a
// camera fits best speaks for them all.
void AddTurning(SheetGroup& group) {
  std::map<size_t, Turning> best;
  for (const auto& [sheet, animation] : group.members) {
    if (!sheet.turning) continue;
    Turning& known =
        best.emplace(sheet.headings.size(), *sheet.turning).first->second;
    if (sheet.turning->misfit < known.misfit) known = *sheet.turning;
  }
  for (auto& [sheet, animation] : group.members) {
    if (!sheet.turning) continue;
    const Turning& turning = best.at(sheet.headings.size());
    sheet.headings = turning.Headings(static_cast<int>(sheet.headings.size()));
    sheet.draft.AddTurning(turning);
  }
}

void AddUnit(SheetGroup& group, std::vector<Draft>& drafts) {
  AddTurning(group);
  auto& [main, animation] = group.members[0];
  const bool is_single = group.members.size() == 1;
  Draft unit = is_single ? main.draft : Draft();
  Name(group, unit);
  AddKind(group, unit);
  if (group.zoom != 1)
    unit.Add("art_scale", fmt::to_string(group.zoom), "the largest zoom level");
  if (!is_single) {
    AddSheets(group, unit);
  } else if (main.has_turret) {
    Draft turret = unit;
    turret.name += "_turret";
    turret.Remove("kind");
    turret.Add("poses", "[1]");
    turret.doubts.clear();
    unit.Add("poses", "[0]");
    unit.carries_next = true;
    unit.AddDoubt(Doubt::Rank::kMayBeWrong,
                  "its second pose is taken for a turret; if it is none, "
                  "remove `poses`, `turret` and that unit");
    drafts.push_back(std::exchange(unit, std::move(turret)));
  } else if (!animation.empty()) {
    unit.Add("animations", fmt::format("{{ {} = \"0-{}\" }}",
                                       TomlString(animation), main.poses - 1));
  }
  drafts.push_back(std::move(unit));
}

// "tank_turret" goes on the "tank" beside it.
void MountTurrets(std::vector<Draft>& drafts) {
  for (size_t i = 0; i < drafts.size(); ++i) {
    const auto is_turret = [&](const Draft& other) {
      return other.group == drafts[i].group &&
             FoldedName(other.name) == FoldedName(drafts[i].name) + "turret";
    };
    const auto hull = drafts.begin() + static_cast<ptrdiff_t>(i);
    const auto turret = std::find_if(hull, drafts.end(), is_turret);
    if (hull->carries_next || turret == drafts.end()) continue;
    hull->carries_next = true;
    turret->Remove("kind");
    std::rotate(hull + 1, turret, turret + 1);
  }
}

}  // namespace

std::vector<Draft> DraftUnits(std::vector<fs::path> images,
                              const std::set<fs::path>& named,
                              LeftOut& left_out, Problems& problems) {
  std::vector<Draft> drafts = DraftDoomSprites(images);
  const std::map<fs::path, Zoom> zooms = KeepLargestZoom(images);
  std::vector<SheetDraft> sheets = DraftSheets(images, problems);
  ShareSense(sheets);
  for (SheetGroup& group :
       GroupSheets(std::move(sheets), zooms, named, left_out))
    AddUnit(group, drafts);
  MountTurrets(drafts);
  return drafts;
}

}  // namespace eyebake
