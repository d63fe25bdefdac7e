// Art that is laid out in equal cells.

#include <algorithm>

#include "client/import/art/image_file.h"
#include "client/import/sheets/file_labels.h"
#include "client/import/sheets/sheet_list.h"
#include "client/import/sheets/spare_edge.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

using Poses = std::vector<std::vector<SheetCell>>;

constexpr int kMaxCells = 1 << 18;

struct Grid {
  std::string name;
  int columns = 0;
  int rows = 0;
  // Over 1 in an animated file.
  int frames = 1;
  // Frame by frame, in reading order.
  std::vector<SheetCell> cells;
};

// "walk" for "art/walk_{direction}.gif".
std::string NameOfAnimation(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  path = path.substr(0, path.find_first_of("{."));
  path = path.substr(0, path.find_last_not_of("_- ") + 1);
  return std::string(path.empty() ? "poses" : path);
}

class GridReader {
 public:
  GridReader(SheetList& sheets, ImportLog& log)
      : sheets_(sheets),
        log_(log),
        keys_(log.unit().sheets),
        pattern_(*sheets.color()),
        files_(pattern_, log),
        directions_(log.unit().directions.count) {}

  std::optional<CellTable> Read() {
    if (!CheckBlanks()) return std::nullopt;
    if (!pattern_.Has(Blank::kAnimation)) {
      ReadPoseFiles({});
      Animation own = AnimationFrom(0, NameOfAnimation(keys_.color));
      if (!own.ms.empty()) table_.animations.push_back(std::move(own));
    } else {
      for (const std::string& name : keys_.animation_names) ReadAnimation(name);
    }
    if (!log_.ok()) return std::nullopt;
    return std::move(table_);
  }

 private:
  bool CheckBlanks() {
    if (pattern_.Has(Blank::kDirection) && !directions_) {
      log_.Refuse("color",
                  "{direction} needs `directions` or `direction_names`");
    }
    if (pattern_.Has(Blank::kAnimation) && keys_.animation_names.empty()) {
      log_.Refuse("color", "{animation} needs `animation_names`");
    }
    if (pattern_.Has(Blank::kSheet)) {
      log_.Refuse("color", "{sheet} needs an `atlas`, or layout = \"doom\"");
    }
    return log_.ok();
  }

  bool done() const {
    return log_.full() || std::ssize(table_.poses) > kMaxPoses;
  }

  void ReadAnimation(const std::string& name) {
    const int first = static_cast<int>(table_.poses.size());
    ReadPoseFiles({{Blank::kAnimation, name}});
    table_.animations.push_back(AnimationFrom(first, name));
  }

  // The poses from `first` on, with their timing if their files are animated.
  Animation AnimationFrom(int first, std::string name) const {
    Animation animation{.name = std::move(name)};
    for (int pose = first; pose < std::ssize(table_.poses); ++pose) {
      const SheetCell& cell = table_.poses[pose].front();
      const Sheet& sheet = sheets_.sheets()[*cell.sheet];
      // The frames of a turntable are directions, and time nothing.
      const bool timed = !sheet.frame_ms.empty() &&
                         table_.poses[pose].back().frame == cell.frame;
      if (timed) {
        animation.ms.resize(animation.poses.size(), kDefaultPoseMs);
        animation.ms.push_back(sheet.frame_ms[cell.frame]);
        animation.loop = sheet.loops;
      } else if (!animation.ms.empty()) {
        animation.ms.push_back(kDefaultPoseMs);
      }
      animation.poses.push_back(pose);
    }
    return animation;
  }

  void ReadPoseFiles(Labels labels) {
    if (!pattern_.Has(Blank::kPose)) {
      ReadFiles(labels, keys_.pose_count);
      return;
    }
    const std::vector<std::string> names = files_.Poses(labels);
    for (const std::string& label : names) {
      labels[Blank::kPose] = label;
      ReadFiles(labels, std::nullopt);
    }
    if (!keys_.pose_names.empty() || pattern_.Has(Blank::kAnimation) ||
        names.size() != table_.poses.size()) {
      return;
    }
    for (const std::string& label : names) {
      table_.pose_numbers.push_back(*LabelNumber(label));
    }
  }

  void ReadFiles(const Labels& labels, std::optional<int> pose_count) {
    if (done()) return;
    std::optional<Poses> poses;
    if (pattern_.Has(Blank::kDirection)) {
      poses = ReadFilePerDirection(labels, pose_count);
    } else if (const std::optional<Grid> grid = Cut(labels)) {
      poses = DealFrames(*grid, pose_count);
    }
    if (poses) {
      table_.poses.insert(table_.poses.end(), poses->begin(), poses->end());
    }
  }

