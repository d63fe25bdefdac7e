#include "client/roster/roster.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "client/roster/keys.h"
#include "client/roster/paths.h"
#include "client/roster/toml.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int64_t kMaxRosterBytes = 8 << 20;
constexpr size_t kMaxUnits = 10'000;
constexpr size_t kMaxNameBytes = 100;

using Type = TomlValue::Type;

struct GivenKey {
  const RosterKey* key;
  const TomlValue* value;
  bool describes_art;
};

// By the key's proper name.
using GivenKeys = std::map<std::string_view, GivenKey>;

std::vector<std::string> KeyNames() {
  std::vector<std::string> names;
  for (const RosterKey& key : ArtKeys()) names.emplace_back(key.name);
  for (const RosterKey& key : BakeKeys()) names.emplace_back(key.name);
  return names;
}

std::optional<GivenKey> FindKey(std::string_view name, const TomlValue& value) {
  const std::string folded = FoldedName(name);
  for (const bool art : {true, false}) {
    for (const RosterKey& key : art ? ArtKeys() : BakeKeys()) {
      if (FoldedName(key.name) == folded) return GivenKey{&key, &value, art};
    }
  }
  return std::nullopt;
}

// "is VALUE, but " where the value is short enough to repeat.
std::string Found(const TomlValue& value) {
  constexpr size_t kMaxShown = 60;
  const std::string text = value.ToString();
  return text.size() <= kMaxShown ? fmt::format("is {}, but", text)
                                  : "is wrong:";
}

// A sheet that counts its own directions sheds the unit's lists that do not
// fit, and one that says where it starts sheds the unit's `headings`.
void DropForeignDirections(RosterUnit& sheet) {
  DirectionKeys& keys = sheet.directions;
  std::vector<std::string>& names = sheet.sheets.direction_names;
  const auto own = [&](std::string_view key) {
    return sheet.own_keys.contains(key);
  };
  if (!own("directions")) {
    if (own("direction_names") && !names.empty()) {
      keys.count = names.size();
    } else if (own("headings") && !keys.headings.empty()) {
      keys.count = keys.headings.size();
    }
  }
  const bool counts =
      own("directions") || own("direction_names") || own("headings");
  if (!own("direction_names") && counts && keys.count != std::ssize(names)) {
    names.clear();
  }
  if (!own("headings") &&
      (own("first") || own("turn") ||
       (counts && keys.count != std::ssize(keys.headings)))) {
    keys.headings.clear();
  }
}

class RosterParser {
 public:
  RosterParser(const std::filesystem::path& path, Problems& problems)
      : path_(path), problems_(problems) {}

  Roster Parse(const TomlValue& root) {
    const std::vector<const TomlValue*> tables = ReadSections(root);
    Roster roster{.path = path_, .defaults = MakeUnit({}, defaults_)};
    if (tables.size() > kMaxUnits) {
      Report(0, fmt::format("there are {} units, and the limit is {}",
                            tables.size(), kMaxUnits));
      return roster;
    }
    if (tables.empty()) {
      Report(0, "there is no [[unit]]; `eyebake init SHEET` writes one");
    }
    for (const TomlValue* table : tables) {
      if (table->type == Type::kTable) {
        roster.units.push_back(ReadUnit(*table));
      } else {
        Report(table->begin.line, "a unit must be a table under [[unit]]");
      }
    }
    return roster;
  }

 private:
  void Report(int line, std::string message) {
    problems_.push_back({path_, line, std::move(message)});
  }

  // Reads the defaults, and returns the units' tables.
  std::vector<const TomlValue*> ReadSections(const TomlValue& root) {
    std::vector<const TomlValue*> tables;
    for (const TomlValue& section : root.items) {
      const std::string name = FoldedName(section.key);
      if (name == "defaults" && section.type == Type::kTable) {
        defaults_.merge(ReadKeys(section));
      } else if (name == "unit" && section.type == Type::kList) {
        for (const TomlValue& table : section.items) tables.push_back(&table);
      } else {
        ReportSection(section);
      }
    }
    std::ranges::sort(tables, {}, &TomlValue::begin);
    return tables;
  }

