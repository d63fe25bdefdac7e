#include "client/import/sheets/sheet_art.h"

#include <future>
#include <memory>

#include "client/import/art/image_file.h"
#include "client/import/art/pixels.h"
#include "client/import/sheets/cut_out.h"
#include "client/import/sheets/sheet_list.h"
#include "common/status.h"

namespace eyebake {
namespace {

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
    const auto& [layers, clues] = decoded_.at(*cell.sheet)[cell.frame];
    Frame frame = CutOut(layers, cell);
    // A grid's cells may be boxes of colour on a clear sheet.
    const bool boxed =
        log_.unit().sheets.frame && log_.unit().sheets.atlas.empty() &&
        IsOpaque(frame.color) && CornerColor(frame.color, clues.lossy);
    const auto [x, y, width, height] = cell.rect;
    return Cell{std::move(frame),
                cell.origin,
                {.opaque = clues.opaque || boxed,
                 .lossy = clues.lossy,
                 .sheet_corners = clues.sheet_corners,
                 .indices = CutOut(clues.indices, cell)},
                layers.color.Crop({x + width, y, 1, height}),
                layers.color.Crop({x, y + height, width, 1})};
  }

 private:
  // A still sheet, or one frame of an animated one.
  struct Decoded {
    Frame layers;
    BackgroundClues background;
  };

  struct DecodedLayer {
    std::vector<Bitmap> frames;
    bool lossy = false;
  };

  bool Decode(int index) {
    const Sheet& sheet = sheets_[index];
    std::vector<Decoded> decoded(std::max<size_t>(sheet.frame_ms.size(), 1));
    // A small layer is not worth a thread, and huge ones would not fit the
    // decoders' memory together.
    const int64_t pixels = int64_t{sheet.size.x} * sheet.size.y;
    const std::launch launch = pixels >= 1 << 18 && pixels <= 1 << 23
                                   ? std::launch::async
                                   : std::launch::deferred;
    std::map<std::string, std::future<absl::StatusOr<DecodedLayer>>> layers;
    for (const auto& [layer, path] : sheet.layers)
      layers[layer] = std::async(launch, DecodeLayer, layer, path, sheet.size,
                                 decoded.size());
    for (auto& [layer, future] : layers) {
      absl::StatusOr<DecodedLayer> file = future.get();
      if (!file.ok()) log_.Refuse(KeyOfLayer(layer), file.status());
      for (size_t i = 0; file.ok() && i < decoded.size(); ++i)
        SetLayer(layer, std::move(file->frames[i]), file->lossy, decoded[i]);
    }
    if (log_.ok() && log_.unit().pixels.team_indices) {
      MarkTeamIndices(sheet.layers.at("color"), decoded.front());
    }
    if (log_.ok()) decoded_[index] = std::move(decoded);
    return log_.ok();
  }

  static absl::StatusOr<DecodedLayer> DecodeLayer(
      const std::string& layer, const std::filesystem::path& path,
      glm::ivec2 size, size_t count) {
    ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
    ASSIGN_OR_RETURN(
        std::vector<Bitmap> frames,
        file.Frames(layer == "depth" ? Samples::kLevels : Samples::kColors));
    if (file.size() != size || frames.size() != count) {
      return Aborted("{} changed while it was being read", path.native());
    }
    return DecodedLayer{std::move(frames), file.lossy()};
  }

  static void SetLayer(const std::string& layer, Bitmap bitmap, bool lossy,
                       Decoded& decoded) {
    Frame& layers = decoded.layers;
    Image<Rgba>& image = bitmap.colors;
    if (layer == "color") {
      decoded.background = {.opaque = IsOpaque(image),
                            .lossy = lossy,
                            .sheet_corners = CornerColor(image, lossy),
                            .indices = std::move(bitmap.indices)};
      layers.color = std::move(image);
    } else if (layer == "depth") {
      layers.depth = std::move(bitmap.levels);
    } else if (layer == "normal") {
      layers.normal = std::move(image);
    } else if (layer == "team") {
      layers.team = TeamMask(image);
    } else if (layer == "shadow") {
      layers.shadow = ShadowMask(image);
    } else {
      layers.extras.push_back({layer, std::move(image)});
    }
  }

  void MarkTeamIndices(const std::filesystem::path& path, Decoded& decoded) {
    const Image<uint8_t>& indices = decoded.background.indices;
    if (indices.empty()) {
      log_.Refuse("team_indices",
                  fmt::format("{} has no palette, or is animated; list the "
                              "colours in `team_colors`",
                              path.native()));
      return;
    }
    Frame& layers = decoded.layers;
    const glm::ivec2 range = *log_.unit().pixels.team_indices;
    if (layers.team.empty()) layers.team = {indices.width(), indices.height()};
    for (size_t i = 0; i < indices.pixels().size(); ++i) {
      const int index = indices.pixels()[i];
      if (index < range[0] || index > range[1]) continue;
      MarkAsTeam(layers.color.pixels()[i], layers.team.pixels()[i]);
    }
  }

  std::vector<Sheet> sheets_;
  std::vector<std::vector<SheetCell>> cells_;
  ImportLog& log_;
  int pose_ = -1;
  std::map<int, std::vector<Decoded>> decoded_;
  std::map<int, std::vector<Decoded>> earlier_;
};

std::optional<Art> OpenSheets(decltype(ReadGrids) read_cells, ImportLog& log) {
  std::optional<SheetList> sheets = SheetList::Create(log);
  if (!sheets) return std::nullopt;
  std::optional<CellTable> table = read_cells(*sheets, log);
  if (!table) return std::nullopt;
  if (log.unit().sheets.atlas.empty()) ApplyGrabOffsets(*sheets, *table, log);
  Art art{.pose_numbers = std::move(table->pose_numbers),
          .may_have_normals = !log.unit().sheets.normal.empty(),
          .animations = std::move(table->animations),
          .pivot_stated = table->pivot_stated,
          .scale = table->scale};
  for (const std::vector<SheetCell>& cells : table->poses) {
    art.directions = std::max<int>(art.directions, std::ssize(cells));
  }
  int frames = 0;
  for (const std::vector<SheetCell>& cells : table->poses) {
    art.poses.push_back(
        {.source_frame = frames, .turns = std::ssize(cells) == art.directions});
    frames += std::ssize(cells);
  }
  art.read = std::bind_front(
      &SheetReader::Read, std::make_shared<SheetReader>(
                              sheets->sheets(), std::move(table->poses), log));
  return art;
}

}  // namespace

std::optional<Art> OpenGridArt(ImportLog& log) {
  log.WarnIfGiven({"frame_names"}, "no `atlas` is named");
  if (log.unit().sheets.layout == Layout::kDoom) {
    log.WarnIfGiven({"frame", "margin", "spacing", "pose_count"},
                    "each of Doom's frames is a file");
    return OpenSheets(ReadDoomFiles, log);
  }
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
