// Roster entries as `init` proposes them.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/guess/arrangement.h"
#include "client/inspect/guess/file_names.h"
#include "client/roster/problems.h"

namespace eyebake {

struct Doubt {
  // The gravest comes first.
  enum class Rank { kWillFail, kMayBeWrong, kWorthALook };

  Rank rank;
  std::string text;

  friend auto operator<=>(const Doubt&, const Doubt&) = default;
};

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
  void AddDoubt(Doubt::Rank rank, std::string text);
  // `mirror`, `first` and `turn`, and the doubts about them.
  void AddTurning(const Turning& turning);
  // `directions` and `layout`.
  void AddArrangement(const Arrangement& found, size_t cell_count);
  // The layers that lie beside the colour `files`, whose path is `pattern`.
  void AddLayers(const std::vector<std::filesystem::path>& files,
                 const std::filesystem::path& pattern, glm::ivec2 size,
                 SiblingFinder& finder);
  // Null if there is none.
  const Line* Find(std::string_view key) const;
  void Remove(std::string_view key);

  // It may yet be unsafe or taken.
  std::string name;
  // Goes before the name if others have that too.
  std::string group;
  std::vector<Line> lines;
  // Each [[unit.sheet]]; they have only lines.
  std::vector<Draft> sheets;
  // The next draft is its turret.
  bool carries_next = false;
  std::vector<Doubt> doubts;
};

// Files and folders that were passed over, by the reason.
using LeftOut = std::map<std::string, std::vector<std::filesystem::path>>;

inline constexpr char kIconsReason[] = "icons, portraits and the like";

// As TOML lists.
std::string TextList(const std::vector<std::string>& texts);
std::string PairText(glm::vec2 pair);

// The file's text, if it has `key`, in any letter case, and an index's size.
// This spares parsing a game's maps, which can be large.
std::optional<std::string> ReadIndexWith(const std::filesystem::path& path,
                                         std::string_view key);

// Joins colour layers into units. Those that the user `named` are never left
// out.
std::vector<Draft> DraftUnits(std::vector<std::filesystem::path> images,
                              const std::set<std::filesystem::path>& named,
                              LeftOut& left_out, Problems& problems);

// Takes the files that are named as Doom's are out of `images`.
std::vector<Draft> DraftDoomSprites(std::vector<std::filesystem::path>& images);

// `index` is in any format that `atlas` takes.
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