  // Each file's cells are that direction's poses, in reading order.
  std::optional<Poses> ReadFilePerDirection(Labels labels,
                                            std::optional<int> pose_count) {
    std::vector<Grid> grids;
    for (const std::string& label : files_.Directions(labels)) {
      labels[Blank::kDirection] = label;
      if (auto grid = Cut(labels)) grids.push_back(*std::move(grid));
    }
    if (std::ssize(grids) != directions_) return std::nullopt;
    Poses poses(pose_count.value_or(grids.front().cells.size()));
    for (const Grid& grid : grids) {
      if (pose_count ? grid.cells.size() < poses.size()
                     : grid.cells.size() != poses.size()) {
        return log_.Refuse(
            "frame",
            fmt::format("{} has {} cells for {} poses; set `pose_count` to "
                        "what every direction has",
                        grid.name, grid.cells.size(), poses.size()));
      }
      for (size_t i = 0; i < poses.size(); ++i) {
        poses[i].push_back(grid.cells[i]);
      }
    }
    return poses;
  }

  std::optional<Grid> Cut(const Labels& labels) {
    const std::optional<int> index = sheets_.Open(labels);
    if (!index) return std::nullopt;
    const Sheet& sheet = sheets_.sheets()[*index];
    Grid grid{.name = sheet.layers.at("color")};
    const glm::ivec2 cell = keys_.frame.value_or(sheet.size - 2 * keys_.margin);
    std::optional<int> columns = CellsAlong(0, sheet.size, cell);
    std::optional<int> rows = CellsAlong(1, sheet.size, cell);
    grid.frames = std::max<int>(sheet.frame_ms.size(), 1);
    if (const std::optional<glm::ivec2> used =
            UsedCells(sheet, columns && rows)) {
      columns = used->x;
      rows = used->y;
    }
    const std::string sizes =
        fmt::format("{} is {} x {}", grid.name, sheet.size.x, sheet.size.y);
    if (!columns || !rows) {
      return log_.Refuse(
          "frame", fmt::format("{}, which cells of {} x {} do not divide; "
                               "`eyebake init` on the sheet guesses the cell",
                               sizes, cell.x, cell.y));
    }
    if (std::max(cell.x, cell.y) > kMaxFrameSide) {
      return log_.Refuse(
          "color", fmt::format("{}, and a frame's limit is {} a side; give the "
                               "cell as `frame = [width, height]`",
                               sizes, kMaxFrameSide));
    }
    if (int64_t{*columns} * *rows * grid.frames > kMaxCells) {
      return log_.Refuse("frame", fmt::format("{}, which is over {} such cells",
                                              sizes, kMaxCells));
    }
    grid.columns = *columns;
    grid.rows = *rows;
    const int per_frame = grid.columns * grid.rows;
    for (int i = 0; i < per_frame * grid.frames; ++i) {
      const glm::ivec2 place(i % grid.columns, i % per_frame / grid.columns);
      const glm::ivec2 corner = keys_.margin + place * (cell + keys_.spacing);
      grid.cells.push_back({.sheet = index,
                            .rect = {corner.x, corner.y, cell.x, cell.y},
                            .canvas = {0, 0, cell.x, cell.y},
                            .pivot = glm::vec2(cell) / 2.0F,
                            .frame = i / per_frame});
    }
    return grid;
  }

  // The columns and rows in use, where the sheet has room for more directions,
  // or its cells are not `even`. Nullopt if nothing shows the rest to be spare.
  std::optional<glm::ivec2> UsedCells(const Sheet& sheet, bool even) {
    if (!keys_.frame) return std::nullopt;
    glm::ivec2 room = (sheet.size - keys_.margin + keys_.spacing) /
                      (*keys_.frame + keys_.spacing);
    const int directions =
        pattern_.Has(Blank::kDirection) ? 1 : directions_.value_or(1);
    const bool lined = directions > 1 && (keys_.layout == Layout::kColumns ||
                                          keys_.layout == Layout::kRows);
    const int across = keys_.layout == Layout::kRows ? 1 : 0;
    const int down = 1 - across;
    if (room.x < 1 || room.y < 1 || int64_t{room.x} * room.y > kMaxCells ||
        (even && (!lined || room[across] <= directions))) {
      return std::nullopt;
    }
    if (lined)
      room[down] = std::min(room[down], keys_.pose_count.value_or(kMaxCells));
    const absl::StatusOr<ImageFile> file =
        ImageFile::Open(sheet.layers.at("color"));
    const absl::StatusOr<Image<Rgba>> image =
        file.ok() ? file->Colors() : file.status();
    if (!image.ok()) return log_.Refuse("color", image.status());
    std::optional<glm::ivec2> used =
        DrawnCells(*image, file->lossy(), keys_, room);
    if (!used || (lined && ((*used)[across] > directions ||
                            room[across] < directions))) {
      return std::nullopt;
    }
    // The last directions or poses may be blank.
    if (lined) {
      (*used)[across] = directions;
      if (keys_.pose_count) (*used)[down] = room[down];
    } else if (used->x * used->y < directions * keys_.pose_count.value_or(1)) {
      used = room;
    }
    log_.Note(fmt::format(
        "the cells go {} across and {} down; the rest of the sheet is left out",
        used->x, used->y));
    return used;
  }

