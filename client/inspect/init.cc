#include <algorithm>
#include <iostream>
#include <set>

#include "client/import/art/image_file.h"
#include "client/import/import.h"
#include "client/inspect/guess/draft.h"
#include "client/inspect/guess/file_names.h"
#include "client/inspect/guess/words.h"
#include "client/inspect/inspect.h"
#include "client/inspect/roster_text.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxFolderDepth = 12;
constexpr size_t kMaxFiles = 50'000;
constexpr char kSceneryReason[] = "terrain, shots and effects";

// Its sheets and game files are results, not art.
bool HoldsABake(const fs::path& folder) {
  return std::ranges::any_of(NamesIn(folder), [&](const std::string& unit) {
    return IsFile(folder / unit / "unit.json") &&
           IsFile(folder / unit / "eye/color.png");
  });
}

bool IsIndexEnding(std::string_view ending) {
  return ending == ".json" || ending == ".csv" || ending == ".atlas" ||
         ending == ".xml";
}

// Games keep maps and rules in JSON and XML too.
bool MayBeAtlas(const fs::path& path, std::string_view ending) {
  if (ending == ".json") return ReadIndexWith(path, R"("frames")").has_value();
  return ending != ".xml" || ReadIndexWith(path, "<textureatlas");
}

// Why a file or a folder is no unit's, if its name says so.
std::optional<std::string> ReasonToPassOver(const fs::path& path) {
  const std::string name = path.stem();
  const std::vector<Word> words = WordsOf(name);
  if (Mentions(name, Topic::kInterface) ||
      (words.size() > 1 && words.back().text == "i"))
    return kIconsReason;
  // The last word says what a thing is: "tank_smoke", but "smoke_tank".
  if (IsOnlyAbout(name, Topic::kScenery) ||
      (!words.empty() && IsAbout(words.back().text, Topic::kEffect)))
    return kSceneryReason;
  return std::nullopt;
}

// Sorts the arguments, and what their folders hold, into drafts.
class Survey {
 public:
  explicit Survey(Problems& problems) : problems_(problems) {}

  void Visit(const fs::path& path, int depth) {
    const std::string ending = Lowercase(path.extension().native());
    const bool named = depth == 0;
    const std::optional<std::string> reason = ReasonToPassOver(path);
    if (!named && reason && (IsFolder(path) || IsImagePath(path))) {
      passed_over_.emplace(path, *reason);
    } else if (IsFolder(path)) {
      VisitFolder(path, depth);
    } else if (!IsFile(path)) {
      if (named) Report(path, NoSuchFile(path));
    } else if (IsSpriteFile(path)) {
      Claim(DraftSprite(path));
    } else if (IsIndexEnding(ending)) {
      // One file of a multipack brings the others along.
      if (claimed_.contains(path.lexically_normal()) ||
          (!named && !MayBeAtlas(path, ending)))
        return;
      absl::StatusOr<Draft> draft = DraftAtlas(path);
      if (draft.ok()) {
        Claim(*std::move(draft));
      } else if (named) {
        Report(path, draft.status());
      }
    } else if (named || IsImagePath(path)) {
      images_.push_back(path);
      if (named) named_.insert(path);
    }
  }

  std::vector<Draft> Finish(LeftOut& left_out) && {
    if (drafts_.empty() && images_.empty()) VisitScenery();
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
    // An icon's shadow goes with it.
    for (const auto& [path, reason] : passed_over_) images_.push_back(path);
    RemoveLayers(images_);
    std::erase_if(images_, [&](const fs::path& image) {
      return passed_over_.contains(image) && !named_.contains(image);
    });
    for (const auto& [path, reason] : passed_over_) {
      if (!claimed_.contains(path.lexically_normal()))
        left_out[reason].push_back(path);
    }
    for (Draft& draft : DraftUnits(images_, named_, left_out, problems_)) {
      drafts_.push_back(std::move(draft));
    }
    return std::move(drafts_);
  }

 private:
  void Report(const fs::path& path, const absl::Status& status) {
    problems_.push_back(ProblemIn(path, status));
  }

  // Some games keep all their sprites in a folder such as "tiles", which then
  // has the most images.
  void VisitScenery() {
    std::pair<ptrdiff_t, fs::path> fullest;
    for (const auto& [path, reason] : passed_over_) {
      if (reason != kSceneryReason) continue;
      fullest = std::max(
          fullest, {std::ranges::count_if(NamesIn(path), IsImagePath), path});
    }
    if (fullest.first == 0) return;
    passed_over_.erase(fullest.second);
    VisitFolder(fullest.second, 1);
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
    if (IsOnlyAbout(draft.name, Topic::kAnyArt)) {
      draft.name = UnitNameFor(source.path.parent_path() / "color");
    }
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
  std::set<fs::path> named_;
  std::map<fs::path, std::string> passed_over_;
  std::set<fs::path> claimed_;
  size_t files_seen_ = 0;
};

// The folder of the file that stdout was sent to; empty if it is none.
fs::path RosterFolder() {
  std::error_code ignored;
  const fs::path target = fs::read_symlink("/proc/self/fd/1", ignored);
  return IsFile(target) ? target.parent_path() : fs::path();
}

absl::Status CheckTarget(const InitOptions& options) {
  const fs::path& out = options.out;
  std::error_code ignored;
  if (out.empty() || !fs::exists(fs::symlink_status(out, ignored)))
    return absl::OkStatus();
  if (!IsFile(out) || IsImagePath(out) || IsSpriteFile(out) ||
      IsIndexEnding(Lowercase(out.extension().native()))) {
    return InvalidArgument(
        "this is no roster, and is never replaced; name a .toml file");
  }
  if (options.force) return absl::OkStatus();
  return InvalidArgument(
      "the file exists; name another, or give --force to replace it");
}

absl::Status WriteRoster(std::vector<Draft> drafts, const LeftOut& left_out,
                         const fs::path& out) {
  std::error_code ignored;
  const fs::path folder =
      out.empty() ? RosterFolder() : fs::absolute(out, ignored).parent_path();
  const std::string text =
      RosterText(std::move(drafts), left_out, [&](const fs::path& path) {
        if (folder.empty() || (out.empty() && path.is_absolute()))
          return path.lexically_normal();
        return fs::proximate(fs::absolute(path, ignored), folder, ignored);
      });
  if (!out.empty()) return WriteFile(out, text);
  std::cout << text;
  return absl::OkStatus();
}

}  // namespace

ExitCode RunInit(const InitOptions& options) {
  if (const absl::Status status = CheckTarget(options); !status.ok()) {
    return ReportProblems({ProblemIn(options.out, status)});
  }
  Problems problems;
  Survey survey(problems);
  for (const fs::path& path : options.art) survey.Visit(path, 0);
  LeftOut left_out;
  std::vector<Draft> drafts = std::move(survey).Finish(left_out);
  SettleNames(drafts);
  for (const std::string& line : DoubtLines(drafts))
    std::cerr << "unsure: " << Printable(line) << '\n';
  for (const std::string& line : LeftOutLines(left_out))
    std::cerr << "left out: " << Printable(line) << '\n';
  if (!drafts.empty()) {
    const absl::Status written =
        WriteRoster(std::move(drafts), left_out, options.out);
    if (!written.ok()) problems.push_back({.message = Message(written)});
  } else if (problems.empty()) {
    problems.push_back({.message =
                            "no art was found; name sheets, atlases, or a "
                            "folder of them or of StarCraft's files"});
  }
  return ReportProblems(std::move(problems));
}

}  // namespace eyebake
