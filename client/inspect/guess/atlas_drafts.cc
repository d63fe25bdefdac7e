// Proposes a roster entry for an atlas's index.

#include <algorithm>
#include <functional>

#include "client/import/art/image_file.h"
#include "client/import/import.h"
#include "client/inspect/guess/draft.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// Only for an atlas of one image; with more, the paths need {sheet}.
void AddAtlasLayers(const RosterUnit& unit, Draft& draft) {
  std::vector<fs::path> images = ArtFiles(unit);
  std::erase_if(images, std::not_fn(IsImagePath));
  if (images.size() != 1) return;
  const absl::StatusOr<ImageFile> file = ImageFile::Open(images[0]);
  SiblingFinder finder;
  if (file.ok()) draft.AddLayers(images, images[0], file->size(), finder);
}

// Imports an atlas as the roster would, to see its frames.
absl::StatusOr<std::vector<PoseArt>> ImportAtlas(const RosterUnit& unit) {
  std::vector<PoseArt> poses;
  Problems problems;
  if (ImportUnit(
          unit, [&](PoseArt pose) { poses.push_back(std::move(pose)); },
          problems)) {
    return poses;
  }
  return InvalidArgument("{}", problems.front().ToString());
}

}  // namespace

absl::StatusOr<Draft> DraftAtlas(const fs::path& index) {
  const bool is_csv = Lowercase(index.extension().native()) == ".csv";
  Draft draft{.name = UnitNameFor(index)};
  draft.AddPath("atlas", index);
  RosterUnit unit{.sheets = {.atlas = index}};
  if (is_csv) {
    unit.sheets.color =
        FindPath(index.parent_path(), index.stem().native() + ".png");
    draft.AddPath("color", unit.sheets.color);
  } else {
    unit.directions.count = 1;
  }
  ASSIGN_OR_RETURN(std::vector<PoseArt> poses, ImportAtlas(unit));
  AddAtlasLayers(unit, draft);
  Cells cells;
  for (PoseArt& pose : poses) {
    for (Frame& frame : pose.frames) cells.push_back(std::move(frame.color));
  }
  const int listed = static_cast<int>(poses.front().frames.size());
  const Arrangement found =
      is_csv ? ArrangeListed(cells, listed) : ArrangeRun(cells);
  draft.AddArrangement(found, cells.size());
  if (found.directions > 1) draft.AddTurning(found.turning);
  if (!is_csv) {
    draft.AddDoubt(
        Doubt::Rank::kWorthALook,
        "frames are taken in the file's order; `frame_names` can pick them by "
        "name");
  }
  return draft;
}

}  // namespace eyebake
