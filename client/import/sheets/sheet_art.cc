#include "client/import/sheets/sheet_art.h"

#include <memory>

#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "client/import/sheets/sheet_list.h"
#include "common/status.h"

namespace eyebake {
namespace {

template <typename Pixel>
Image<Pixel> CutOut(const Image<Pixel>& sheet, const SheetCell& cell) {
  if (sheet.empty()) return {};
  const auto [x, y, width, height] = cell.rect;
  Image<Pixel> part = sheet.Crop(cell.rect);
  for (int v = 0; cell.rotated && v < height; ++v) {
    for (int u = 0; u < width; ++u) {
      part(u, v) = sheet(x + height - 1 - v, y + u);
    }
  }
  if (cell.canvas == Rect{0, 0, width, height}) return part;
  Image<Pixel> canvas(cell.canvas.width, cell.canvas.height);
  canvas.Paste(part, cell.canvas.x, cell.canvas.y);
  return canvas;
}

// Keeps only the sheets that the last two poses used.
class SheetReader {
 public:
  SheetReader(std::vector<Sheet> sheets,
              std::vector<std::vector<SheetCell>> cells, ImportLog& log)
      : sheets_(std::move(sheets)), cells_(std::move(cells)), log_(log) {}

  std::optional<Cell> Read(int pose, int direction) {
    if (std::exchange(pose_, pose) != pose) {
      earlier_ = std::exchange(decoded_, {});
    }
    const SheetCell& cell = cells_[pose][direction];
    if (!cell.sheet) return Cell{};
    decoded_.insert(earlier_.extract(*cell.sheet));
    if (!decoded_.contains(*cell.sheet) && !Decode(*cell.sheet)) {
      return std::nullopt;
    }
    const auto& [layers, background] = decoded_.at(*cell.sheet);
    Frame frame{.pivot = cell.pivot,
                .color = CutOut(layers.color, cell),
                .depth = CutOut(layers.depth, cell),
                .normal = CutOut(layers.normal, cell),
                .team = CutOut(layers.team, cell),
                .shadow = CutOut(layers.shadow, cell)};
    for (const NamedLayer& extra : layers.extras) {
      frame.extras.push_back({extra.name, CutOut(extra.pixels, cell)});
    }
    if (background.color_key) ApplyPixelKeys(background, frame);
    return Cell{std::move(frame), cell.origin};
  }

 private:
  struct Decoded {
    Frame layers;
    // Clears an opaque sheet's background, if the roster does not say how.
    PixelKeys background;
  };

  bool Decode(int index) {
    const Sheet& sheet = sheets_[index];
    Decoded decoded;
    for (const auto& [layer, path] : sheet.layers) {
      const absl::Status status = DecodeLayer(layer, path, sheet.size, decoded);
      if (!status.ok()) log_.Refuse(KeyOfLayer(layer), status);
    }
    if (log_.ok() && log_.unit().pixels.team_indices) {
      const absl::Status status =
          MarkTeamIndices(sheet.layers.at("color"), decoded.layers);
      if (!status.ok()) {
        log_.Refuse("team_indices", Message(status) +
                                        "; without an indexed PNG, list the "
                                        "colours in `team_colors`");
      }
    }
    if (log_.ok()) decoded_[index] = std::move(decoded);
    return log_.ok();
  }

  static absl::StatusOr<ImageFile> Reopen(const std::filesystem::path& path,
                                          glm::ivec2 size) {
    ASSIGN_OR_RETURN(ImageFile file, ImageFile::Open(path));
    if (file.size() == size) return file;
    return Aborted("{} changed while it was being read", path.native());
  }

  absl::Status DecodeLayer(const std::string& layer,
                           const std::filesystem::path& path, glm::ivec2 size,
                           Decoded& decoded) {
    Frame& layers = decoded.layers;
    ASSIGN_OR_RETURN(const ImageFile file, Reopen(path, size));
    if (layer == "depth") {
      ASSIGN_OR_RETURN(layers.depth, file.Levels());
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(Image<Rgba> image, file.Colors());
    if (layer == "color") {
      decoded.background = GuessBackground(image, file.lossy());
      layers.color = std::move(image);
    } else if (layer == "normal") {
      layers.normal = std::move(image);
    } else if (layer == "team") {
      layers.team = TeamMask(image);
    } else if (layer == "shadow") {
      layers.shadow = ShadowMask(image);
    } else {
      layers.extras.push_back({layer, std::move(image)});
    }
    return absl::OkStatus();
  }

  PixelKeys GuessBackground(const Image<Rgba>& image, bool lossy) {
    if (log_.unit().pixels.color_key || !IsOpaque(image)) return {};
    PixelKeys keys = BackgroundKeys(image, lossy);
    log_.Warn(fmt::format(
        "the art has no transparency, so {}; `color_key` names the background",
        keys.color_key ? "the colour of its corners is taken as the background"
                       : "each whole frame is taken as solid"));
    return keys;
  }

  absl::Status MarkTeamIndices(const std::filesystem::path& path,
                               Frame& layers) const {
    const glm::ivec2 size(layers.color.width(), layers.color.height());
    ASSIGN_OR_RETURN(const ImageFile file, Reopen(path, size));
    ASSIGN_OR_RETURN(const Image<uint8_t> indices, file.PaletteIndices());
    const glm::ivec2 range = *log_.unit().pixels.team_indices;
    if (layers.team.empty()) layers.team = Image<uint8_t>(size.x, size.y);
    for (size_t i = 0; i < indices.pixels().size(); ++i) {
      const int index = indices.pixels()[i];
      if (index < range[0] || index > range[1]) continue;
      MarkAsTeam(layers.color.pixels()[i], layers.team.pixels()[i]);
    }
    return absl::OkStatus();
  }

  std::vector<Sheet> sheets_;
  std::vector<std::vector<SheetCell>> cells_;
  ImportLog& log_;
  int pose_ = -1;
  std::map<int, Decoded> decoded_;
  std::map<int, Decoded> earlier_;
};

std::optional<Art> OpenSheets(decltype(ReadGrids) read_cells, ImportLog& log) {
  std::optional<SheetList> sheets = SheetList::Create(log);
  if (!sheets) return std::nullopt;
  std::optional<CellTable> table = read_cells(*sheets, log);
  if (!table) return std::nullopt;
  Art art{.pose_numbers = std::move(table->pose_numbers),
          .directions = static_cast<int>(table->poses.front().size()),
          .may_have_normals = !log.unit().sheets.normal.empty(),
          .animations = std::move(table->animations),
          .pivot_stated = table->pivot_stated,
          .scale = table->scale};
  for (int pose = 0; pose < std::ssize(table->poses); ++pose) {
    art.poses.push_back({.source_frame = pose * art.directions});
  }
  art.read = std::bind_front(
      &SheetReader::Read, std::make_shared<SheetReader>(
                              sheets->sheets(), std::move(table->poses), log));
  return art;
}

}  // namespace

std::optional<Art> OpenGridArt(ImportLog& log) {
  log.WarnIfGiven({"frame_names"}, "no `atlas` is named");
  std::optional<Art> art = OpenSheets(ReadGrids, log);
  if (art) art->cut_by_frame_key = log.unit().sheets.frame.has_value();
  return art;
}

std::optional<Art> OpenAtlasArt(ImportLog& log) {
  log.WarnIfGiven({"frame", "margin", "spacing", "pose_count"},
                  "the `atlas` says where the frames are");
  return OpenSheets(ReadAtlas, log);
}

}  // namespace eyebake
