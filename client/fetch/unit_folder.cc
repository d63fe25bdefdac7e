#include "client/fetch/unit_folder.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/fetch/out_file.h"
#include "common/files.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Not an object if the text is not one.
Json Parse(const std::string& text) {
  // Copying or printing a value recurses as deep as it nests.
  constexpr int kMaxDepth = 32;
  return Json::parse(
      text,
      [](int depth, Json::parse_event_t, Json&) { return depth < kMaxDepth; },
      /*allow_exceptions=*/false);
}

const Json& Member(const Json& object, const char* key) {
  static const Json* const null = new Json;
  return object.contains(key) ? object[key] : *null;
}

std::vector<std::string> Strings(const Json& list) {
  std::vector<std::string> strings;
  for (const Json& item : list) {
    if (item.is_string()) strings.push_back(item);
  }
  return strings;
}

// Every file that a bake with this unit.json can have written.
std::set<std::string> FilesOf(const Json& unit) {
  std::set<std::string> files;
  int pose = 0;
  for (const Json& entry : Member(unit, "poses")) {
    for (const char* format : {"vdb", "glb", "vox"}) {
      if (Member(entry, "status") == "done") {
        files.insert(fmt::format("pose_{:03}.{}", pose, format));
      }
    }
    ++pose;
  }
  for (const std::string& layer :
       Strings(Member(Member(unit, "eye"), "layers"))) {
    files.insert(fmt::format("eye/{}.png", layer));
  }
  return files;
}

// The files of the atlas pages that `earlier` had and `unit` lacks. They are
// named like those of the first page, which are among `files`.
std::vector<std::string> DroppedPages(const Json& earlier, const Json& unit,
                                      const std::set<std::string>& files) {
  std::vector<std::string> dropped;
  for (const std::string& file : files) {
    const size_t number = file.rfind("_0.");
    if (!file.starts_with("atlas/") || number == std::string::npos) continue;
    for (size_t page = Member(unit, "atlas").size();
         page < Member(earlier, "atlas").size(); ++page) {
      dropped.push_back(fmt::format("{}_{}{}", file.substr(0, number), page,
                                    file.substr(number + 2)));
    }
  }
  return dropped;
}

// A narrower bake leaves the earlier sheets and models where they are, so
// unit.json must go on describing them.
bool CarryOver(const Json& earlier, const std::set<std::string>& files,
               Json& unit) {
  const Json& old_eye = Member(earlier, "eye");
  bool changed = false;
  for (const auto& [key, folder] : {std::pair{"eye", "eye/"},
                                    {"art", "report/"},
                                    {"atlas", "atlas/"},
                                    {"model", "unit.glb"}}) {
    const auto next = files.lower_bound(folder);
    const bool remade = next != files.end() && next->starts_with(folder);
    if (remade || !earlier.contains(key)) continue;
    // An atlas brings an `eye` too, which gives way only to earlier sheets.
    if (unit.contains(key) && Member(old_eye, "layers").empty()) continue;
    unit[key] = earlier[key];
    changed = true;
  }
  // The report alone brings only the colour sheet. The other layers still fit
  // it, unless the canvas has changed.
  const auto same = [&](const char* key) {
    return Member(old_eye, key) == Member(Member(unit, "eye"), key);
  };
  if (!files.contains("eye/depth.png") && !Member(old_eye, "layers").empty() &&
      same("frame") && same("headings") && !same("layers") &&
      unit["eye"].is_object()) {
    unit["eye"]["layers"] = old_eye["layers"];
    changed = true;
  }
  return changed;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> UpdateUnitFolder(
    const fs::path& folder, const std::string& json,
    const std::set<std::string>& files) {
  Json unit = Parse(json);
  if (!unit.is_object()) {
    return Internal("the farm sent a unit.json for {} that is not JSON",
                    folder.native());
  }
  const Json earlier = Parse(ReadFile(folder / "unit.json").value_or(""));
  const bool merged = CarryOver(earlier, files, unit);

  const std::set<std::string> current = FilesOf(unit);
  std::vector<std::string> former = DroppedPages(earlier, unit, files);
  std::ranges::copy(FilesOf(earlier), std::back_inserter(former));
  for (const std::string& file : former) {
    std::error_code ignored;
    if (!current.contains(file) && !files.contains(file) &&
        IsContainedPath(file)) {
      fs::remove(folder / file, ignored);
    }
  }
  const bool same = merged && unit.size() == earlier.size() &&
                    nlohmann::json(unit) == nlohmann::json(earlier);
  if (!same) {
    RETURN_IF_ERROR(WriteIfChanged(folder / "unit.json",
                                   merged ? unit.dump(1) + "\n" : json));
  }
  return Strings(Member(unit, "warnings"));
}

std::vector<std::string> ReportableUnits(const fs::path& out) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator it(out, error), end; !error && it != end;
       it.increment(error)) {
    const std::string name = it->path().filename();
    const Json unit = Parse(ReadFile(it->path() / "unit.json").value_or(""));
    // A copy of a unit's folder would show the original's pictures.
    if (unit.contains("art") && Member(unit, "name") == name) {
      names.push_back(name);
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace eyebake
