// A unit's art, whatever form it came in.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_ART_H_
#define EYEBAKE_CLIENT_IMPORT_ART_ART_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/art/background.h"
#include "client/roster/roster.h"
#include "common/sprite.h"
#include "common/status.h"

namespace eyebake {

// One unit's import: what the roster says, and what has come to light.
class ImportLog {
 public:
  explicit ImportLog(const RosterUnit& unit) : unit_(unit) {}

  const RosterUnit& unit() const { return unit_; }

  // A fault in the roster's `key`, or in a file that it names. These return
  // nullopt for the caller to pass on.
  std::nullopt_t Refuse(std::string_view key, std::string_view message);
  std::nullopt_t Refuse(std::string_view key, const absl::Status& status);
  // A fault on a line of another file.
  std::nullopt_t Refuse(Problem problem);
  // What needs a person, and what was dealt with. Repeats are dropped.
  void Warn(std::string warning);
  void Note(std::string note);
  // Of each of `keys` that the unit itself has, and that is not used for this
  // `reason`.
  void WarnIfGiven(std::initializer_list<std::string_view> keys,
                   std::string_view reason);
  // The import depends on this file, which need not exist.
  const std::filesystem::path& Use(const std::filesystem::path& path);

  bool ok() const { return problems_.empty(); }
  // So many faults that looking for more is of no use.
  bool full() const;
  const Problems& problems() const { return problems_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const std::vector<std::string>& notes() const { return notes_; }
  const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  const RosterUnit& unit_;
  Problems problems_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
  std::set<std::filesystem::path> files_;
};

// Puts the name of the file before a parser's error.
template <typename T>
absl::StatusOr<T> InFile(absl::StatusOr<T> result, std::string_view file) {
  if (!result.ok()) return Annotate(result.status(), file);
  return result;
}

// A frame as it is stored, before it has a heading or is trimmed.
struct Cell {
  Frame frame;
  // Where the frame's images start within the cell that `pivot` refers to.
  glm::vec2 origin{0};
  BackgroundClues background;
  // In a grid: the sheet's pixels just right of the cell, and just below it.
  Image<Rgba> right, below;
};

struct Art {
  struct Pose {
    // The number of its first frame; the other directions follow.
    int source_frame = 0;
    // False for a single frame among poses that turn.
    bool turns = true;
    // The [[unit.sheet]] that it comes from, if any, and that one's directions.
    const RosterUnit* sheet_table = nullptr;
    std::optional<int> directions;
  };

  int DirectionsOf(const Pose& pose) const {
    return pose.turns ? pose.directions.value_or(directions) : 1;
  }

  std::vector<Pose> poses;
  // What the roster calls the poses, rising, where file names or an atlas
  // number them. Otherwise it is empty, and they count from 0.
  std::vector<int> pose_numbers;
  int directions = 1;
  // The first [[unit.sheet]] that has so many, if there are such tables.
  const RosterUnit* main_sheet = nullptr;
  // Decodes what it must, and is fastest pose by pose. Gives nullopt once it
  // has told the log why.
  std::function<std::optional<Cell>(int pose, int direction)> read;

  // The roster's `frame` says where its cells end.
  bool cut_by_frame_key = false;
  // The game draws shadows as images of their own.
  bool shadows_apart = false;
  bool may_have_normals = false;

  // What the files say of the unit. The roster overrules them.
  std::vector<Animation> animations;
  bool mirror = false;
  bool pivot_stated = false;
  UnitKind kind = UnitKind::kGround;
  float scale = 1;
  std::filesystem::path turret_offsets;
  std::vector<GameFile> game_files;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_ART_H_
