#include "client/import/sheets/sheet_tables.h"

#include <algorithm>
#include <list>
#include <memory>
#include <numeric>

#include "client/import/sheets/sheet_art.h"

namespace eyebake {
namespace {

// A sheet is read as a unit of its own, so that faults fall on its lines.
struct Part {
  ImportLog log;
  // Refers to `log`.
  std::optional<Art> art;
  int first_pose = 0;
};

void PassOnFindings(const ImportLog& from, ImportLog& to) {
  for (const Problem& problem : from.problems()) to.Refuse(problem);
  for (const std::string& warning : from.warnings()) to.Warn(warning);
  for (const std::string& note : from.notes()) to.Note(note);
}

std::optional<Art> OpenPart(ImportLog& log) {
  return log.unit().sheets.atlas.empty() ? OpenGridArt(log) : OpenAtlasArt(log);
}

// Sheets that name one animation play one after the other.
void AddAnimations(const Part& part, std::vector<Animation>& all) {
  std::vector<Animation> added = part.art->animations;
  const std::string& name = part.log.unit().sheets.animation;
  if (!name.empty() && std::ranges::count(added, name, &Animation::name) == 0) {
    std::vector<int> poses(part.art->poses.size());
    std::iota(poses.begin(), poses.end(), 0);
    added.push_back({name, std::move(poses)});
  }
  for (Animation& animation : added) {
    for (int& pose : animation.poses) pose += part.first_pose;
    animation.ms.resize(animation.poses.size(), kDefaultPoseMs);
    const auto known = std::ranges::find(all, animation.name, &Animation::name);
    if (known == all.end()) {
      all.push_back(std::move(animation));
    } else {
      std::ranges::copy(animation.poses, std::back_inserter(known->poses));
      std::ranges::copy(animation.ms, std::back_inserter(known->ms));
    }
  }
}

Art Join(std::list<Part>& parts) {
  const Part& main = *std::ranges::max_element(
      parts, {}, [](const Part& part) { return part.art->directions; });
  Art whole{
      .directions = main.art->directions,
      .main_sheet = &main.log.unit(),
      .cut_by_frame_key = true,
      .pivot_stated = main.art->pivot_stated || main.log.unit().pose.pivot,
      .scale = main.art->scale};
  int frames = 0;
  for (Part& part : parts) {
    const Art& art = *part.art;
    part.first_pose = static_cast<int>(whole.poses.size());
    for (const Art::Pose& pose : art.poses) {
      const int count = art.DirectionsOf(pose);
      whole.poses.push_back({.source_frame = frames,
                             .turns = count > 1 || whole.directions == 1,
                             .sheet_table = &part.log.unit(),
                             .directions = art.directions});
      frames += count;
    }
    AddAnimations(part, whole.animations);
    whole.cut_by_frame_key &= art.cut_by_frame_key;
    whole.may_have_normals |= art.may_have_normals;
  }
  return whole;
}

}  // namespace

std::optional<Art> OpenSheetTables(ImportLog& log) {
  const auto parts = std::make_shared<std::list<Part>>();
  int poses = 0;
  for (const RosterUnit& sheet : log.unit().sheet_tables) {
    Part& part = parts->emplace_back(Part{ImportLog(sheet)});
    part.art = OpenPart(part.log);
    for (const std::filesystem::path& file : part.log.files()) log.Use(file);
    PassOnFindings(part.log, log);
    if (part.art && (poses += std::ssize(part.art->poses)) > kMaxPoses) {
      return log.Refuse(
          "sheet", fmt::format("the sheets have over {} poses; check `frame`",
                               kMaxPoses));
    }
  }
  if (!log.ok()) return std::nullopt;
  Art whole = Join(*parts);
  whole.read = [parts, &log](int pose, int direction) {
    const Part& part =
        *std::find_if(parts->rbegin(), parts->rend(),
                      [&](const Part& p) { return p.first_pose <= pose; });
    std::optional<Cell> cell =
        part.art->read(pose - part.first_pose, direction);
    PassOnFindings(part.log, log);
    return cell;
  };
  return whole;
}

}  // namespace eyebake
