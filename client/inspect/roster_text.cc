#include "client/inspect/roster_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/roster/roster.h"
#include "client/roster/toml.h"
#include "client/text/text.h"
#include "common/names.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

using Spell = std::function<fs::path(const fs::path&)>;

std::string SafeName(std::string name, std::set<std::string>& taken) {
  constexpr size_t kMaxBytes = 80;
  if (name.size() > kMaxBytes) name = "unit";
  for (char& c : name) {
    if (UnitNameFault(std::string{'a', c, 'a'})) c = '_';
  }
  if (UnitNameFault(name)) name = "unit_" + name + "_";
  std::string unique = name;
  for (int n = 2; !taken.insert(CaselessName(unique)).second; ++n) {
    unique = fmt::format("{}_{}", name, n);
  }
  return unique;
}

// The tables that say where frames are: a unit's sheets, or else the unit.
std::vector<Draft*> ArtTables(std::vector<Draft>& drafts) {
  std::vector<Draft*> tables;
  for (Draft& draft : drafts) {
    if (draft.sheets.empty()) tables.push_back(&draft);
    for (Draft& sheet : draft.sheets) tables.push_back(&sheet);
  }
  return tables;
}

// Moves the key's most common value to `defaults`. A table that lacks the key
// would inherit it, which must be `harmless` to it.
void Share(std::string_view key, const std::vector<Draft*>& tables,
           const std::function<bool(const Draft&)>& harmless, Draft& defaults) {
  std::map<std::pair<std::string, fs::path>, std::vector<Draft*>> users;
  size_t stated = 0;
  for (Draft* table : tables) {
    const Draft::Line* line = table->Find(key);
    if (!line && !harmless(*table)) return;
    if (!line) continue;
    users[{line->value, line->path}].push_back(table);
    ++stated;
  }
  for (const auto& [value, sharers] : users) {
    if (sharers.size() < 2 || 4 * sharers.size() < 3 * stated) continue;
    defaults.lines.push_back({std::string(key), value.first, value.second});
    for (Draft* table : sharers) table->Remove(key);
  }
}

Draft TakeDefaults(std::vector<Draft>& drafts) {
  Draft defaults;
  if (drafts.size() < 2) return defaults;
  std::vector<Draft*> units;
  units.reserve(drafts.size());
  for (Draft& draft : drafts) units.push_back(&draft);
  const std::vector<Draft*> tables = ArtTables(drafts);
  const auto has_one_view = [](const Draft& table) {
    return table.Find("directions") && table.Find("directions")->value == "1";
  };
  const auto has_file_per_direction = [](const Draft& table) {
    return table.Find("color") && table.Find("color")->path.native().find(
                                      "{direction}") != std::string::npos;
  };
  Share(
      "layout", tables,
      [&](const Draft& table) {
        return has_one_view(table) || has_file_per_direction(table);
      },
      defaults);
  Share(
      "turn", tables,
      [&](const Draft& table) {
        return has_one_view(table) || table.Find("headings");
      },
      defaults);
  // North is what a table without it gets anyway.
  for (Draft* table : tables) {
    if (table->Find("first") && table->Find("first")->value == "0" &&
        !table->Find("direction_names") && !has_one_view(*table))
      table->Remove("first");
  }
  for (const char* key :
       {"starcraft", "frame", "directions", "mirror", "first",
        "direction_names", "headings", "color_key", "key_tolerance",
        "key_from_edges", "kind", "art_scale"}) {
    Share(
        key, units, [](const Draft&) { return false; }, defaults);
  }
  return defaults;
}

std::string LinesText(const Draft& table, const Spell& spell) {
  std::string text;
  for (const auto& [key, value, path, comment] : table.lines) {
    text += fmt::format("{} = {}{}\n", key,
                        path.empty() ? value : TomlString(spell(path).native()),
                        comment.empty() ? "" : "  # " + comment);
  }
  return text;
}

std::string Comment(std::string_view text) {
  std::string line = Printable(text);
  std::ranges::replace(line, '\n', ' ');
  return "# " + line + "\n";
}

// "a, b, c and 4 more".
std::string SomeOf(const std::vector<std::string>& names, size_t most) {
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format(
      "{} and {} more",
      fmt::join(names.begin(), names.begin() + static_cast<ptrdiff_t>(most),
                ", "),
      names.size() - most);
}

}  // namespace

void SettleNames(std::vector<Draft>& drafts) {
  std::map<std::string, std::set<std::string>> groups;
  for (const Draft& draft : drafts)
    groups[CaselessName(draft.name)].insert(draft.group);
  std::set<std::string> taken;
  for (Draft& draft : drafts) {
    const bool is_shared =
        groups[CaselessName(draft.name)].size() > 1 && !draft.group.empty();
    draft.name = SafeName(
        is_shared ? draft.group + "_" + draft.name : draft.name, taken);
  }
  for (size_t i = 1; i < drafts.size(); ++i) {
    if (!drafts[i - 1].carries_next) continue;
    drafts[i - 1].Add("turret", TomlString(drafts[i].name));
    drafts[i].Add("kind", "\"turret\"");
  }
}

std::string RosterText(std::vector<Draft> drafts, const LeftOut& left_out,
                       const Spell& spell) {
  std::string text =
      "# Guessed by `eyebake init`. Paths are relative to this file.\n"
      "# `eyebake check ROSTER --picture frames.png` draws what it means.\n";
  for (const std::string& line : DoubtLines(drafts))
    text += Comment("Unsure of " + line + ".");
  for (const std::string& line : LeftOutLines(left_out))
    text += Comment("Left out " + line + ".");
  const Draft defaults = TakeDefaults(drafts);
  if (!defaults.lines.empty())
    text += "\n[defaults]\n" + LinesText(defaults, spell);
  for (const Draft& draft : drafts) {
    text += fmt::format("\n[[unit]]\nname = {}\n{}", TomlString(draft.name),
                        LinesText(draft, spell));
    for (const Doubt& doubt :
         std::set(draft.doubts.begin(), draft.doubts.end())) {
      if (doubt.rank != Doubt::Rank::kWorthALook)
        text += Comment("Unsure: " + doubt.text + ".");
    }
    for (const Draft& sheet : draft.sheets)
      text += "[[unit.sheet]]\n" + LinesText(sheet, spell);
  }
  return text;
}

std::vector<std::string> DoubtLines(const std::vector<Draft>& drafts) {
  constexpr size_t kNamesShown = 5;
  std::map<Doubt, std::vector<std::string>> units;
  for (const Draft& draft : drafts) {
    for (const Doubt& doubt :
         std::set(draft.doubts.begin(), draft.doubts.end()))
      units[doubt].push_back(draft.name);
  }
  std::vector<std::string> lines;
  lines.reserve(units.size());
  for (const auto& [doubt, names] : units)
    lines.push_back(SomeOf(names, kNamesShown) + ": " + doubt.text);
  return lines;
}

std::vector<std::string> LeftOutLines(const LeftOut& left_out) {
  constexpr size_t kFilesShown = 3;
  std::vector<std::string> lines;
  for (const auto& [reason, paths] : left_out) {
    std::vector<std::string> names;
    for (const fs::path& path : paths)
      names.push_back(path.parent_path().filename() / path.filename());
    lines.push_back(reason + ": " + SomeOf(names, kFilesShown));
  }
  return lines;
}

}  // namespace eyebake
