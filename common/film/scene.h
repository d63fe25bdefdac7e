// What all the jobs of one film share: its world, and its effects' sprites. The
// defaults are a level meadow in the afternoon. Pictures are PNG, and empty
// where there is none.

#ifndef EYEBAKE_COMMON_FILM_SCENE_H_
#define EYEBAKE_COMMON_FILM_SCENE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/film/height_field.h"
#include "common/geometry.h"

namespace eyebake {

// The longest side of each picture.
inline constexpr int kMaxMapSide = 4096;
inline constexpr int kMaxHeightsSide = 2048;
inline constexpr int kMaxSpriteSide = 1024;
// Of all the sprites together.
inline constexpr int kMaxSprites = 8192;
inline constexpr int64_t kMaxSpritePixels = int64_t{1} << 26;

// The sun is never so low that shadows have no end.
inline constexpr Degrees kLowestSun(5);

struct FilmGround {
  // Both cover the area, north up.
  std::string color_png;
  std::string heights_png;
  Area area;
  // The heights of black and of white.
  float low = 0;
  float high = 0;
  // How much grain, grass and stone is added, from 0 to 1.
  float detail = 1;
  // Their size. At 1 they suit units of this radius.
  float detail_scale = 1;
  static constexpr float kUsualRadius = 50;
};

struct FilmSky {
  Rgba zenith{36, 92, 186, 255};
  Rgba horizon{160, 204, 244, 255};
  // The share that they cover.
  float clouds = 0.5f;
  // Along the horizon.
  bool hills = true;
  // An equirectangular panorama, north in the middle. It replaces all the rest.
  std::string png;
};

struct FilmSun {
  Degrees heading{230};
  Degrees elevation{33};
  // It tints all that it lights.
  Rgba color{255, 255, 255, 255};
};

struct FilmHaze {
  Rgba color{206, 196, 186, 255};
  // At which half of a thing is lost in it.
  float distance = 7500;
};

// One frame of an effect.
struct FilmSprite {
  std::string png;
  // It adds light, and hides nothing.
  bool glows = false;
};

// It has a codec, which leaves the ranges to CheckScene.
struct FilmScene {
  FilmGround ground;
  FilmSky sky;
  FilmSun sun;
  FilmHaze haze;
  std::vector<FilmSprite> sprites;
};

// InvalidArgument unless each number, and the size that each picture claims, is
// in range.
absl::Status CheckScene(const FilmScene& scene);

// InvalidArgument if its picture is damaged.
absl::StatusOr<HeightField> HeightsOf(const FilmGround& ground);

// About the most memory that the renderer takes for it.
double MemoryFor(const FilmScene& scene);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_SCENE_H_
