// Reads the world in which a battle is filmed. docs/scenes.md has every key.

#ifndef EYEBAKE_CLIENT_REEL_SCENE_FILE_H_
#define EYEBAKE_CLIENT_REEL_SCENE_FILE_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/reel/log/battle_log.h"
#include "client/reel/stage/scenery.h"
#include "common/film/scene.h"

namespace eyebake {

// What a log's z is measured from.
enum class ZOrigin { kGround, kZero };

// In world space. The defaults are a level meadow.
struct Scene {
  FilmScene film;
  std::shared_ptr<const HeightField> ground = std::make_shared<HeightField>();
  std::optional<ZOrigin> z_from;
  std::vector<Scenery> scenery;
  // Empty if there is none.
  std::filesystem::path music;
  float music_volume = 0.5f;
  // All that it names.
  std::vector<std::filesystem::path> files;
};

// `text` is as DecodeText gives it, and its paths are relative to `folder`. Its
// places are in the coordinates of a log that is read with `log`. Errors start
// with "line N: ".
absl::StatusOr<Scene> ParseScene(std::string text,
                                 const std::filesystem::path& folder,
                                 const LogOptions& log);

// Errors name the file.
absl::StatusOr<Scene> ReadScene(const std::filesystem::path& path,
                                const LogOptions& log);

// Sizes the ground's grain, grass and stones for the battle's units.
void FitDetail(const Battle& battle, FilmGround& ground);

// Stands the battle's units on the scene's ground. Gives warnings of what looks
// amiss between the two.
std::vector<std::string> PlaceInScene(const Scene& scene, Battle& battle);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SCENE_FILE_H_
