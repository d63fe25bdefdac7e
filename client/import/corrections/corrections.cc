#include "client/import/corrections/corrections.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "client/import/art/image_file.h"
#include "client/import/corrections/retouch_sheet.h"
#include "client/import/corrections/sculpt_file.h"
#include "client/roster/paths.h"
#include "common/files.h"

namespace eyebake {
namespace {

using Cells = std::vector<std::vector<Frame>>;

absl::StatusOr<Cells> ReadRetouch(const UnitSpec& spec, ImportLog& log) {
  const RosterUnit& unit = log.unit();
  if (unit.retouch.empty()) return Cells(spec.poses.size());
  const std::filesystem::path path = unit.Find(unit.retouch);
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  ASSIGN_OR_RETURN(const Image<Rgba> sheet, file.Colors());
  ASSIGN_OR_RETURN(
      Cells cells,
      InFile(PaintedCells(sheet, spec.poses.at(0).settings.draw.eye_headings,
                          static_cast<int>(spec.poses.size())),
             path.native()));
  if (std::ranges::all_of(cells, &std::vector<Frame>::empty))
    log.Warn("every cell of `retouch` is blank, so it corrects nothing");
  return cells;
}

absl::StatusOr<Sculpt> ReadSculpt(const std::filesystem::path& path,
                                  float metre) {
  if (!IsFile(path)) return NoSuchFile(path);
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadFile(path, kMaxSculptFileBytes));
  return InFile(ParseSculpt(bytes, metre), path.native());
}

}  // namespace

void UseCorrectionFiles(ImportLog& log) {
  const RosterUnit& unit = log.unit();
  const auto use = [&](const std::string& path) {
    if (!path.empty()) log.Use(unit.Find(path));
  };
  use(unit.retouch);
  use(unit.pose.model.value_or(""));
  for (const PoseOverride& entry : unit.overrides)
    use(entry.keys.model.value_or(""));
}

void ReadCorrections(const UnitSpec& spec, std::span<const std::string> models,
                     const CorrectionSink& sink, ImportLog& log) {
  const RosterUnit& unit = log.unit();
  absl::StatusOr<Cells> cells = ReadRetouch(spec, log);
  if (!cells.ok()) {
    log.Refuse("retouch", cells.status());
    cells = Cells(models.size());
  }
  std::map<std::string, std::vector<int>> poses_of_model;
  for (int pose = 0; pose < std::ssize(models); ++pose)
    poses_of_model[models[pose]].push_back(pose);
  for (const auto& [model, poses] : poses_of_model) {
    const bool is_the_units = model == unit.pose.model;
    absl::StatusOr<Sculpt> sculpt = Sculpt();
    if (!model.empty())
      sculpt =
          ReadSculpt(unit.Find(model), spec.poses[0].settings.size.metre());
    if (!sculpt.ok()) {
      log.Refuse(is_the_units ? "model" : "override", sculpt.status());
      continue;
    }
    if (is_the_units && !model.empty() && poses.size() > 1) {
      log.Warn(fmt::format(
          "`model` stands in for {} poses, which are then all alike; name it "
          "in an `override` to replace only some",
          poses.size()));
    }
    for (const int pose : poses) {
      if (sink && (!model.empty() || !(*cells)[pose].empty()))
        sink(pose, {(*cells)[pose], model.empty() ? nullptr : &*sculpt});
    }
  }
}

}  // namespace eyebake
