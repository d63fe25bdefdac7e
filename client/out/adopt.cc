#include "client/out/adopt.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/json/json.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;
// A file that is so much newer than the one that came last was edited since.
constexpr auto kLongestFetch = std::chrono::minutes(10);

// Null unless it is an object.
Json ReadObject(const fs::path& file) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return {};
  Json json = ParseJson(ReadFile(file).value_or("")).value_or(Json());
  return json.is_object() ? std::move(json) : Json();
}

// What a bake with this unit.json wrote. It throws if a key has another type.
std::vector<std::string> FilesOfUnit(const fs::path& folder, Json& unit) {
  std::vector<std::string> files = {"unit.json", "report/art.png", "unit.glb"};
  for (size_t pose = 0; pose < unit["poses"].size(); ++pose) {
    for (const char* format : {"vdb", "glb", "vox"}) {
      files.push_back(fmt::format("pose_{:03}.{}", pose, format));
    }
  }
  for (const Json& layer : unit["eye"]["layers"]) {
    files.push_back(fmt::format("eye/{}.png", layer.get<std::string>()));
  }
  for (const Json& layer : unit["art"]["layers"]) {
    files.push_back(fmt::format("report/art_{}.png", layer.get<std::string>()));
  }
  for (const char* file : {"unit.glb", "eye_depth.png", "report_art_depth.png"})
    files.push_back(fmt::format("report/scripts/{}.js", file));
  for (const Json& name : unit["atlas"]) {
    const std::string page = files.emplace_back(name.get<std::string>());
    if (!IsContainedPath(page)) continue;
    Json atlas = ReadObject(folder / page);
    for (const Json& image : atlas["meta"]["layer_images"]) {
      files.push_back("atlas/" + image.get<std::string>());
    }
  }
  return files;
}

std::optional<Record> AdoptUnit(const fs::path& folder) {
  Json unit = ReadObject(folder / "unit.json");
  Record record{folder.filename()};
  if (!unit.contains("calibration") || unit["name"] != record.part)
    return std::nullopt;
  std::vector<std::string> files;
  try {
    files = FilesOfUnit(folder, unit);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
  std::error_code ignored;
  const auto latest =
      fs::last_write_time(folder / "unit.json", ignored) + kLongestFetch;
  for (const std::string& file : files) {
    if (!IsContainedPath(file) || !fs::exists(folder / file, ignored)) continue;
    // Without a digest, it counts as edited.
    record.files[file].digest =
        fs::last_write_time(folder / file, ignored) > latest
            ? ""
            : DigestOfFile(folder / file);
  }
  return record;
}

Record AdoptGame(const fs::path& folder) {
  Record record{folder.filename()};
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end;
       !error && it != end; it.increment(error)) {
    const std::string file = it->path().lexically_relative(folder);
    if (IsContainedPath(file) &&
        (file.ends_with(".anim") ||
         it->path().extension().native().starts_with(".lo"))) {
      record.files[file].digest = DigestOfFile(*it);
    }
  }
  return record;
}

bool HasTitle(const fs::path& page, std::string_view title) {
  if (std::error_code ignored; !fs::is_regular_file(page, ignored))
    return false;
  return ReadFile(page).value_or("").find(fmt::format("<title>{}", title)) !=
         std::string::npos;
}

bool Adopt(const fs::path& out, const std::string& file, Record& record) {
  std::string digest = DigestOfFile(out / file);
  return !digest.empty() &&
         record.files.emplace(file, FileRecord{std::move(digest)}).second;
}

Record AdoptFilm(const fs::path& out) {
  Record record{kFilmPart};
  for (const char* file :
       {"storyboard.html", "camera.json", "camera.gltf", "reel.mp4"})
    Adopt(out, file, record);
  for (int frame = 0;
       Adopt(out, fmt::format("frames/{:06}.png", frame), record);)
    ++frame;
  return record;
}

}  // namespace

absl::Status AdoptUnrecordedFiles(
    const fs::path& out,
    const std::function<absl::Status(const Record&)>& take) {
  bool has_units = false;
  std::error_code error;
  for (fs::directory_iterator it(out, error), end; !error && it != end;
       it.increment(error)) {
    if (!IsContainedPath(it->path().filename().native())) continue;
    if (const std::optional<Record> unit = AdoptUnit(*it)) {
      RETURN_IF_ERROR(take(*unit));
      has_units = true;
    }
  }
  if (has_units && fs::exists(out / "game", error))
    RETURN_IF_ERROR(take(AdoptGame(out / "game")));
  if (HasTitle(out / "storyboard.html", "Storyboard of "))
    RETURN_IF_ERROR(take(AdoptFilm(out)));
  Record report{kReportPart};
  if (HasTitle(out / "index.html", "Bake report</title>"))
    Adopt(out, "index.html", report);
  return take(report);
}

}  // namespace eyebake
