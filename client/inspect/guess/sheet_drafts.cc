// Proposes roster entries for images and atlases.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "client/import/art/background.h"
#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "client/import/import.h"
#include "client/inspect/guess/arrangement.h"
#include "client/inspect/guess/draft.h"
#include "client/inspect/guess/file_names.h"
#include "client/roster/paths.h"
#include "client/roster/toml.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// An image with its background cleared, and how that was done.
struct Picture {
  glm::ivec2 size() const { return {image.width(), image.height()}; }

  Image<Rgba> image;
  bool opaque = false;
  std::optional<Rgba> key;
};

absl::StatusOr<Picture> LoadPicture(const fs::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  Frame frame;
  ASSIGN_OR_RETURN(frame.color, file.Colors());
  Picture picture{.opaque = IsOpaque(frame.color)};
  if (picture.opaque) picture.key = CornerColor(frame.color, file.lossy());
  if (picture.key) {
    ClearBackground({.color_keys = {*picture.key}},
                    {.opaque = true, .lossy = file.lossy()}, frame.color);
  }
  picture.image = std::move(frame.color);
  return picture;
}

void AddTransparency(const Picture& picture, Draft& draft) {
  if (!picture.opaque) return;
  const std::optional<Rgba> key = picture.key;
  if (!key) {
    draft.doubts.emplace_back(
        "it has neither transparency nor a plain background; name a "
        "`color_key`");
    return;
  }
  draft.Add("color_key",
            fmt::format("\"#{:02x}{:02x}{:02x}\"", key->r, key->g, key->b),
            "the colour of the corners");
}

// `pattern` is `color` with blanks, and layers get the same.
void AddSiblings(const fs::path& color, const fs::path& pattern,
                 glm::ivec2 size, Draft& draft) {
  for (const auto& [key, sibling] : SiblingLayers(color)) {
    const auto& [word, path] = sibling;
    const absl::StatusOr<ImageFile> file = ImageFile::Open(path);
    if (!file.ok() || file->size() != size) {
      draft.doubts.push_back(fmt::format(
          "{} is named like its {} layer, but is no image of the same size",
          Quoted(path.filename().native()), key));
      continue;
    }
    draft.AddPath(key, pattern == color ? path : LayerPath(pattern, word));
  }
}

void AddLayers(const fs::path& color, const fs::path& pattern, glm::ivec2 size,
               Draft& draft) {
  draft.name = UnitNameFor(pattern);
  draft.AddPath("color", pattern);
  AddSiblings(color, pattern, size, draft);
}

// Only for an atlas of one image; with more, the paths need {sheet}.
void AddAtlasLayers(const RosterUnit& unit, Draft& draft) {
  std::vector<fs::path> images = ArtFiles(unit);
  std::erase_if(images, std::not_fn(IsImagePath));
  if (images.size() != 1) return;
  const absl::StatusOr<ImageFile> file = ImageFile::Open(images[0]);
  if (file.ok()) AddSiblings(images[0], images[0], file->size(), draft);
}

void AddArrangement(const Arrangement& found, size_t cell_count, Draft& draft) {
  const size_t poses = cell_count / found.directions;
  draft.Add("directions", fmt::to_string(found.directions),
            fmt::format("which makes {} pose{}", poses, poses == 1 ? "" : "s"));
  if (found.directions > 1) {
    draft.Add("layout", TomlString(found.layout));
    draft.AddTurning(found.turning);
  } else {
    draft.doubts.emplace_back(
        "it does not seem to turn, and one view does not show the camera; give "
        "`tilt` if you know it");
  }
}

void AddFrame(const Picture& picture, glm::ivec2 grid, Draft& draft) {
  const glm::ivec2 cell = picture.size() / grid;
  draft.Add("frame", fmt::format("[{}, {}]", cell.x, cell.y),
            fmt::format("{} across and {} down", grid.x, grid.y));
  if (grid == glm::ivec2(1) &&
      draft.lines.front().path.native().find('{') == std::string::npos) {
    draft.doubts.emplace_back(
        "no even grid was found; a sheet with gaps needs `margin` and "
        "`spacing`, and a packed one its `atlas`");
  }
}

absl::StatusOr<Draft> DraftSheet(const fs::path& path) {
  ASSIGN_OR_RETURN(const Picture picture, LoadPicture(path));
  const glm::ivec2 grid = GuessGrid(picture.image);
  const Cells cells = CutCells(picture.image, grid);
  Draft draft;
  AddLayers(path, path, picture.size(), draft);
  AddTransparency(picture, draft);
  AddFrame(picture, grid, draft);
  AddArrangement(ArrangeGrid(cells, grid), cells.size(), draft);
  return draft;
}

