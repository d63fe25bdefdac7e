#include "client/import/starcraft/animosity.h"

#include <algorithm>

#include "client/import/art/image_file.h"
#include "client/roster/paths.h"
#include "client/text/json_number.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

using Layer = AnimosityIndex::Layer;
using Grid = AnimosityIndex::Grid;

constexpr int kMaxFrames = 65535;
constexpr size_t kMaxLayers = 20;
constexpr int kMaxSide = kMaxFrameSide - 2;

// Paths are those of the modder's own disk.
std::string LastPart(const std::string& path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

Layer ReadLayer(const Json& entry) {
  const bool is_pair = entry.is_array() && entry.size() == 2;
  const Json json =
      is_pair ? Json{{"id", entry[0]}, {"filename_prefix", entry[1]}} : entry;
  Layer layer{.name = TextOf(json, "name"),
              .id = IntegerOf(json, "id", 0, kMaxLayers).value_or(0),
              .sub_id = IntegerOf(json, "sub_id", 0, 1).value_or(0),
              .prefix = LastPart(TextOf(json, "filename_prefix"))};
  if (layer.name.empty()) {
    layer.name = layer.prefix.ends_with("ao_depth")
                     ? "ao_depth"
                     : layer.prefix.substr(layer.prefix.rfind('_') + 1);
  }
  const std::string encoding = FoldedName(TextOf(json, "encoding"));
  if (encoding == "normal") layer.encoding = Layer::Encoding::kNormal;
  if (encoding == "singlechannel") {
    layer.encoding = Layer::Encoding::kSingleChannel;
    if (layer.name == "depth") layer.sub_id = 1;
    if (layer.name == "depth" || layer.name == "ao") layer.name = "ao_depth";
  }
  return layer;
}

absl::Status AddGrid(const Json& json, std::vector<Layer>& layers) {
  const auto first = IntegerOf(json, "first_frame", 0, kMaxFrames);
  const auto count = IntegerOf(json, "frame_count", 0, kMaxFrames);
  const auto width = IntegerOf(json, "frame_width", 1, kMaxSide);
  const auto height = IntegerOf(json, "frame_height", 1, kMaxSide);
  if (!first || !count || !width || !height) {
    return InvalidArgument(
        "each of \"multi_frame_images\" needs first_frame, frame_count, and a "
        "frame_width and frame_height from 1 to {}",
        kMaxSide);
  }
  for (Layer& layer : layers) {
    if (NumberOf(json, "layer") == layer.id &&
        NumberOf(json, "sublayer").value_or(0) == layer.sub_id) {
      layer.grids.push_back(
          {LastPart(TextOf(json, "path")), *first, *count, {*width, *height}});
    }
  }
  return absl::OkStatus();
}

const Grid* GridOf(const Layer& layer, int number) {
  const auto found = std::ranges::find_if(layer.grids, [&](const Grid& grid) {
    return number >= grid.first_frame &&
           number < grid.first_frame + grid.frame_count;
  });
  return found == layer.grids.end() ? nullptr : &*found;
}

void PutBack(const Layer& layer, Rgba exported, Rgba& stored) {
  if (layer.encoding == Layer::Encoding::kNormal) {
    stored = {exported.r, 0, 0, exported.g};
  } else if (layer.encoding == Layer::Encoding::kRaw ||
             layer.name != "ao_depth") {
    stored = exported;
  } else {
    (layer.sub_id == 0 ? stored.g : stored.a) = exported.r;
  }
}

}  // namespace

absl::StatusOr<AnimosityIndex> ParseAnimosityIndex(std::string_view text) {
  ASSIGN_OR_RETURN(const Json root, ParseJson(text));
  const auto count = IntegerOf(root, "frame_count", 1, kMaxFrames);
  const auto x = IntegerOf(root, "offset_x", -kMaxSide, kMaxSide);
  const auto y = IntegerOf(root, "offset_y", -kMaxSide, kMaxSide);
  if (!count || !x || !y || Member(root, "layers").size() > kMaxLayers) {
    return InvalidArgument(
        "not an Animosity export, which has frame_count, offset_x, offset_y "
        "and up to {} layers; name other JSON with `atlas`",
        kMaxLayers);
  }
  AnimosityIndex index{.frame_count = *count, .offset = {*x, *y}};
  for (const Json& layer : Member(root, "layers")) {
    index.layers.push_back(ReadLayer(layer));
  }
  for (const Json& grid : Member(root, "multi_frame_images")) {
    RETURN_IF_ERROR(AddGrid(grid, index.layers));
  }
  if (std::ranges::count(index.layers, "diffuse", &Layer::name) == 0) {
    return InvalidArgument("the export has no diffuse layer; export that too");
  }
  return index;
}

