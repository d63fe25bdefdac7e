#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "absl/strings/str_replace.h"
#include "client/import/import.h"
#include "client/inspect/inspect.h"
#include "client/roster/paths.h"
#include "client/roster/toml.h"
#include "client/text/json_number.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

using Lines = std::vector<std::string>;

// The fitted headings, as the roster would list them. None unless there is one
// for each direction, and the roster states none.
std::vector<double> HeadingsToPin(const RosterUnit& unit, const Json& baked) {
  const DirectionKeys& keys = unit.directions;
  const Json& fitted = Member(Member(baked, "calibration"), "headings");
  // A game's own file has places only for its own directions.
  if (unit.starcraft.used() || !unit.parent.empty()) return {};
  // Each sheet may have directions of its own.
  if (!unit.sheet_tables.empty()) return {};
  if (!fitted.is_array() || !keys.headings.empty() ||
      unit.pose.skip_directions ||
      (keys.count && *keys.count != std::ssize(fitted))) {
    return {};
  }
  // The bake flips a mirrored unit's western half to face east.
  const bool mirror = Member(baked, "mirror") == true;
  const bool flipped =
      mirror && Sin(keys.first + Degrees(keys.clockwise ? 90 : -90)) < 0;
  std::vector<double> headings;
  for (const Json& item : fitted) {
    if (!item.is_number()) return {};
    double heading = item.get<double>();
    if (mirror && heading > 180) heading = heading > 270 ? 0 : 180;
    headings.push_back(Wrapped(Degrees(flipped ? -heading : heading)).value());
  }
  return headings;
}

// The calibrated values of unit.json that the roster does not state.
absl::StatusOr<Lines> LinesToPin(const RosterUnit& unit, const fs::path& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(file));
  ASSIGN_OR_RETURN(const Json baked, ParseJson(text));
  if (!NumberOf(baked, "tilt")) {
    return InvalidArgument("there is no \"tilt\"; bake the unit again");
  }
  const Json& calibration = Member(baked, "calibration");
  Lines lines;
  const auto add = [&](std::string_view key, bool stated,
                       std::optional<double> value) {
    if (!stated && value) lines.push_back(fmt::format("{} = {}", key, *value));
  };
  // Pinning a mere default would silence the warning about it.
  add("tilt", unit.tilt || TextOf(calibration, "source") == "default",
      NumberOf(baked, "tilt"));
  add("axis_offset", unit.axis_offset.has_value(),
      NumberOf(calibration, "axis_offset"));
  if (const auto headings = HeadingsToPin(unit, baked); !headings.empty()) {
    lines.push_back(fmt::format("headings = [{}]", fmt::join(headings, ", ")));
  }
  const Json& code = Member(calibration, "depth_code");
  add("depth_zero", unit.depth_zero.has_value(), NumberOf(code, "zero"));
  add("depth_per_pixel", unit.depth_zero.has_value(),
      NumberOf(code, "per_pixel"));
  const Json& building = Member(baked, "building");
  const ShapeSettings& shape = unit.settings.shape;
  for (const auto& [key, stated] :
       {std::pair("wall_height", shape.wall_height.has_value()),
        std::pair("footprint", shape.footprint.has_value()),
        std::pair("roof", shape.roof.has_value())}) {
    // JSON and TOML spell these alike.
    if (const Json& guess = Member(building, key); !stated && !guess.is_null())
      lines.push_back(fmt::format(
          "{} = {}", key, absl::StrReplaceAll(guess.dump(), {{",", ", "}})));
  }
  return lines;
}

// The last line that holds a key of this table itself, not of one below it.
int LastOwnLine(const TomlValue& table) {
  int line = table.begin.line;
  for (const TomlValue& value : table.items) {
    if (!value.has_header &&
        std::ranges::none_of(value.items, &TomlValue::has_header)) {
      line = std::max(line, value.end.line);
    }
  }
  return line;
}

// Adds lines to a roster's text, in the form that it was saved in.
class RosterEditor {
 public:
  static absl::StatusOr<RosterEditor> Open(const fs::path& path) {
    RosterEditor editor;
    ASSIGN_OR_RETURN(editor.bytes_, ReadFile(path));
    ASSIGN_OR_RETURN(const std::string text, DecodeText(editor.bytes_));
    ASSIGN_OR_RETURN(editor.root_, ParseToml(text));
    // The lone returns of old Macs are written back as plain line ends.
    if (std::ranges::count(editor.bytes_, '\n') !=
        std::ranges::count(text, '\n')) {
      editor.bytes_ = text;
    }
    return editor;
  }

