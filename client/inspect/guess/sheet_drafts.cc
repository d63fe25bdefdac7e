#include "client/inspect/guess/sheet_drafts.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/import/art/art.h"
#include "client/inspect/guess/file_names.h"
#include "client/inspect/guess/grid_guess.h"
#include "client/inspect/guess/looks.h"
#include "client/inspect/guess/picture.h"
#include "client/roster/toml.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

void AddTransparency(const Picture& picture, Draft& draft) {
  if (!picture.opaque) return;
  const std::optional<Rgba> key = picture.key;
  if (!key) {
    draft.AddDoubt(Doubt::Rank::kMayBeWrong,
                   "it has neither transparency nor a plain background; name a "
                   "`color_key`");
    return;
  }
  draft.Add("color_key",
            fmt::format("\"#{:02x}{:02x}{:02x}\"", key->r, key->g, key->b),
            "the colour of the corners");
}

glm::ivec2 GridOf(const Picture& picture) {
  if (picture.cell && picture.size() % *picture.cell == glm::ivec2(0))
    return picture.size() / *picture.cell;
  return GuessGrid({&picture.image, 1});
}

SheetDraft StartSheet(const std::vector<fs::path>& files,
                      const fs::path& pattern, const Picture& picture,
                      glm::ivec2 grid, SiblingFinder& finder) {
  SheetDraft sheet{.file = files.front(),
                   .grid = grid,
                   .cell = picture.size() / grid,
                   .headings = {Degrees()},
                   .fills_cell = FillsPicture(picture.image),
                   .is_black = IsBlack(picture.image)};
  Draft& draft = sheet.draft;
  draft.AddPath("color", pattern);
  draft.AddLayers(files, pattern, picture.stored_size, finder);
  AddTransparency(picture, draft);
  sheet.is_packed = grid == glm::ivec2(1) && HoldsManySprites(picture.image);
  if (sheet.is_packed || std::max(sheet.cell.x, sheet.cell.y) > kMaxFrameSide) {
    draft.AddDoubt(Doubt::Rank::kWillFail,
                   "no even grid was found; a sheet with gaps needs `frame`, "
                   "`margin` and `spacing`, and a packed one its `atlas`");
  } else if (grid != glm::ivec2(1) || files.size() == 1) {
    draft.Add("frame", PairText(sheet.cell),
              fmt::format("{} across and {} down", grid.x, grid.y));
  }
  if (picture.boxes) {
    draft.Add("margin", PairText(picture.boxes->margin));
    draft.Add("spacing", PairText(picture.boxes->spacing));
  }
  return sheet;
}

// Frames of one cell each are dealt as one run. Otherwise the first frame's
// cells stand for every frame's.
Cells CellsOf(const Picture& picture, glm::ivec2 grid) {
  Cells cells = CutCells(picture.image, grid);
  if (cells.size() == 1)
    cells.insert(cells.end(), picture.later.begin(), picture.later.end());
  return cells;
}

// It is `likely_still` beside art that has a file for each direction.
absl::StatusOr<SheetDraft> DraftSheet(const fs::path& path, bool likely_still,
                                      SiblingFinder& finder) {
  ASSIGN_OR_RETURN(const Picture picture, LoadPicture(path));
  SheetDraft sheet = StartSheet({path}, path, picture, GridOf(picture), finder);
  const Cells cells = CellsOf(picture, sheet.grid);
  const int all = static_cast<int>(cells.size());
  const bool is_run = sheet.grid == glm::ivec2(1);
  Arrangement found =
      ArrangeGrid(cells, is_run ? glm::ivec2(all, 1) : sheet.grid);
  if (likely_still && !found.FitsBeyondDoubt()) found = {};
  // An animated file is seldom a turntable.
  if (is_run && !found.turning.convincing()) found = {};
  const bool in_rows = found.layout == "rows";
  const int filled = in_rows || is_run ? all : FilledCount(cells);
  sheet.poses = (filled + found.directions - 1) / found.directions;
  const int poses_in_frame = sheet.poses;
  if (!is_run) sheet.poses *= picture.frames();
  sheet.draft.AddArrangement(found, sheet.poses * found.directions);
  if (poses_in_frame < all / found.directions)
    sheet.draft.Add("pose_count", fmt::to_string(poses_in_frame));
  if (found.directions > 1) sheet.turning = found.turning;
  sheet.headings = found.turning.Headings(found.directions);
  for (int i = 0; i < found.directions; ++i)
    sheet.places.push_back({path, in_rows ? i * sheet.grid.x : i});
  if (found.directions == 1) {
    sheet.places.push_back({path, filled - 1});
    sheet.stands_still =
        StandsStill({cells.data(), static_cast<size_t>(filled)});
  }
  sheet.has_turret =
      sheet.poses == 2 && found.directions > 1 && IsHullAndTurret(cells, found);
  return sheet;
}

