#include "client/inspect/guess/grouping.h"

#include <algorithm>
#include <tuple>

#include "client/inspect/guess/file_names.h"
#include "client/inspect/guess/words.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSeparators = "_-. ";

struct Entry {
  int area() const { return sheet.cell.x * sheet.cell.y; }
  bool turns() const { return sheet.headings.size() > 1; }

  SheetDraft sheet;
  bool named = false;
  std::optional<Zoom> zoom;
  fs::path folder;
  // "tank_walk" is the subject "tank" and the action "walk".
  std::string label, subject, action;
};

std::string WithoutEnding(std::string text, std::string_view characters) {
  return text.erase(text.find_last_not_of(characters) + 1);
}

Entry MakeEntry(SheetDraft sheet, const std::map<fs::path, Zoom>& zooms) {
  Entry entry{.sheet = std::move(sheet)};
  std::string pattern = entry.sheet.draft.lines.front().path;
  if (const auto zoom = zooms.find(entry.sheet.file); zoom != zooms.end()) {
    entry.zoom = zoom->second;
    const size_t at = pattern.rfind(zoom->second.mark);
    if (at != pattern.npos) pattern.erase(at, zoom->second.mark.size());
  }
  const fs::path telling = TellingPath(pattern);
  entry.folder = telling.parent_path();
  entry.subject = entry.label = telling.filename();
  for (const Word& word : WordsOf(entry.label)) {
    if (!IsAbout(word.text, Topic::kAction)) continue;
    entry.subject =
        WithoutEnding(entry.label.substr(0, word.offset), kSeparators);
    entry.action = entry.label.substr(word.offset);
    break;
  }
  return entry;
}

// Removes the entries that `is_out`, and says why.
template <typename Predicate>
void LeaveOut(std::vector<Entry>& entries, const std::string& reason,
              LeftOut& left_out, Predicate is_out) {
  const auto goes = [&](const Entry& entry) {
    return !entry.named && is_out(entry);
  };
  if (std::ranges::all_of(entries, goes)) return;
  for (const Entry& entry : entries) {
    if (goes(entry))
      left_out[reason].push_back(entry.sheet.draft.lines.front().path);
  }
  std::erase_if(entries, goes);
}

// A game's icons have one size, whatever the size of the unit beside them.
void LeaveOutIcons(std::vector<Entry>& entries, LeftOut& left_out) {
  constexpr size_t kLeastFolders = 3;
  std::map<fs::path, int> largest;
  for (const Entry& entry : entries)
    largest[entry.folder] = std::max(largest[entry.folder], entry.area());
  const auto may_be_icon = [&](const Entry& entry) {
    return !entry.turns() && entry.sheet.poses == 1 && entry.action.empty() &&
           entry.area() < largest[entry.folder];
  };
  std::map<std::pair<int, int>, std::set<fs::path>> folders;
  for (const Entry& entry : entries) {
    if (may_be_icon(entry))
      folders[{entry.sheet.cell.x, entry.sheet.cell.y}].insert(entry.folder);
  }
  LeaveOut(entries, kIconsReason, left_out, [&](const Entry& entry) {
    return may_be_icon(entry) &&
           folders[{entry.sheet.cell.x, entry.sheet.cell.y}].size() >=
               kLeastFolders;
  });
}

// One large picture that is named after a turning unit beside it.
void LeaveOutPortraits(std::vector<Entry>& entries, LeftOut& left_out) {
  constexpr int kTimesTheArea = 4;
  std::map<fs::path, int> areas;
  for (const Entry& entry : entries) {
    if (entry.turns()) areas[entry.folder / entry.label] = entry.area();
  }
  LeaveOut(entries, kIconsReason, left_out, [&](const Entry& entry) {
    const std::string unit =
        entry.label.substr(0, entry.label.find_last_of(kSeparators));
    const auto area = areas.find(entry.folder / unit);
    return area != areas.end() && !entry.turns() && entry.sheet.poses == 1 &&
           entry.action.empty() && !Mentions(entry.label, Topic::kBuilding) &&
           entry.area() > kTimesTheArea * area->second;
  });
}

void LeaveOutOtherArt(std::vector<Entry>& entries, LeftOut& left_out) {
  LeaveOut(entries, "pictures with no background, such as tiles", left_out,
           [](const Entry& entry) { return entry.sheet.fills_cell; });
  LeaveOut(entries, "black pictures, such as lone shadows", left_out,
           [](const Entry& entry) {
             return entry.sheet.is_black && !entry.turns();
           });
  LeaveOut(entries, "sheets whose cell differs from one direction to the next",
           left_out,
           [](const Entry& entry) { return entry.sheet.cells_differ; });
  LeaveOut(entries,
           "sheets of many sprites in no even grid, which need `frame` or an "
           "`atlas`",
           left_out, [](const Entry& entry) { return entry.sheet.is_packed; });
  LeaveOutIcons(entries, left_out);
  LeaveOutPortraits(entries, left_out);
  // Only the folders in which the entries differ can tell them apart.
  fs::path shared = entries.front().folder;
  for (const Entry& entry : entries) {
    while (*entry.folder.lexically_relative(shared).begin() == "..")
      shared = shared.parent_path();
  }
  const auto surely_turns = [](const Entry& entry) {
    const SheetDraft& sheet = entry.sheet;
    return entry.turns() &&
           (!sheet.turning || sheet.in_degrees || sheet.turning->convincing());
  };
  std::set<fs::path> of_units;
  std::set<fs::path> turning;
  for (const Entry& entry : entries) {
    if (surely_turns(entry)) turning.insert(entry.folder);
    for (const fs::path& part : entry.folder.lexically_relative(shared)) {
      if (IsOnlyAbout(part.native(), Topic::kUnits))
        of_units.insert(entry.folder);
    }
  }
  if (of_units.empty()) return;
  LeaveOut(
      entries,
      "sheets that no camera fits, outside the folders of units and buildings",
      left_out, [&](const Entry& entry) {
        const bool is_animation =
            turning.contains(entry.folder) && !entry.action.empty();
        return !of_units.contains(entry.folder) && !surely_turns(entry) &&
               !Mentions(entry.folder.filename().native(), Topic::kBuilding) &&
               !is_animation;
      });
}