// The first cell of each file in which only the label at `place` varies.
Turning TurningOfPlace(const FileSeries& series, size_t place,
                       glm::ivec2 grid) {
  std::vector<std::string> fill;
  fill.reserve(series.labels.size());
  for (const std::vector<std::string>& labels : series.labels) {
    fill.push_back(labels.front());
  }
  Cells cells;
  for (const std::string& label : series.labels[place]) {
    fill[place] = label;
    const absl::StatusOr<Picture> picture = LoadPicture(series.Path(fill));
    if (!picture.ok() || cells.size() == kMaxDirections) return {};
    cells.push_back(std::move(CutCells(picture->image, grid).front()));
  }
  return ArrangeListed(cells, static_cast<int>(cells.size())).turning;
}

void AddCompassHeadings(std::vector<std::string> names, Draft& draft) {
  for (std::string& name : names) name = CompassPoint(name).value_or(name);
  draft.Add("headings", TextList(names));
  if (CompassHeading(names.back()) <= Degrees(180)) {
    draft.Add("mirror", "true", "half a circle is stored");
  } else if (names.size() % 4 != 0) {
    draft.doubts.emplace_back(
        "on a map of hexagons the names may not be the true headings; the bake "
        "warns if they do not fit");
  }
}

// Nullopt if the files are sheets in their own right.
std::optional<Draft> DraftSeries(const FileSeries& series) {
  if (std::ssize(series.files) < kLeastDirections) return std::nullopt;
  const absl::StatusOr<Picture> picture = LoadPicture(series.files.front());
  if (!picture.ok()) return std::nullopt;
  const glm::ivec2 grid = GuessGrid(picture->image);
  const auto is_compass = [](const std::vector<std::string>& labels) {
    return CompassPoint(labels.front()).has_value();
  };
  size_t place =
      std::ranges::find_if(series.labels, is_compass) - series.labels.begin();
  std::optional<Turning> turning;
  if (place == series.labels.size()) {
    for (size_t i = 0; i < series.labels.size(); ++i) {
      const Turning tried = TurningOfPlace(series, i, grid);
      if (turning && tried.misfit >= turning->misfit) continue;
      turning = tried;
      place = i;
    }
    if (grid != glm::ivec2(1) && !turning->convincing()) return std::nullopt;
  }
  std::vector<std::string> blanks(series.labels.size(), "{pose}");
  const int count = static_cast<int>(series.labels[place].size());
  const bool turns = !turning || blanks.size() > 1 ||
                     Arrangement{"", count, *turning}.MayTurn();
  if (turns) blanks[place] = "{direction}";
  Draft draft;
  AddLayers(series.files.front(), series.Path(blanks), picture->size(), draft);
  AddTransparency(*picture, draft);
  if (grid != glm::ivec2(1)) AddFrame(*picture, grid, draft);
  if (series.Missing() > 0) {
    draft.doubts.push_back(fmt::format(
        "the series lacks {} of its files; `eyebake check` names them",
        series.Missing()));
  }
  if (!turns) {
    draft.Add("pose_names", TextList(series.labels[place]));
    AddArrangement({}, count, draft);
    return draft;
  }
  if (blanks.size() == 2) {
    draft.Add("pose_names", TextList(series.labels[1 - place]));
  }
  draft.Add("direction_names", TextList(series.labels[place]));
  turning ? draft.AddTurning(*turning)
          : AddCompassHeadings(series.labels[place], draft);
  return draft;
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

std::vector<Draft> DraftSheets(std::vector<fs::path> images,
                               Problems& problems) {
  std::set<fs::path> layers;
  for (const fs::path& image : images) {
    for (const auto& [key, layer] : SiblingLayers(image))
      layers.insert(layer.path);
  }
  std::erase_if(images,
                [&](const fs::path& image) { return layers.contains(image); });
  std::vector<Draft> drafts;
  for (const FileSeries& series : FindSeries(images)) {
    if (std::optional<Draft> draft = DraftSeries(series)) {
      drafts.push_back(*std::move(draft));
      continue;
    }
    for (const fs::path& path : series.files) {
      absl::StatusOr<Draft> draft = DraftSheet(path);
      if (draft.ok()) {
        drafts.push_back(*std::move(draft));
      } else {
        problems.push_back(ProblemIn(path, draft.status()));
      }
    }
  }
  return drafts;
}

absl::StatusOr<Draft> DraftAtlas(const fs::path& index) {
  const bool is_csv = Lowercase(index.extension().native()) != ".json";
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
  AddArrangement(is_csv ? ArrangeListed(cells, listed) : ArrangeRun(cells),
                 cells.size(), draft);
  if (!is_csv) {
    draft.doubts.emplace_back(
        "frames are taken in the file's order; `frame_names` can pick them by "
        "name");
  }
  return draft;
}

}  // namespace eyebake
