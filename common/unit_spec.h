// What the roster says of a unit, once its art has been read.

#ifndef EYEBAKE_COMMON_UNIT_SPEC_H_
#define EYEBAKE_COMMON_UNIT_SPEC_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "common/settings.h"

namespace eyebake {

inline constexpr int kMaxPoses = 4096;
// How long a pose is shown when nothing says.
inline constexpr int kDefaultPoseMs = 100;

// Reads a depth layer, in 8-bit levels: w = (zero - level) / per_pixel.
struct DepthCode {
  float zero = 128;
  float per_pixel = 1;

  friend bool operator==(const DepthCode&, const DepthCode&) = default;
};

// What is known of the art's camera. A value given here is never calibrated.
struct CameraHints {
  std::optional<Degrees> tilt;
  // How far the turning axis lies right of the frames' pivots, in pixels.
  std::optional<float> axis_offset;
  std::optional<DepthCode> depth_code;
  // The pivots come from the roster or an atlas, and are not just the centre.
  bool pivot_stated = false;
  UnitKind kind = UnitKind::kGround;
  bool mirror = false;
};

// Where the art draws the turret's pivot, from the hull's; y is down.
struct TurretOffset {
  Degrees heading;
  glm::vec2 offset{0};
};

struct PoseSpec {
  int source_frame = 0;
  PoseSettings settings;
  // Empty for a unit without a turret.
  std::vector<TurretOffset> turret_offsets;
};

struct Animation {
  std::string name;
  // Indices into UnitSpec::poses, and how long each is shown.
  std::vector<int> poses;
  std::vector<int> ms;
  bool loop = true;
  // The animation that follows one that does not loop, or empty.
  std::string next;
};

// A file of the game that `--outputs anim` writes anew.
struct GameFile {
  enum class Format { kAnim, kTurretOffsets, kLights };

  Format format = Format::kAnim;
  // Its place in the game's tree, with forward slashes.
  std::string path;
  // Where the client finds the original, or the .anim of another scale that
  // stands in for it. It is not sent to the farm.
  std::string source;
  // The unit's entry, in a file that holds many images.
  int image_id = 0;
  // Of an .anim: texels per classic pixel in it, and in the art that was baked.
  int scale = 1;
  int art_scale = 1;
  // Where the unit stands on the canvas, for an .anim that states none.
  glm::ivec2 position{0};
  // Of lights: the path of the .anim from whose frames they are placed.
  std::string anim;
};

struct UnitSpec {
  std::string name;
  CameraHints camera;
  // The frames' pivot within the source cell.
  glm::vec2 source_pivot{0};
  // Art pixels per pixel of the game's own coordinates.
  float art_scale = 1;
  // Every pose has the same eye tilt and headings.
  std::vector<PoseSpec> poses;
  std::vector<Animation> animations;
  // The name of the turret's unit, or empty.
  std::string turret;
  std::vector<GameFile> game_files;
  // Raised while the art was read; they go into unit.json.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// The poses that an animation shows, or all if none does.
std::set<int> ShownPoses(const UnitSpec& spec);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_UNIT_SPEC_H_