  void ReportSection(const TomlValue& section) {
    const std::vector<std::string> sections = {"unit", "defaults"};
    const std::optional<std::string> near = NearestName(section.key, sections);
    Report(section.begin.line,
           near ? fmt::format("write the heading as {}",
                              near == "unit" ? "[[unit]]" : "[defaults]")
                : fmt::format("{} must stand under [[unit]] or [defaults]",
                              Quoted(section.key)));
  }

  GivenKeys ReadKeys(const TomlValue& table) {
    GivenKeys settings;
    GivenKeys misspelt;
    for (const TomlValue& value : table.items) {
      if (const std::optional<GivenKey> known = FindKey(value.key, value)) {
        if (!settings.emplace(known->key->name, *known).second) {
          Report(value.begin.line,
                 fmt::format("`{}` is given twice", known->key->name));
        }
        continue;
      }
      const auto near = NearestName(value.key, key_names_);
      Report(value.begin.line,
             fmt::format("unknown key {}{}", Quoted(value.key),
                         near ? DidYouMean(value.key, key_names_)
                              : "; docs/roster.md lists the keys"));
      if (!near) continue;
      const GivenKey meant = *FindKey(*near, value);
      if (meant.describes_art) misspelt.emplace(meant.key->name, meant);
    }
    // Reading a slip as what was meant spares the faults that would follow.
    settings.merge(misspelt);
    return settings;
  }

  RosterUnit MakeUnit(GivenKeys settings, const GivenKeys& inherited) {
    RosterUnit unit{.roster_path = path_};
    for (const auto& [name, setting] : settings) unit.own_keys.emplace(name);
    settings.insert(inherited.begin(), inherited.end());
    std::error_code ignored;
    unit.recipe =
        std::filesystem::absolute(path_, ignored).parent_path().native() + '\n';
    for (const auto& [name, setting] : settings) Apply(setting, unit);
    // Doom's first rotation faces the viewer.
    if (unit.sheets.layout == Layout::kDoom && !settings.contains("first")) {
      unit.directions.first = Degrees(180);
    }
    return unit;
  }

  RosterUnit ReadUnit(const TomlValue& table) {
    const size_t earlier = problems_.size();
    GivenKeys settings = ReadKeys(table);
    CheckOneSource(settings);
    RosterUnit unit = MakeUnit(settings, defaults_);
    unit.line = table.begin.line;
    CheckName(unit);
    CheckDirections(unit);
    settings.insert(defaults_.begin(), defaults_.end());
    const auto sheets = settings.extract("sheet");
    if (sheets && !unit.unreadable) {
      for (const TomlValue& sheet : sheets.mapped().value->items) {
        unit.sheet_tables.push_back(ReadSheet(sheet, settings));
        unit.unreadable |= unit.sheet_tables.back().unreadable;
      }
    }
    if (unit.sheet_tables.empty()) CheckSource(unit);
    CheckPairs(unit);
    for (Problem& problem : std::span(problems_).subspan(earlier)) {
      const bool is_of_own_key =
          std::ranges::any_of(table.items, [&](const TomlValue& item) {
            return item.begin.line == problem.line;
          });
      if (is_of_own_key) problem.unit = unit.name;
    }
    return unit;
  }

  RosterUnit ReadSheet(TomlValue table, const GivenKeys& of_unit) {
    const std::string animation = TakeAnimation(table);
    GivenKeys settings = ReadKeys(table);
    std::erase_if(settings, [&](const auto& setting) {
      if (IsSheetKey(setting.first)) return false;
      Report(setting.second.value->begin.line,
             fmt::format("`{}` is for the whole unit; move it above the first "
                         "[[unit.sheet]]",
                         setting.first));
      return true;
    });
    RosterUnit sheet = MakeUnit(settings, of_unit);
    sheet.line = table.begin.line;
    sheet.sheets.animation = animation;
    if (!animation.empty() && !settings.contains("animation_names")) {
      sheet.sheets.animation_names = {animation};
    }
    DropForeignDirections(sheet);
    CheckDirections(sheet);
    if (sheet.sheets.color.empty() && sheet.sheets.atlas.empty()) {
      Refuse(sheet, "", "the sheet names no art; give `color` or `atlas`");
    }
    return sheet;
  }

