#include "client/import/sheets/sheet_list.h"

#include "client/import/art/image_file.h"
#include "common/status.h"

namespace eyebake {

std::string_view KeyOfLayer(std::string_view layer) {
  for (const std::string_view key :
       {"color", "depth", "normal", "team", "shadow"}) {
    if (layer == key) return key;
  }
  return "extras";
}

Rect StoredRect(const SheetCell& cell) {
  Rect stored = cell.rect;
  if (cell.quarter_turns % 2 == 1) std::swap(stored.width, stored.height);
  return stored;
}

void AddRoom(SheetCell& cell) {
  const auto [x, y, width, height] = cell.canvas;
  if (std::max(width, height) + 2 > kMaxFrameSide) return;
  cell.canvas = {x + 1, y + 1, width + 2, height + 2};
  cell.pivot += 1;
  cell.origin -= 1;
}

std::optional<SheetList> SheetList::Create(ImportLog& log) {
  const SheetKeys& keys = log.unit().sheets;
  std::map<std::string, std::string> paths = keys.extras;
  paths.insert({{"color", keys.color},
                {"depth", keys.depth},
                {"normal", keys.normal},
                {"team", keys.team},
                {"shadow", keys.shadow}});
  SheetList list(log);
  for (const auto& [layer, path] : paths) {
    if (path.empty()) continue;
    absl::StatusOr<NamePattern> pattern = NamePattern::Parse(path);
    if (!pattern.ok()) {
      log.Refuse(KeyOfLayer(layer), pattern.status());
    } else if (layer == "color") {
      list.color_ = *std::move(pattern);
    } else {
      list.other_layers_.emplace(layer, *std::move(pattern));
    }
  }
  for (const auto& [layer, pattern] : list.other_layers_) {
    if (!list.color_ || pattern.blanks() == list.color_->blanks()) continue;
    log.Refuse(KeyOfLayer(layer),
               fmt::format("the paths of `{}` and `color` must have the same "
                           "blanks in {{ }}, since layers are laid out alike",
                           layer));
  }
  if (!log.ok()) return std::nullopt;
  return list;
}

std::optional<int> SheetList::Open(const Labels& labels,
                                   const std::filesystem::path& image) {
  const RosterUnit& unit = log_.unit();
  const std::filesystem::path color =
      color_ ? unit.Find(color_->Fill(labels)) : image;
  const auto [known, is_new] = opened_.emplace(color, std::nullopt);
  if (!is_new) return known->second;
  Sheet sheet{.layers = {{"color", color}}};
  for (const auto& [layer, pattern] : other_layers_) {
    sheet.layers[layer] = unit.Find(pattern.Fill(labels));
  }
  if (Measure(sheet)) {
    known->second = sheets_.size();
    sheets_.push_back(std::move(sheet));
  }
  return known->second;
}

// True if the colour layer is sound, so that its cells can be checked even
// though another layer is not.
bool SheetList::Measure(Sheet& sheet) {
  std::map<std::string, glm::ivec2> sizes;
  std::map<std::string, size_t> frames;
  for (const auto& [layer, path] : sheet.layers) {
    const absl::StatusOr<ImageFile> file = ImageFile::Open(log_.Use(path));
    if (file.ok()) {
      sizes[layer] = file->size();
      frames[layer] = std::max<size_t>(file->frame_ms().size(), 1);
      if (layer == "color") {
        sheet.frame_ms = file->frame_ms();
        sheet.loops = file->loops();
        sheet.origin = file->origin();
      }
    } else {
      log_.Refuse(KeyOfLayer(layer), file.status());
    }
  }
  if (!sizes.contains("color")) return false;
  sheet.size = sizes["color"];
  for (const auto& [layer, count] : frames) {
    if (count == frames["color"]) continue;
    log_.Refuse(KeyOfLayer(layer),
                fmt::format("{} has {} frames, but {} has {}; all layers must "
                            "be animated alike",
                            sheet.layers[layer].native(), count,
                            sheet.layers["color"].native(), frames["color"]));
  }
  for (const auto& [layer, size] : sizes) {
    if (size == sheet.size) continue;
    log_.Refuse(KeyOfLayer(layer),
                fmt::format("{} is {} x {}, but {} is {} x {}; all layers must "
                            "be of one size",
                            sheet.layers[layer].native(), size.x, size.y,
                            sheet.layers["color"].native(), sheet.size.x,
                            sheet.size.y));
  }
  return true;
}

}  // namespace eyebake
