#include <algorithm>
#include <iostream>
#include <set>

#include "client/import/art/image_file.h"
#include "client/import/import.h"
#include "client/inspect/guess/draft.h"
#include "client/inspect/inspect.h"
#include "client/roster/paths.h"
#include "client/roster/toml.h"
#include "client/text/text.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxFolderDepth = 6;
constexpr size_t kMaxFiles = 50'000;

// Its sheets and game files are results, not art.
bool HoldsABake(const fs::path& folder) {
  return std::ranges::any_of(NamesIn(folder), [&](const std::string& unit) {
    return IsFile(folder / unit / "unit.json") &&
           IsFile(folder / unit / "eye/color.png");
  });
}

// Sorts the arguments, and what their folders hold, into drafts.
class Survey {
 public:
  explicit Survey(Problems& problems) : problems_(problems) {}

  void Visit(const fs::path& path, int depth) {
    const std::string ending = Lowercase(path.extension().native());
    const bool named = depth == 0;
    if (IsFolder(path)) {
      VisitFolder(path, depth);
    } else if (!IsFile(path)) {
      if (named) Report(path, NoSuchFile(path));
    } else if (IsSpriteFile(path)) {
      Claim(DraftSprite(path));
    } else if (ending == ".json" || ending == ".csv") {
      if (!named && ending == ".json" && !ReadIndexWith(path, "frames")) return;
      absl::StatusOr<Draft> draft = DraftAtlas(path);
      if (draft.ok()) {
        Claim(*std::move(draft));
      } else if (named) {
        Report(path, draft.status());
      }
    } else if (named || IsImagePath(path)) {
      images_.push_back(path);
    }
  }

  std::vector<Draft> Finish() && {
    if (files_seen_ > kMaxFiles) {
      problems_.push_back(
          {.message = fmt::format(
               "there are over {} files; name the folders that hold units",
               kMaxFiles)});
      return {};
    }
    std::erase_if(images_, [&](const fs::path& image) {
      return !claimed_.insert(image.lexically_normal()).second;
    });
    for (Draft& draft : DraftSheets(images_, problems_)) {
      drafts_.push_back(std::move(draft));
    }
    return std::move(drafts_);
  }

 private:
  void Report(const fs::path& path, const absl::Status& status) {
    problems_.push_back(ProblemIn(path, status));
  }

  void VisitFolder(const fs::path& folder, int depth) {
    if (IsGameFolder(folder)) {
      const absl::StatusOr<std::vector<Draft>> units = DraftGame(folder);
      if (!units.ok()) return Report(folder, units.status());
      drafts_.insert(drafts_.end(), units->begin(), units->end());
      return;
    }
    if (depth > 0 && HoldsABake(folder)) return;
    for (const std::string& name : NamesIn(folder)) {
      if (depth == kMaxFolderDepth || ++files_seen_ > kMaxFiles) return;
      if (!name.starts_with('.')) Visit(folder / name, depth + 1);
    }
  }

  // The images that an index names are not sheets of their own.
  void Claim(Draft draft) {
    const Draft::Line& source = draft.lines.front();
    RosterUnit unit;
    (source.key == "atlas" ? unit.sheets.atlas : unit.starcraft.sprite) =
        source.path;
    for (const Draft::Line& line : draft.lines) {
      if (line.key == "color") unit.sheets.color = line.path;
      claimed_.insert(line.path.lexically_normal());
    }
    for (const fs::path& file : ArtFiles(unit)) {
      claimed_.insert(file.lexically_normal());
    }
    drafts_.push_back(std::move(draft));
  }

  Problems& problems_;
  std::vector<Draft> drafts_;
  std::vector<fs::path> images_;
  std::set<fs::path> claimed_;
  size_t files_seen_ = 0;
};

std::string SafeName(std::string name, std::set<std::string>& taken) {
  constexpr size_t kMaxBytes = 80;
  if (name.size() > kMaxBytes) name = "unit";
  for (char& c : name) {
    if (UnitNameFault(std::string{'a', c, 'a'})) c = '_';
  }
  if (UnitNameFault(name)) name = "unit_" + name + "_";
  std::string unique = name;
  for (int n = 2; !taken.insert(Lowercase(unique)).second; ++n) {
    unique = fmt::format("{}_{}", name, n);
  }
  return unique;
}

// The folder of the file that stdout was sent to; empty if it is none.
fs::path RosterFolder() {
  std::error_code ignored;
  const fs::path target = fs::read_symlink("/proc/self/fd/1", ignored);
  return IsFile(target) ? target.parent_path() : fs::path();
}

std::string Entry(const Draft& draft, const fs::path& roster_folder) {
  std::string text =
      fmt::format("\n[[unit]]\nname = {}\n", TomlString(draft.name));
  for (const auto& [key, value, path, comment] : draft.lines) {
    std::error_code error;
    fs::path written = path;
    if (!path.empty() && path.is_relative() && !roster_folder.empty()) {
      written = fs::proximate(fs::absolute(path, error), roster_folder, error);
    }
    text += fmt::format("{} = {}{}\n", key,
                        path.empty() ? value : TomlString(written.native()),
                        comment.empty() ? "" : "  # " + comment);
  }
  for (const std::string& doubt : draft.doubts) {
    text += "# Unsure: " + doubt + ".\n";
  }
  return text;
}

}  // namespace

ExitCode RunInit(const InitOptions& options) {
  Problems problems;
  Survey survey(problems);
  for (const fs::path& path : options.art) survey.Visit(path, 0);
  std::vector<Draft> drafts = std::move(survey).Finish();
  if (drafts.empty() && problems.empty()) {
    problems.push_back({.message =
                            "no art was found; name sheets, atlases, or a "
                            "folder of them or of StarCraft's files"});
  }
  if (!drafts.empty()) {
    std::cout
        << "# Guessed by `eyebake init`. Paths are relative to this file.\n"
           "# `eyebake check ROSTER --picture frames.png` draws what it "
           "means.\n";
  }
  const fs::path roster_folder = RosterFolder();
  std::set<std::string> taken;
  for (Draft& draft : drafts) {
    draft.name = SafeName(draft.name, taken);
    std::cout << Entry(draft, roster_folder);
    for (const std::string& doubt : draft.doubts) {
      std::cerr << "unsure: " << Printable(draft.name + ": " + doubt) << '\n';
    }
  }
  return ReportProblems(std::move(problems));
}

}  // namespace eyebake