  // The one key that only a sheet has.
  std::string TakeAnimation(TomlValue& table) {
    std::string name;
    std::erase_if(table.items, [&](const TomlValue& value) {
      if (FoldedName(value.key) != "animation") return false;
      const absl::StatusOr<std::string> label = AsLabel(value);
      if (!label.ok()) {
        Report(value.begin.line, fmt::format("`animation` {} {}", Found(value),
                                             Message(label.status())));
      }
      name = label.value_or("");
      return true;
    });
    return name;
  }

  void Apply(const GivenKey& setting, RosterUnit& unit) {
    const std::string_view name = setting.key->name;
    const TomlValue& value = *setting.value;
    unit.key_lines.emplace(name, value.begin.line);
    unit.recipe += fmt::format("{} = {}\n", name, value.ToString());
    const absl::Status status = setting.key->read(value, unit);
    if (status.ok()) return;
    Report(value.begin.line,
           fmt::format("`{}` {} {}", name, Found(value), Message(status)));
    unit.unreadable = unit.unreadable || setting.describes_art;
  }

  // Of the unit's own keys: defaults may serve units of both sorts.
  void CheckOneSource(const GivenKeys& own) {
    constexpr std::pair<std::string_view, std::string_view> kRivals[] = {
        {"unit_id", "image_id"}, {"unit_id", "color"},  {"unit_id", "atlas"},
        {"image_id", "color"},   {"image_id", "atlas"}, {"sprite", "color"},
        {"sprite", "atlas"},     {"unit_id", "sheet"},  {"image_id", "sheet"},
        {"sprite", "sheet"}};
    for (const auto& [a, b] : kRivals) {
      if (!own.contains(a) || !own.contains(b)) continue;
      Report(own.at(b).value->begin.line,
             fmt::format("`{}` and `{}` exclude each other; keep one", a, b));
    }
  }

  void CheckName(const RosterUnit& unit) {
    if (!unit.key_lines.contains("name")) {
      Report(unit.line, "the unit has no `name`, which names its folder");
    } else if (const auto fault = UnitNameFault(unit.name)) {
      Report(unit.key_lines.at("name"),
             fmt::format("the name {} is not a safe folder name: {}",
                         Quoted(unit.name), *fault));
    }
  }

  void CheckDirections(RosterUnit& unit) {
    const std::pair<std::string_view, size_t> lists[] = {
        {"headings", unit.directions.headings.size()},
        {"direction_names", unit.sheets.direction_names.size()}};
    std::optional<int>& count = unit.directions.count;
    for (const auto& [key, size] : lists) {
      if (size == 0) continue;
      if (!count) count = size;
      if (*count == static_cast<int>(size)) continue;
      Refuse(unit, key,
             fmt::format("`{}` has {} items for {} directions; give one each",
                         key, size, *count));
    }
  }

  void CheckSource(RosterUnit& unit) {
    if (unit.unreadable || !unit.parent.empty()) return;
    const StarCraftKeys& game = unit.starcraft;
    if ((game.unit_id || game.image_id) && game.folder.empty() &&
        game.sprite.empty()) {
      Refuse(unit, game.unit_id ? "unit_id" : "image_id",
             "an id needs `starcraft`, the folder of extracted game files");
    } else if (!game.used() && unit.sheets.color.empty() &&
               unit.sheets.atlas.empty()) {
      Refuse(unit, "",
             game.folder.empty()
                 ? "no art is named; give `color`, `atlas` or `starcraft`"
                 : "`starcraft` needs `unit_id` or `image_id`");
    }
  }

  void CheckPairs(const RosterUnit& unit) {
    constexpr std::pair<std::string_view, std::string_view> kNeeds[] = {
        {"depth_zero", "depth_per_pixel"}, {"depth_per_pixel", "depth_zero"}};
    for (const auto& [key, needed] : kNeeds) {
      if (unit.key_lines.contains(key) && !unit.key_lines.contains(needed)) {
        problems_.push_back(unit.ProblemAt(
            key, fmt::format("`{}` needs `{}` too", key, needed)));
      }
    }
  }

  void Refuse(RosterUnit& unit, std::string_view key,
              std::string_view message) {
    problems_.push_back(unit.ProblemAt(key, message));
    unit.unreadable = true;
  }

