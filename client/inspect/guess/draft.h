// Roster entries as `init` proposes them.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/guess/turning.h"
#include "client/roster/problems.h"

namespace eyebake {

struct Draft {
  struct Line {
    std::string key;
    // As TOML; empty if `path` is the value.
    std::string value;
    std::filesystem::path path;
    std::string comment;
  };

  void Add(std::string key, std::string value, std::string comment = "");
  void AddPath(std::string key, std::filesystem::path path);
  // `mirror`, `first` and `turn`, and the doubts about them.
  void AddTurning(const Turning& turning);

  // It may yet be unsafe or taken.
  std::string name;
  std::vector<Line> lines;
  std::vector<std::string> doubts;
};

// As a TOML list.
std::string TextList(const std::vector<std::string>& texts);

// The file's text, if it has `key` in quotes and an index's size. This spares
// parsing a game's maps, which can be large.
std::optional<std::string> ReadIndexWith(const std::filesystem::path& path,
                                         std::string_view key);

// A file that is another's layer, or one direction of several, gets no entry of
// its own.
std::vector<Draft> DraftSheets(std::vector<std::filesystem::path> images,
                               Problems& problems);

// `index` is JSON or CSV.
absl::StatusOr<Draft> DraftAtlas(const std::filesystem::path& index);

// Whether it holds StarCraft's extracted tables.
bool IsGameFolder(const std::filesystem::path& folder);

// One for every unit whose art is there, but for the turrets that others bring
// along.
absl::StatusOr<std::vector<Draft>> DraftGame(
    const std::filesystem::path& folder);

// An .anim, a .grp or an Animosity export.
bool IsSpriteFile(const std::filesystem::path& path);
Draft DraftSprite(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_
