#include "client/inspect/guess/sheet_drafts.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "client/import/import.h"
#include "client/inspect/guess/cells.h"
#include "client/inspect/guess/file_names.h"
#include "client/roster/paths.h"
#include "client/roster/toml.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

using Cells = std::vector<Image<Rgba>>;

constexpr int kLeastDirections = 3;
// Fewer frames fit a turning solid by chance too easily.
constexpr int kLeastTelling = 5;

// An image with its background cleared, and how that was done.
struct Picture {
  glm::ivec2 size() const { return {image.width(), image.height()}; }

  Image<Rgba> image;
  bool opaque = false;
  PixelKeys keys;
};

absl::StatusOr<Picture> LoadPicture(const fs::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  Frame frame;
  ASSIGN_OR_RETURN(frame.color, file.Colors());
  Picture picture{.opaque = IsOpaque(frame.color)};
  if (picture.opaque) picture.keys = BackgroundKeys(frame.color, file.lossy());
  ApplyPixelKeys(picture.keys, frame);
  picture.image = std::move(frame.color);
  return picture;
}

void AddTransparency(const Picture& picture, Draft& draft) {
  if (!picture.opaque) return;
  const std::optional<Rgba> key = picture.keys.color_key;
  if (!key) {
    draft.doubts.emplace_back(
        "it has neither transparency nor a plain background; name a "
        "`color_key`");
    return;
  }
  draft.Add("color_key",
            fmt::format("\"#{:02x}{:02x}{:02x}\"", key->r, key->g, key->b),
            "the colour of the corners");
  if (!picture.keys.key_from_edges) return;
  draft.Add("key_tolerance", fmt::to_string(picture.keys.key_tolerance));
  draft.Add("key_from_edges", "true");
}