  absl::Status Add(const RosterUnit& unit, const Lines& lines) {
    const bool has_entry =
        unit.own_keys.contains("name") || unit.parent.empty();
    const TomlValue* table = TableAt(unit.line);
    if (!table || !table->has_header) {
      return InvalidArgument(
          "line {}: only a unit under [[unit]] can be pinned", unit.line);
    }
    Lines& added = has_entry ? added_[LastOwnLine(*table)] : appended_;
    if (!has_entry) {
      added.insert(added.end(),
                   {"", "[[unit]]", "name = " + TomlString(unit.name),
                    "part_of = " + TomlString(unit.parent)});
    }
    added.insert(added.end(), lines.begin(), lines.end());
    return absl::OkStatus();
  }

  std::string Result() const {
    const std::string line_end =
        bytes_.find("\r\n") == bytes_.npos ? "\n" : "\r\n";
    std::string result;
    const auto append = [&](const Lines& lines, std::string_view indent) {
      for (const std::string& line : lines) {
        if (!result.ends_with('\n')) result += line_end;
        result.append(indent).append(line).append(line_end);
      }
    };
    std::string_view rest = bytes_;
    for (int number = 1; !rest.empty(); ++number) {
      const std::string_view line =
          rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      result += line;
      rest.remove_prefix(line.size());
      if (!added_.contains(number)) continue;
      append(added_.at(number), line.substr(0, line.find_first_not_of(" \t")));
    }
    append(appended_, "");
    return result;
  }

 private:
  const TomlValue* TableAt(int line) const {
    for (const TomlValue& section : root_.items) {
      for (const TomlValue& table : section.items) {
        if (table.begin.line == line) return &table;
      }
    }
    return nullptr;
  }

  std::string bytes_;
  TomlValue root_;
  // By the line that they follow.
  std::map<int, Lines> added_;
  Lines appended_;
};

// Writes through a link, and keeps the file's permissions.
absl::Status Save(const fs::path& path, const std::string& bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  Problems problems;
  ParseRoster(text, path, problems);
  if (!problems.empty()) {
    return InvalidArgument(
        "it is left as it was, since the bake's values do not fit: {}",
        problems.front().message);
  }
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  if (error) return NotFound("{}", error.message());
  const fs::perms permissions = fs::status(target, error).permissions();
  RETURN_IF_ERROR(WriteFile(target, bytes));
  fs::permissions(target, permissions, error);
  return absl::OkStatus();
}

}  // namespace

ExitCode RunPin(const PinOptions& options) {
  Problems problems;
  const Roster roster = LoadRoster(options.roster, problems);
  const std::vector<const RosterUnit*> units =
      ChooseUnits(roster, options.only, problems);
  if (!problems.empty()) return ReportProblems(problems);
  absl::StatusOr<RosterEditor> editor = RosterEditor::Open(options.roster);
  if (!editor.ok())
    return ReportProblems({ProblemIn(options.roster, editor.status())});

  std::string results;
  bool changed = false;
  for (const RosterUnit* unit : units) {
    const fs::path file = options.out / unit->name / "unit.json";
    if (!IsFile(file)) {
      std::cerr << "warning: " << unit->name
                << ": not pinned, since there is no "
                << Printable(file.native()) << '\n';
      continue;
    }
    const absl::StatusOr<Lines> lines = LinesToPin(*unit, file);
    if (!lines.ok()) {
      problems.push_back(ProblemIn(file, lines.status()));
    } else if (lines->empty()) {
      results += fmt::format("{}: nothing to pin\n", unit->name);
    } else if (const absl::Status added = editor->Add(*unit, *lines);
               !added.ok()) {
      problems.push_back(ProblemIn(options.roster, added));
    } else {
      results += fmt::format("{}: {}\n", unit->name, fmt::join(*lines, ", "));
      changed = true;
    }
  }
  if (results.empty() && problems.empty()) {
    problems.push_back(
        {options.out, 0,
         "no unit of the roster has been baked into this folder"});
  }
  if (changed && problems.empty()) {
    const absl::Status saved = Save(options.roster, editor->Result());
    if (!saved.ok()) problems.push_back(ProblemIn(options.roster, saved));
  }
  if (problems.empty()) std::cout << results;
  return ReportProblems(problems);
}

}  // namespace eyebake
