#include "client/import/starcraft/written_files.h"

#include <fmt/format.h>

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int kHdScale = 4;
constexpr int kHd2Scale = 2;

size_t CountFrames(const GameFile& file, Game& game) {
  const absl::StatusOr<const AnimFile*> anim = game.ReadAnim(file.source);
  if (!anim.ok()) return 0;
  const std::optional<int> entry = (*anim)->EntryOf(file.image_id);
  return entry ? (*anim)->entries[*entry].frames.size() : 0;
}

// The HD file of HD2 art, or the reverse. Where the game's own is missing or
// holds other frames, as under a mod, the art's file stands in for it.
GameFile Counterpart(const GameFile& art, Game& game, ImportLog& log) {
  GameFile other = art;
  other.scale = art.scale == kHdScale ? kHd2Scale : kHdScale;
  other.path.replace(0, AnimFolder(art.scale).size(), AnimFolder(other.scale));
  other.source = game.Find(other.path);
  if (other.source.empty() ||
      CountFrames(other, game) != CountFrames(art, game)) {
    other.source = art.source;
  }
  if (other.scale > art.scale) {
    log.Note(fmt::format(
        "the art is HD2, so `--outputs anim` enlarges it for {}; baking from "
        "that file is sharper",
        other.path));
  }
  return other;
}

std::optional<GameFile> SdFile(const GameFile& art, int image_id, Game& game) {
  absl::StatusOr<ImageArt> sd = game.FindArt(image_id, ArtVariant::kSd);
  if (!sd.ok() || CountFrames(sd->file, game) != CountFrames(art, game)) {
    return std::nullopt;
  }
  const std::optional<glm::ivec2> canvas = game.GrpCanvas(image_id);
  sd->file.art_scale = art.scale;
  sd->file.position = canvas ? *canvas / 2 : art.position / art.scale;
  return sd->file;
}

void AddLights(const GameFile& anim, Game& game, std::vector<GameFile>& files) {
  const std::string path = fs::path(anim.path).replace_filename("main.lit");
  const fs::path source = game.Find(path);
  if (source.empty()) return;
  for (const int image : game.ImagesInFileOf(anim.image_id)) {
    files.push_back({.format = GameFile::Format::kLights,
                     .path = path,
                     .source = source,
                     .image_id = image,
                     .anim = anim.path});
  }
}

}  // namespace

std::vector<GameFile> FilesToWrite(const GameFile& art, glm::ivec2 position,
                                   std::optional<int> image_id, Game& game,
                                   ImportLog& log) {
  GameFile own = art;
  own.art_scale = art.scale;
  own.position = position;
  if (own.scale < kHd2Scale) return {own};
  const GameFile other = Counterpart(own, game, log);
  std::vector<GameFile> files = {own, other};
  if (!image_id) return files;
  if (const auto sd = SdFile(own, *image_id, game)) files.push_back(*sd);
  AddLights(own, game, files);
  AddLights(other, game, files);
  return files;
}

}  // namespace eyebake
