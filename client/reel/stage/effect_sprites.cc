#include "client/reel/stage/effect_sprites.h"

#include <algorithm>
#include <map>

#include "client/import/art/image_file.h"
#include "client/text/text.h"
#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kUsualMs = 60;
// A picture that is not animated must last long enough to be seen.
constexpr int kStillMs = 150;
constexpr size_t kMaxFrames = 256;

bool IsBlank(const Image<Rgba>& frame) {
  return std::ranges::all_of(frame.pixels(),
                             [](Rgba pixel) { return pixel.a == 0; });
}

// An animated file's frames, or a sheet's cells row by row.
absl::StatusOr<std::vector<Image<Rgba>>> ReadFrames(const ImageFile& file,
                                                    const SpriteKeys& keys) {
  const glm::ivec2 size = file.size();
  const glm::ivec2 cell = keys.frame.value_or(size);
  if (size % cell != glm::ivec2(0)) {
    return InvalidArgument(
        "{} is {}x{}, which is no grid of {}x{}; correct `frame`", keys.path,
        size.x, size.y, cell.x, cell.y);
  }
  const size_t count = std::max<size_t>(file.frame_ms().size(), 1) *
                       (size.x / cell.x) * (size.y / cell.y);
  if (std::max(cell.x, cell.y) > kMaxSpriteSide || count > kMaxFrames) {
    return InvalidArgument(
        "{} has {} frames of {}x{}, and the limits are {} and {} a side; give "
        "a sheet's `frame`",
        keys.path, count, cell.x, cell.y, kMaxFrames, kMaxSpriteSide);
  }
  ASSIGN_OR_RETURN(std::vector<Bitmap> bitmaps, file.Frames(Samples::kColors));
  std::vector<Image<Rgba>> frames;
  for (Bitmap& bitmap : bitmaps) {
    for (Rgba& pixel : bitmap.colors.pixels()) {
      if (keys.color_key && pixel.r == keys.color_key->r &&
          pixel.g == keys.color_key->g && pixel.b == keys.color_key->b) {
        pixel = {};
      }
    }
    for (int y = 0; y < size.y; y += cell.y) {
      for (int x = 0; x < size.x; x += cell.x) {
        frames.push_back(bitmap.colors.Crop({x, y, cell.x, cell.y}));
      }
    }
  }
  // A sheet's last row is seldom full.
  while (frames.size() > 1 && IsBlank(frames.back())) frames.pop_back();
  return frames;
}

class Loader {
 public:
  explicit Loader(FilmScene& scene) : scene_(scene) {}

  absl::StatusOr<SpriteClip> Load(const SpriteKeys& keys) {
    ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(keys.path));
    ASSIGN_OR_RETURN(const std::vector<Image<Rgba>> frames,
                     ReadFrames(file, keys));
    SpriteClip clip{.scale = keys.scale};
    const std::vector<int>& own_ms = file.frame_ms();
    for (size_t i = 0; i < frames.size(); ++i) {
      clip.frames.poses.push_back(Add({EncodePng(frames[i]), keys.glows}));
      clip.frames.ms.push_back(
          keys.ms.value_or(frames.size() == 1                 ? kStillMs
                           : keys.frame || i >= own_ms.size() ? kUsualMs
                                                              : own_ms[i]));
    }
    RETURN_IF_ERROR(CheckScene(scene_));
    return clip;
  }

 private:
  // Units often share their sprites.
  int Add(FilmSprite sprite) {
    const auto [entry, is_new] = places_.try_emplace(
        {sprite.png, sprite.glows}, static_cast<int>(scene_.sprites.size()));
    if (is_new) scene_.sprites.push_back(std::move(sprite));
    return entry->second;
  }

  FilmScene& scene_;
  std::map<std::pair<std::string, bool>, int> places_;
};

}  // namespace

absl::Status LoadEffectSprites(std::span<CastMember> cast, FilmScene& scene) {
  Loader loader(scene);
  for (CastMember& member : cast) {
    const FilmKeys& film = member.film;
    EffectSprites& sprites = member.sprites;
    for (const auto& [name, keys, clip] :
         {std::tuple("missile", &film.missile.sprite, &sprites.missile),
          std::tuple("muzzle", &film.muzzle.sprite, &sprites.muzzle),
          std::tuple("hit", &film.hit.sprite, &sprites.hit),
          std::tuple("death", &film.death.sprite, &sprites.death)}) {
      if (keys->path.empty()) continue;
      absl::StatusOr<SpriteClip> loaded = loader.Load(*keys);
      RETURN_IF_ERROR(Annotate(
          loaded.status(),
          fmt::format("unit {}: `{}`", Quoted(member.spec.name), name)));
      *clip = *std::move(loaded);
    }
  }
  return absl::OkStatus();
}

}  // namespace eyebake