  // The far edge may have the margin, the spacing, or neither.
  std::optional<int> CellsAlong(int axis, glm::ivec2 sheet,
                                glm::ivec2 cell) const {
    const int margin = keys_.margin[axis];
    const int spacing = keys_.spacing[axis];
    if (cell[axis] <= 0) return std::nullopt;
    for (const int end : {margin, 0, spacing, margin + spacing}) {
      const int length = sheet[axis] - margin - end + spacing;
      const int step = cell[axis] + spacing;
      if (length > 0 && length % step == 0) return length / step;
    }
    return std::nullopt;
  }

  // Each frame of an animated sheet is dealt as a still sheet is. Frames of one
  // cell are dealt as one run, so that a turntable's are its directions.
  std::optional<Poses> DealFrames(const Grid& grid,
                                  std::optional<int> pose_count) {
    if (grid.frames == 1) return Deal(grid, keys_.layout, pose_count);
    const int per_frame = grid.columns * grid.rows;
    if (per_frame == 1) {
      if (!directions_) directions_ = 1;
      return Deal(
          grid,
          keys_.layout == Layout::kWrapPoses ? keys_.layout : Layout::kWrap,
          pose_count);
    }
    Poses poses;
    for (auto cell = grid.cells.begin(); cell != grid.cells.end();
         cell += per_frame) {
      const std::optional<Poses> dealt = Deal(
          {grid.name, grid.columns, grid.rows, 1, {cell, cell + per_frame}},
          keys_.layout, pose_count);
      if (!dealt) return std::nullopt;
      poses.insert(poses.end(), dealt->begin(), dealt->end());
    }
    return poses;
  }

  std::optional<Poses> Deal(const Grid& grid, Layout layout,
                            std::optional<int> pose_count) {
    if (directions_ == 1) layout = Layout::kWrap;
    const int cells = static_cast<int>(grid.cells.size());
    const bool wraps = layout == Layout::kWrap || layout == Layout::kWrapPoses;
    const int across = layout == Layout::kRows ? grid.rows : grid.columns;
    if (!directions_) {
      directions_ =
          wraps ? std::max(cells / pose_count.value_or(1), 1) : across;
    }
    if (!wraps && across != *directions_) return RefuseShape(grid);
    const int poses = pose_count.value_or(cells / *directions_);
    if (poses == 0 || poses * *directions_ > cells) {
      return log_.Refuse(
          pose_count ? "pose_count" : "directions",
          fmt::format("{} has {} cells, too few for {} poses in {} directions",
                      grid.name, cells, std::max(poses, 1), *directions_));
    }
    if (layout == Layout::kWrapPoses && !pose_count &&
        cells % *directions_ != 0) {
      return log_.Refuse(
          "layout", fmt::format("{} has {} cells, which {} directions do not "
                                "share evenly; give `pose_count`",
                                grid.name, cells, *directions_));
    }
    Poses dealt =
        DealCells(grid.cells, *directions_,
                  layout == Layout::kRows ? grid.columns : poses,
                  layout == Layout::kRows || layout == Layout::kWrapPoses);
    dealt.resize(poses);
    return dealt;
  }

  std::nullopt_t RefuseShape(const Grid& grid) {
    const int count = *directions_;
    const int across = keys_.layout == Layout::kRows ? grid.rows : grid.columns;
    const std::string_view advice =
        !keys_.frame            ? "give the cell as `frame = [width, height]`"
        : grid.rows == count    ? "try layout = \"rows\""
        : grid.columns == count ? "try layout = \"columns\""
        : count == 2 * (across - 1)
            ? "with `mirror = true`, `directions` counts only the stored ones"
        : grid.cells.size() % count == 0
            ? "check `frame`, or try layout = \"wrap\""
            : "check `frame` and `directions`";
    return log_.Refuse(
        "directions",
        fmt::format("{} has cells {} across and {} down, but there are {} "
                    "directions; {}",
                    grid.name, grid.columns, grid.rows, count, advice));
  }

  SheetList& sheets_;
  ImportLog& log_;
  const SheetKeys& keys_;
  const NamePattern& pattern_;
  FileLabels files_;
  // The first sheet settles it, if the roster does not.
  std::optional<int> directions_;
  CellTable table_;
};

}  // namespace

std::optional<CellTable> ReadGrids(SheetList& sheets, ImportLog& log) {
  return GridReader(sheets, log).Read();
}

Poses DealCells(const std::vector<SheetCell>& cells, int directions, int poses,
                bool poses_run_first) {
  Poses dealt(poses);
  for (int pose = 0; pose < poses; ++pose) {
    for (int direction = 0; direction < directions; ++direction) {
      dealt[pose].push_back(
          cells[poses_run_first ? direction * poses + pose
                                : pose * directions + direction]);
    }
  }
  return dealt;
}

}  // namespace eyebake
