// The roster as it was written: which units there are, and where their art is.
// docs/roster.md describes every key.

#ifndef EYEBAKE_CLIENT_ROSTER_ROSTER_H_
#define EYEBAKE_CLIENT_ROSTER_ROSTER_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/roster/film_keys.h"
#include "client/roster/problems.h"
#include "common/image.h"
#include "common/unit_spec.h"

namespace eyebake {

// How directions and poses share the cells of one sheet, or Doom's file names.
enum class Layout { kColumns, kRows, kWrap, kWrapPoses, kDoom };

// In the order of preference.
enum class ArtVariant { kHd, kHd2, kSd, kGrp };

// Paths are as written, and may hold {direction} and the like.
struct SheetKeys {
  std::string color, depth, normal, team, shadow;
  // From a layer's name to its path.
  std::map<std::string, std::string> extras;
  std::optional<glm::ivec2> frame;
  glm::ivec2 margin{0};
  glm::ivec2 spacing{0};
  Layout layout = Layout::kColumns;
  std::optional<int> pose_count;
  std::vector<std::string> direction_names, pose_names, animation_names;
  std::string atlas;
  std::string frame_names;
  // What the poses of a [[unit.sheet]] are called.
  std::string animation;
};

struct DirectionKeys {
  // Stated, or implied by a list with one item per direction.
  std::optional<int> count;
  std::optional<bool> mirror;
  Degrees first;
  bool clockwise = true;
  std::vector<Degrees> headings;
};

// How a sheet's pixels become a frame's layers.
struct PixelKeys {
  // What is not stated of the background is found from the art.
  std::vector<Rgba> color_keys;
  std::optional<int> key_tolerance;
  std::optional<bool> key_from_edges;
  std::optional<int> alpha_cut;
  bool keep_baked_shadow = false;
  // The first and last palette index.
  std::optional<glm::ivec2> team_indices;
  std::vector<Rgba> team_colors;
  bool invert_depth = false;
  bool invert_normal_y = false;
};

struct StarCraftKeys {
  bool used() const { return unit_id || image_id || !sprite.empty(); }

  std::string folder, mod, skin, palette, sprite;
  std::optional<int> unit_id, image_id;
  std::optional<ArtVariant> variant;
};

// What a unit says of all its poses, and an override of some.
struct PoseKeys {
  std::optional<Method> method;
  std::optional<Underside> underside;
  std::optional<glm::vec2> pivot;
  std::optional<std::vector<int>> skip_directions;
  // An empty path gives a pose its reconstruction back.
  std::optional<std::string> model;
};

struct PoseOverride {
  int line = 0;
  std::vector<int> poses;
  PoseKeys keys;
  std::vector<Degrees> headings;
};

struct RosterUnit {
  // A path of the roster, as found from here.
  std::filesystem::path Find(std::string_view path) const;
  // Placed on the line of `key`, or else on the unit's.
  Problem ProblemAt(std::string_view key, std::string_view message) const;
  // Takes its hull's `eye_` keys and its size, but for those that it has
  // itself.
  void FollowEyeCameraOf(const RosterUnit& hull);
  // The roster gives an empty `path` under this layer's key.
  bool DropsLayer(std::string_view key, std::string_view path) const {
    return path.empty() && key_lines.contains(key);
  }

  std::string name;
  std::string turret;
  // Every key in a canonical form: equal recipes import equal files alike.
  std::string recipe;
  std::filesystem::path roster_path;
  int line = 0;
  std::map<std::string, int, std::less<>> key_lines;
  // Those of its keys that do not come from [defaults].
  std::set<std::string, std::less<>> own_keys;
  // The StarCraft unit that brings this one along, if any.
  std::string parent;
  // A fault, already reported, leaves its art without a description.
  bool unreadable = false;

  SheetKeys sheets;
  // One for each [[unit.sheet]]: this unit, with that table's keys on top.
  std::vector<RosterUnit> sheet_tables;
  DirectionKeys directions;
  PixelKeys pixels;
  StarCraftKeys starcraft;
  FilmKeys film;
  PoseKeys pose;
  std::vector<PoseOverride> overrides;
  // These number poses as the art has them. An empty `ms` is not stated.
  std::optional<std::vector<int>> poses;
  std::vector<Animation> animations;

  std::optional<UnitKind> kind;
  std::string turret_offsets;
  std::string retouch;
  std::optional<Degrees> tilt;
  std::optional<float> axis_offset, depth_zero, depth_per_pixel, art_scale;
  // Only those that have a key of their own are set.
  PoseSettings settings;
  std::optional<int> eye_directions;
  bool eye_at_art_headings = false;
};

struct Roster {
  std::filesystem::path path;
  std::vector<RosterUnit> units;
  // A unit with no keys of its own.
  RosterUnit defaults;
};

// Adds every fault to `problems`, and returns the units nonetheless, so that
// the faults of their art can be listed in the same run.
Roster ReadRoster(const std::filesystem::path& path, Problems& problems);

// The same for a roster's text, as if it stood at `path`.
Roster ParseRoster(std::string text, const std::filesystem::path& path,
                   Problems& problems);

// Why `name` cannot be a unit's folder on every system, if it cannot.
std::optional<std::string> UnitNameFault(std::string_view name);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_ROSTER_H_