// The files in which only the label at `place` varies.
std::vector<fs::path> FilesAlong(const FileSeries& series, size_t place) {
  std::vector<std::string> fill;
  fill.reserve(series.labels.size());
  for (const std::vector<std::string>& labels : series.labels)
    fill.push_back(labels.front());
  std::vector<fs::path> files;
  for (const std::string& label : series.labels[place]) {
    fill[place] = label;
    files.emplace_back(series.Path(fill));
  }
  return files;
}

// Those that can be read, and no more than a unit may have directions.
Cells LoadAll(const std::vector<fs::path>& files) {
  Cells images;
  for (const fs::path& file : files) {
    absl::StatusOr<Picture> picture = LoadPicture(file);
    if (picture.ok()) images.push_back(std::move(picture->image));
    if (images.size() == kMaxDirections) break;
  }
  return images;
}

Cells FirstCells(const Cells& images, glm::ivec2 grid) {
  Cells cells;
  for (const Image<Rgba>& image : images)
    cells.push_back(
        image.Crop({0, 0, image.width() / grid.x, image.height() / grid.y}));
  return cells;
}

void AddCompassHeadings(std::vector<std::string> names, SheetDraft& sheet) {
  sheet.headings.clear();
  for (std::string& name : names) {
    name = CompassPoint(name).value_or(name);
    sheet.headings.push_back(*CompassHeading(name));
  }
  sheet.draft.Add("headings", TextList(names));
  if (sheet.headings.back() <= Degrees(180)) {
    sheet.draft.Add("mirror", "true", "half a circle is stored");
  } else if (names.size() > 2 && names.size() % 4 != 0) {
    sheet.draft.AddDoubt(
        Doubt::Rank::kWorthALook,
        "on a map of hexagons the names may not be the true headings; the bake "
        "warns if they do not fit");
  }
}

// The label of a series that is most like a direction.
struct DirectionPlace {
  size_t place = 0;
  // The files along it.
  Cells images;
  // Absent for points of the compass.
  std::optional<Arrangement> numbered;
};

DirectionPlace FindDirections(const FileSeries& series, glm::ivec2 grid) {
  for (size_t i = 0; i < series.labels.size(); ++i) {
    if (CompassPoint(series.labels[i].front()))
      return {i, LoadAll(FilesAlong(series, i))};
  }
  DirectionPlace best;
  const bool has_degrees = std::ranges::any_of(series.labels, AreDegrees);
  for (size_t i = 0; i < series.labels.size(); ++i) {
    if (has_degrees && !AreDegrees(series.labels[i])) continue;
    Cells images = LoadAll(FilesAlong(series, i));
    const Arrangement tried =
        ArrangeListed(FirstCells(images, grid), std::ssize(images));
    const auto order = [](const Arrangement& found) {
      return std::pair(!found.MayTurn(), found.turning.misfit);
    };
    if (!best.numbered || order(tried) < order(*best.numbered))
      best = {i, std::move(images), tried};
  }
  return best;
}

