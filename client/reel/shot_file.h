// Reads the TOML file in which an artist adds shots; docs/films.md has its
// keys.

#ifndef EYEBAKE_CLIENT_REEL_SHOT_FILE_H_
#define EYEBAKE_CLIENT_REEL_SHOT_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/director/director.h"

namespace eyebake {

// The classic shots with the file's, which replace those of the same name.
// `text` is as DecodeText gives it. Errors start with "line N: ".
absl::StatusOr<std::vector<ShotStyle>> ParseShotFile(std::string text);

// Errors name the file.
absl::StatusOr<std::vector<ShotStyle>> ReadShotFile(
    const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SHOT_FILE_H_