// `pattern` is `color` with blanks, and layers get the same.
void AddSiblings(const fs::path& color, const fs::path& pattern,
                 glm::ivec2 size, Draft& draft) {
  const std::string& own = color.native();
  for (const auto& [key, path] : SiblingLayers(color)) {
    const absl::StatusOr<ImageFile> file = ImageFile::Open(path);
    if (!file.ok() || file->size() != size) {
      draft.doubts.push_back(fmt::format(
          "{} is named like its {} layer, but is no image of the same size",
          Quoted(path.filename().native()), key));
      continue;
    }
    // The names part ways after the last blank.
    const auto [own_tail, tail] = std::ranges::mismatch(own, path.native());
    std::string layer = pattern;
    layer.replace(layer.end() - (own.end() - own_tail), layer.end(), tail,
                  path.native().end());
    draft.AddPath(key, layer);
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

// Every `step`-th cell from `first`.
Turning TurningOf(const Cells& cells, int first, int step, int count) {
  std::vector<const Image<Rgba>*> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) frames.push_back(&cells[first + i * step]);
  return GuessTurning(frames);
}

struct Arrangement {
  std::string_view layout;
  int directions = 1;
  Turning turning;
};

// The best of the first few poses, since some do not turn.
Arrangement TryDirections(const Cells& cells, std::string_view layout,
                          int directions, bool poses_run_first) {
  constexpr int kPosesTried = 3;
  const int poses = static_cast<int>(cells.size()) / directions;
  Arrangement best{layout, directions, {.misfit = HUGE_VAL}};
  for (int pose = 0; pose < std::min(poses, kPosesTried); ++pose) {
    const Turning turning =
        poses_run_first ? TurningOf(cells, pose, poses, directions)
                        : TurningOf(cells, pose * directions, 1, directions);
    if (turning.misfit < best.turning.misfit) best.turning = turning;
  }
  return best;
}

// The first is the usual one, and another must be clearly better.
Arrangement Choose(const std::vector<Arrangement>& options) {
  constexpr double kClearly = 0.8;
  const Arrangement& best = *std::ranges::min_element(
      options, {},
      [](const Arrangement& option) { return option.turning.misfit; });
  return best.turning.convincing() &&
                 best.turning.misfit < kClearly * options.front().turning.misfit
             ? best
             : options.front();
}

// A stored half has both its ends, so an even count that fits as one is rather
// part of a full circle, or an odd count with its poses.
bool IsEvenHalf(const Arrangement& option) {
  return option.turning.mirror && option.directions % 2 == 0;
}

// Every other frame of a turntable turns as well, and so does half of it, so a
// near tie goes to the reading that has more directions.
Arrangement PreferMore(const Arrangement& fewer, const Arrangement& more) {
  constexpr double kTieFactor = 1.3;
  constexpr double kTieMargin = 0.02;
  if (more.directions <= fewer.directions || !more.turning.convincing() ||
      IsEvenHalf(more)) {
    return fewer;
  }
  const bool is_weak = fewer.directions < kLeastTelling || IsEvenHalf(fewer);
  const double tie = kTieFactor * fewer.turning.misfit + kTieMargin;
  return is_weak || more.turning.misfit < tie ? more : fewer;
}

// Nearly all art turns in quarters, stored whole or as a mirrored half.
bool IsUsualCount(int directions) { return directions % 4 <= 1; }

// An unusual count is an animation unless it fits beyond doubt.
bool MayTurn(const Arrangement& option) {
  constexpr double kBeyondDoubt = 0.2;
  return IsUsualCount(option.directions) ||
         option.turning.misfit <= kBeyondDoubt;
}

Arrangement ArrangeGrid(const Cells& cells, glm::ivec2 grid) {
  const auto plausible = [](int count) {
    return count >= kLeastDirections && count <= kMaxDirections;
  };
  std::vector<Arrangement> options = {
      plausible(grid.x) ? TryDirections(cells, "columns", grid.x, false)
                        : Arrangement{}};
  if (plausible(grid.y)) {
    options.push_back(TryDirections(cells, "rows", grid.y, true));
  }
  Arrangement best = Choose(options);
  if (!MayTurn(best)) best = {};
  if (grid.x < kLeastDirections) return best;
  // Directions that wrap may leave the last row's end spare.
  int filled = static_cast<int>(cells.size());
  while (filled > 0 && CoveredBounds(cells[filled - 1]).empty()) --filled;
  for (int count = grid.x + 1; plausible(count) && count <= filled; ++count) {
    if (count == filled || (filled % count == 0 && IsUsualCount(count))) {
      best = PreferMore(best, TryDirections(cells, "wrap", count, false));
    }
  }
  return best;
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
  return TurningOf(cells, 0, 1, static_cast<int>(cells.size()));
}

void AddCompassHeadings(const std::vector<std::string>& names, Draft& draft) {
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
    return CompassHeading(labels.front()).has_value();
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
  blanks[place] = "{direction}";
  Draft draft;
  AddLayers(series.files.front(), series.Path(blanks), picture->size(), draft);
  AddTransparency(*picture, draft);
  if (grid != glm::ivec2(1)) AddFrame(*picture, grid, draft);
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
    for (const auto& [key, path] : SiblingLayers(image)) layers.insert(path);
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
  const int count = static_cast<int>(cells.size());
  const int listed = static_cast<int>(poses.front().frames.size());
  std::vector<Arrangement> options = {
      listed > 1 ? TryDirections(cells, "columns", listed, false)
                 : Arrangement{}};
  for (int n = kLeastTelling; !is_csv && n <= std::min(count, kMaxDirections);
       ++n) {
    if (count % n != 0) continue;
    for (const Arrangement& option : {TryDirections(cells, "columns", n, false),
                                      TryDirections(cells, "rows", n, true)}) {
      if (MayTurn(option)) options.push_back(option);
    }
  }
  Arrangement best = Choose(options);
  for (const Arrangement& option : options) best = PreferMore(best, option);
  AddArrangement(best, cells.size(), draft);
  if (!is_csv) {
    draft.doubts.emplace_back(
        "frames are taken in the file's order; `frame_names` can pick them by "
        "name");
  }
  return draft;
}

}  // namespace eyebake