// For the entries of one folder. Beside a bare "walk" or "idle", every name is
// an animation's. So is a letter after another sheet's name.
void FindActions(std::vector<Entry>& entries) {
  const bool one_unit = std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.subject.empty() && Mentions(entry.action, Topic::kBasicAction);
  });
  std::map<std::string, glm::ivec2> cells;
  for (const Entry& entry : entries)
    cells.emplace(entry.label, entry.sheet.cell);
  for (Entry& entry : entries) {
    if (!entry.action.empty()) continue;
    const std::string rest = entry.label.substr(0, entry.label.size() - 1);
    const auto base = cells.find(WithoutEnding(rest, kSeparators));
    if (one_unit) {
      entry.action = std::exchange(entry.subject, "");
    } else if (base != cells.end() && base->first != rest &&
               base->second == entry.sheet.cell) {
      entry.subject = base->first;
      entry.action = entry.label.back();
    }
  }
}

// "idle_00" is "idle", unless there is an "idle_01".
void NameAnimations(SheetGroup& group) {
  const auto plain = [](const std::string& name) {
    return WithoutEnding(name, "0123456789_-. ");
  };
  std::map<std::string, int> uses;
  for (const SheetGroup::Member& member : group.members)
    ++uses[plain(member.animation)];
  for (SheetGroup::Member& member : group.members) {
    if (uses[plain(member.animation)] == 1)
      member.animation = plain(member.animation);
  }
}

SheetGroup MakeGroup(std::vector<Entry> entries, LeftOut& left_out) {
  // A badge or a rank's mark has less of the unit's area than this.
  constexpr int kBadgeShare = 6;
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::tuple(-std::ssize(entry.sheet.headings), !entry.action.empty(),
                      !Mentions(entry.action, Topic::kBasicAction),
                      entry.action.size());
  });
  const int area = entries.front().area();
  LeaveOut(entries, kIconsReason, left_out, [&](const Entry& entry) {
    return !entry.turns() && entry.area() * kBadgeShare < area;
  });
  const Zoom zoom = entries.front().zoom.value_or(Zoom());
  LeaveOut(entries, "sheets that lack their unit's zoom level", left_out,
           [&](const Entry& entry) {
             return entry.zoom
                        ? entry.zoom->level != zoom.level
                        : zoom.level != 1 && !entry.label.ends_with(zoom.mark);
           });
  SheetGroup group{.folder = entries[0].folder,
                   .subject = entries[0].subject,
                   .owns_folder = !entries[0].named,
                   .zoom = zoom.level};
  for (Entry& entry : entries)
    group.members.push_back({std::move(entry.sheet), entry.action});
  NameAnimations(group);
  return group;
}

// In the order in which each key first comes.
template <typename Key>
std::vector<std::vector<Entry>> GroupBy(std::vector<Entry> entries, Key key) {
  std::map<std::string, size_t> places;
  std::vector<std::vector<Entry>> groups;
  for (Entry& entry : entries) {
    const auto [place, is_new] = places.emplace(key(entry), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(std::move(entry));
  }
  return groups;
}

}  // namespace

std::vector<SheetGroup> GroupSheets(std::vector<SheetDraft> sheets,
                                    const std::map<fs::path, Zoom>& zooms,
                                    const std::set<fs::path>& named,
                                    LeftOut& left_out) {
  if (sheets.empty()) return {};
  std::vector<Entry> entries;
  for (SheetDraft& sheet : sheets) {
    Entry& entry = entries.emplace_back(MakeEntry(std::move(sheet), zooms));
    entry.named = named.contains(entry.sheet.file);
  }
  LeaveOutOtherArt(entries, left_out);
  std::vector<SheetGroup> groups;
  for (std::vector<Entry>& folder :
       GroupBy(std::move(entries),
               [](const Entry& entry) { return entry.folder.native(); })) {
    FindActions(folder);
    auto units = GroupBy(std::move(folder), [](const Entry& entry) {
      return Lowercase(entry.subject);
    });
    for (std::vector<Entry>& unit : units) {
      // In "tank/color.png" the folder is the subject already.
      const bool in_folder =
          fs::absolute(unit[0].sheet.file).lexically_normal().parent_path() ==
          unit[0].folder;
      groups.push_back(MakeGroup(std::move(unit), left_out));
      groups.back().owns_folder &= units.size() == 1 && in_folder;
    }
  }
  return groups;
}

}  // namespace eyebake