  const std::filesystem::path& path_;
  Problems& problems_;
  const std::vector<std::string> key_names_ = KeyNames();
  GivenKeys defaults_;
};

bool IsWindowsDevice(std::string_view lower) {
  const std::string_view stem = lower.substr(0, lower.find('.'));
  if (stem == "con" || stem == "prn" || stem == "aux" || stem == "nul") {
    return true;
  }
  return stem.size() == 4 && absl::ascii_isdigit(stem[3]) &&
         (stem.starts_with("com") || stem.starts_with("lpt"));
}

}  // namespace

std::filesystem::path RosterUnit::Find(std::string_view path) const {
  return FindPath(roster_path.parent_path(), path);
}

Problem RosterUnit::ProblemAt(std::string_view key,
                              std::string_view message) const {
  const auto found = key_lines.find(key);
  return {roster_path, found == key_lines.end() ? line : found->second,
          name.empty() ? std::string(message)
                       : fmt::format("unit {}: {}", Quoted(name), message),
          name};
}

void RosterUnit::FollowEyeCameraOf(const RosterUnit& hull) {
  DrawSettings::ForEach([&](auto member, const Setting& setting) {
    if (!own_keys.contains(setting.name))
      settings.draw.*member = hull.settings.draw.*member;
  });
  if (!own_keys.contains("pixels_per_metre"))
    settings.size = hull.settings.size;
  if (!own_keys.contains("eye_directions")) {
    eye_directions = hull.eye_directions;
    eye_at_art_headings = hull.eye_at_art_headings;
  }
  for (const auto& [key, numbers] : ValuesOf(settings.draw)) {
    recipe += fmt::format("is seen with {} {}\n", key, fmt::join(numbers, " "));
  }
  recipe += fmt::format("is seen in {} {} at {}\n", eye_directions.value_or(0),
                        eye_at_art_headings,
                        settings.size.pixels_per_metre.value_or(0));
}

Roster ReadRoster(const std::filesystem::path& path, Problems& problems) {
  if (IsFolder(path)) {
    problems.push_back({path, 0,
                        "this is a folder, not a roster; `eyebake init` "
                        "writes a roster for a folder of art"});
    return {path};
  }
  absl::StatusOr<std::string> text = ReadText(path, kMaxRosterBytes);
  if (text.ok()) return ParseRoster(*std::move(text), path, problems);
  problems.push_back(ProblemIn(path, text.status()));
  if (IsFile(path) && absl::IsInvalidArgument(text.status()) &&
      Lowercase(path.extension().native()) != ".toml") {
    problems.back().message =
        "this is not a roster; if it is art, `eyebake init` writes one for it";
  }
  return {path};
}

Roster ParseRoster(std::string text, const std::filesystem::path& path,
                   Problems& problems) {
  const absl::StatusOr<TomlValue> root = ParseToml(std::move(text));
  if (!root.ok()) {
    problems.push_back(ProblemIn(path, root.status()));
    return {path};
  }
  // A fault in the defaults is met once per unit.
  Problems found;
  Roster roster = RosterParser(path, found).Parse(*root);
  SortProblems(found);
  problems.insert(problems.end(), found.begin(), found.end());
  return roster;
}

std::optional<std::string> UnitNameFault(std::string_view name) {
  constexpr std::string_view kForbidden = "/\\:*?\"<>|";
  const std::string lower = Lowercase(name);
  if (name.empty() || name.size() > kMaxNameBytes) {
    return fmt::format("it must have from 1 to {} bytes", kMaxNameBytes);
  }
  if (name.find_first_of(kForbidden) != std::string_view::npos ||
      std::ranges::any_of(name, absl::ascii_iscntrl)) {
    return fmt::format("leave out control characters and {}", kForbidden);
  }
  if (name.starts_with('.') || name.ends_with('.')) {
    return "it may not start or end with a dot";
  }
  if (lower == "index.html" || lower == "game") {
    return "the output folder uses that name itself";
  }
  if (IsWindowsDevice(lower)) return "Windows keeps that name for a device";
  return std::nullopt;
}

}  // namespace eyebake