// Nullopt if the files are sheets in their own right.
std::optional<SheetDraft> DraftSeries(const FileSeries& series,
                                      bool likely_still,
                                      SiblingFinder& finder) {
  if (series.labels.empty()) return std::nullopt;
  const absl::StatusOr<Picture> picture = LoadPicture(series.files.front());
  if (!picture.ok()) return std::nullopt;
  glm::ivec2 grid = GridOf(*picture);
  const auto [place, images, numbered] = FindDirections(series, grid);
  const bool says_so = !numbered || AreDegrees(series.labels[place]);
  const bool turns =
      says_so ||
      (numbered->MayTurn() && (!likely_still || numbered->FitsBeyondDoubt()));
  // Numbered grids are sheets of their own, unless a camera fits across them.
  const bool is_series =
      std::ssize(series.files) >= kLeastDirections &&
      (grid == glm::ivec2(1) ||
       (turns && numbered && numbered->turning.convincing()));
  if (!says_so && !is_series) return std::nullopt;
  if (images.empty()) return std::nullopt;
  const bool cells_differ =
      grid != glm::ivec2(1) &&
      std::ranges::any_of(images, [&](const Image<Rgba>& image) {
        return glm::ivec2(image.width(), image.height()) != picture->size();
      });
  // Several directions show a cell's edges better than one.
  if (!picture->cell) grid = GuessGrid(images);

  std::vector<std::string> blanks(series.labels.size(), "{pose}");
  const bool has_directions = turns || blanks.size() > 1;
  if (has_directions) blanks[place] = "{direction}";
  SheetDraft sheet =
      StartSheet(series.files, series.Path(blanks), *picture, grid, finder);
  Draft& draft = sheet.draft;
  sheet.cells_differ = cells_differ;
  if (cells_differ) {
    draft.AddDoubt(Doubt::Rank::kWillFail,
                   "its directions' cells differ in size; list the frames in a "
                   "CSV `atlas`");
  }
  if (series.Missing() > 0) {
    draft.AddDoubt(
        Doubt::Rank::kWillFail,
        fmt::format(
            "the series lacks {} of its files; `eyebake check` names them",
            series.Missing()));
  }
  const std::vector<std::string>& labels = series.labels[place];
  const std::vector<fs::path> files = FilesAlong(series, place);
  if (!has_directions) {
    draft.Add("pose_names", TextList(labels));
    sheet.poses = static_cast<int>(labels.size()) * grid.x * grid.y;
    draft.AddArrangement({}, sheet.poses);
    sheet.places = {{files.front()}, {files.back()}};
    sheet.stands_still = StandsStill(images);
    return sheet;
  }
  for (const Image<Rgba>& image : images)
    sheet.poses = std::max(sheet.poses, FilledCount(CutCells(image, grid)));
  if (blanks.size() == 2) {
    draft.Add("pose_names", TextList(series.labels[1 - place]));
    sheet.poses =
        static_cast<int>(series.labels[1 - place].size()) * grid.x * grid.y;
  } else if (sheet.poses < grid.x * grid.y) {
    draft.Add("pose_count", fmt::to_string(sheet.poses));
  } else {
    sheet.poses *= picture->frames();
  }
  draft.Add("direction_names", TextList(labels));
  for (const fs::path& file : files) sheet.places.push_back({file});
  if (numbered) {
    sheet.turning = numbered->turning;
    if (says_so) sheet.turning->mirror = false;
    sheet.in_degrees = says_so;
    sheet.headings = sheet.turning->Headings(std::ssize(labels));
  } else {
    AddCompassHeadings(labels, sheet);
  }
  return sheet;
}

// The folders in which a file for each direction is the rule. A few arrows
// among a game's sheets do not make it so.
std::set<fs::path> FoldersByDirection(const std::vector<FileSeries>& all) {
  constexpr size_t kFilesPerNamed = 3;
  std::map<fs::path, size_t> files;
  std::map<fs::path, size_t> named;
  for (const FileSeries& series : all) {
    const fs::path folder = series.files[0].parent_path();
    files[folder] += series.files.size();
    if (!series.labels.empty() && CompassPoint(series.labels[0][0]))
      named[folder] += series.files.size();
  }
  std::set<fs::path> folders;
  for (const auto& [folder, count] : named) {
    if (count * kFilesPerNamed >= files[folder]) folders.insert(folder);
  }
  return folders;
}

}  // namespace

std::vector<SheetDraft> DraftSheets(const std::vector<fs::path>& images,
                                    Problems& problems) {
  SiblingFinder finder;
  const std::vector<FileSeries> all = FindSeries(images);
  const std::set<fs::path> by_direction = FoldersByDirection(all);
  std::vector<SheetDraft> sheets;
  for (const FileSeries& series : all) {
    const bool likely_still =
        by_direction.contains(series.files[0].parent_path());
    if (std::optional<SheetDraft> sheet =
            DraftSeries(series, likely_still, finder)) {
      sheets.push_back(*std::move(sheet));
      continue;
    }
    for (const fs::path& path : series.files) {
      absl::StatusOr<SheetDraft> sheet = DraftSheet(path, likely_still, finder);
      if (sheet.ok()) {
        sheets.push_back(*std::move(sheet));
      } else {
        problems.push_back(ProblemIn(path, sheet.status()));
      }
    }
  }
  return sheets;
}

Cells LoadPlaces(const SheetDraft& sheet) {
  Cells frames;
  fs::path loaded;
  Cells cells;
  for (const auto& [file, cell] : sheet.places) {
    if (std::exchange(loaded, file) != file)
      cells = CellsOf(LoadPicture(file).value_or(Picture()), sheet.grid);
    frames.push_back(cell < std::ssize(cells) ? cells[cell] : Image<Rgba>());
  }
  return frames;
}

}  // namespace eyebake