absl::StatusOr<AnimosityExport> AnimosityExport::Open(
    const std::filesystem::path& json, ImportLog& log) {
  constexpr int64_t kMaxIndexBytes = 8 << 20;
  if (!IsFile(log.Use(json))) return NoSuchFile(json);
  ASSIGN_OR_RETURN(const std::string text, ReadText(json, kMaxIndexBytes));
  AnimosityExport result;
  result.folder_ = json.parent_path();
  ASSIGN_OR_RETURN(result.index_,
                   InFile(ParseAnimosityIndex(text), json.native()));
  for (const Layer& layer : result.index_.layers) {
    for (int number = 0; number < result.index_.frame_count; ++number) {
      const std::filesystem::path path = result.PathOf(layer, number);
      if (!IsFile(log.Use(path))) return NoSuchFile(path);
    }
  }
  const Layer& any = result.index_.layers.front();
  ASSIGN_OR_RETURN(const ImageFile first,
                   ImageFile::Open(result.PathOf(any, 0)));
  result.cell_ = GridOf(any, 0) ? GridOf(any, 0)->cell : first.size();
  if (std::max(result.cell_.x, result.cell_.y) > kMaxSide) {
    return InvalidArgument("{}: frames may have {} pixels a side at most",
                           json.native(), kMaxSide);
  }
  return result;
}

absl::StatusOr<AnimLayers> AnimosityExport::ReadFrame(int number) {
  AnimLayers layers;
  for (const Layer& layer : index_.layers) {
    ASSIGN_OR_RETURN(const Image<Rgba> cell, ReadCell(layer, number));
    // If only half of ao_depth was exported, the other is open and unknown.
    Image<Rgba>& stored =
        layers.try_emplace(layer.name, cell_.x, cell_.y, Rgba{0, 255, 0, 0})
            .first->second;
    for (size_t i = 0; i < cell.pixels().size(); ++i) {
      PutBack(layer, cell.pixels()[i], stored.pixels()[i]);
    }
  }
  return layers;
}

absl::StatusOr<glm::bvec2> AnimosityExport::FarEdgesReached() {
  const Layer& diffuse =
      *std::ranges::find(index_.layers, "diffuse", &Layer::name);
  glm::bvec2 reached(false);
  for (int number = 0; number < index_.frame_count; ++number) {
    ASSIGN_OR_RETURN(const Image<Rgba> cell, ReadCell(diffuse, number));
    const Rect covered = CoveredBounds(cell);
    reached.x |= covered.x + covered.width == cell_.x;
    reached.y |= covered.y + covered.height == cell_.y;
  }
  return reached;
}

std::filesystem::path AnimosityExport::PathOf(const Layer& layer,
                                              int number) const {
  const Grid* grid = GridOf(layer, number);
  return FindPath(
      folder_,
      grid ? grid->file : fmt::format("{}_{:03}.png", layer.prefix, number));
}

absl::StatusOr<Image<Rgba>> AnimosityExport::ReadCell(const Layer& layer,
                                                      int number) {
  const std::filesystem::path path = PathOf(layer, number);
  auto& [last_path, image] = images_[{layer.id, layer.sub_id}];
  if (last_path != path) {
    ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
    ASSIGN_OR_RETURN(image, file.Colors());
    last_path = path;
  }
  const Grid* grid = GridOf(layer, number);
  const glm::ivec2 size(image.width(), image.height());
  const int place = grid ? number - grid->first_frame : 0;
  const glm::ivec2 cells = size / cell_;
  if ((grid ? grid->cell : size) != cell_ || place >= cells.x * cells.y) {
    return InvalidArgument(
        "{} is {} x {}, and does not hold frame {} as a cell of {} x {}",
        path.native(), size.x, size.y, number, cell_.x, cell_.y);
  }
  return image.Crop(
      {place % cells.x * cell_.x, place / cells.x * cell_.y, cell_.x, cell_.y});
}

}  // namespace eyebake
