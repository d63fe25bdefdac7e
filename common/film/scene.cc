#include "common/film/scene.h"

#include <algorithm>
#include <cmath>

#include "common/film/range.h"
#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

// What a PNG's header claims; 0 if there is none.
glm::dvec2 ClaimedSize(const std::string& png) {
  constexpr size_t kWidthAt = 16;
  glm::dvec2 size(0);
  for (size_t i = 0; i < 8 && png.size() >= kWidthAt + 8; ++i) {
    double& side = i < 4 ? size.x : size.y;
    side = 256 * side + static_cast<uint8_t>(png[kWidthAt + i]);
  }
  return size;
}

double Pixels(const std::string& png) {
  return ClaimedSize(png).x * ClaimedSize(png).y;
}

bool Fits(const std::string& png, int side) {
  return std::max(ClaimedSize(png).x, ClaimedSize(png).y) <= side;
}

double SpritePixels(const FilmScene& scene) {
  double pixels = 0;
  for (const FilmSprite& sprite : scene.sprites) pixels += Pixels(sprite.png);
  return pixels;
}

bool IsSound(const FilmGround& ground) {
  const Area& area = ground.area;
  return Within({area.low, ground.low}, kMaxFilmLength) &&
         Within({area.high, ground.high}, kMaxFilmLength) &&
         area.size().x >= 1 && area.size().y >= 1 &&
         Within(ground.detail, 0, 1) && Within(ground.detail_scale, 0.1, 10) &&
         Fits(ground.color_png, kMaxMapSide) &&
         Fits(ground.heights_png, kMaxHeightsSide);
}

}  // namespace

absl::Status CheckScene(const FilmScene& scene) {
  if (!IsSound(scene.ground)) {
    return InvalidArgument("the scene's ground is out of range");
  }
  if (!Within(scene.sky.clouds, 0, 1) || !Fits(scene.sky.png, kMaxMapSide) ||
      !Within(scene.sun.heading.value(), -360, 360) ||
      !Within(scene.sun.elevation.value(), kLowestSun.value(), 90) ||
      !Within(scene.haze.distance, 1, kMaxFilmLength)) {
    return InvalidArgument("the scene's sky is out of range");
  }
  if (scene.sprites.size() > kMaxSprites ||
      SpritePixels(scene) > kMaxSpritePixels ||
      !std::ranges::all_of(scene.sprites, [](const FilmSprite& sprite) {
        return Fits(sprite.png, kMaxSpriteSide);
      })) {
    return InvalidArgument(
        "the effects' sprites may have {} frames and {} pixels in all, with "
        "sides of up to {}",
        kMaxSprites, kMaxSpritePixels, kMaxSpriteSide);
  }
  return absl::OkStatus();
}

absl::StatusOr<HeightField> HeightsOf(const FilmGround& ground) {
  if (ground.heights_png.empty()) return HeightField();
  ASSIGN_OR_RETURN(const Image<uint16_t> levels,
                   DecodePngLevels(ground.heights_png));
  const float per_level = (ground.high - ground.low) / 65535;
  return HeightField(MapPixels(levels,
                               [&](uint16_t level) {
                                 return ground.low +
                                        per_level * static_cast<float>(level);
                               }),
                     ground.area);
}

double MemoryFor(const FilmScene& scene) {
  double bytes = 0;
  // A picture is held as it came, twice; as it was decoded; and as mip levels.
  const auto add = [&](const std::string& png, double per_pixel) {
    bytes += 2 * static_cast<double>(png.size()) + per_pixel * Pixels(png);
  };
  add(scene.ground.color_png, 16);
  add(scene.ground.heights_png, 20);
  add(scene.sky.png, 12);
  // The hills' light, and a small map that is enlarged for it.
  if (!scene.ground.heights_png.empty() || !scene.ground.color_png.empty())
    bytes += 8 << 20;
  for (const FilmSprite& sprite : scene.sprites) add(sprite.png, 8);
  return bytes;
}

}  // namespace eyebake
