// A camera that films a real-time strategy battle by itself, after Yee and
// Arabian, "BattleCam: A Dynamic Camera System for Real-Time Strategy Games".
//
// This header is installed as <eyebake/director.h>, and needs the standard
// library alone. World space has x east, y north and z up, in any one unit of
// length. Angles are in degrees, and all numbers are finite.

#ifndef EYEBAKE_CLIENT_DIRECTOR_DIRECTOR_H_
#define EYEBAKE_CLIENT_DIRECTOR_DIRECTOR_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eyebake {

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(Vec3, Vec3) = default;
};

using UnitId = int64_t;
inline constexpr UnitId kNoUnit = -1;

// A unit at one moment. The camera takes it for a ball of radius `size` that
// rests on `position`.
struct Unit {
  UnitId id = kNoUnit;
  UnitId target = kNoUnit;
  int type = 0;
  Vec3 position;
  // Clockwise from north.
  float heading = 0;
  float size = 1;
  float speed = 0;
  float power = 0;
  // As a share of its maximum. At 0 the unit is dead.
  float health = 1;
  bool selected = false;
  bool objective = false;
  bool visible = true;
  // A building also fills a box on `position`, of this width, length and
  // height. Its length runs along the heading.
  Vec3 box;
};

// The world.

// A grid of heights over a rectangle. Each is that of its cell's centre. The
// ground is bilinear between them, and keeps the edge's height beyond them.
struct Terrain {
  // Row by row from the north-west. Without any, the ground is level at 0.
  std::vector<float> heights;
  int columns = 1;
  float west = 0;
  float south = 0;
  float east = 1;
  float north = 1;
};

// Something that stands still and is never filmed, such as a tree.
struct Obstacle {
  // All three are as Unit has them.
  Vec3 position;
  float heading = 0;
  Vec3 box;
};

// The camera keeps out of these, and knows that they hide what is behind them.
struct World {
  Terrain terrain;
  std::vector<Obstacle> obstacles;
};

// Ranking.

inline constexpr std::array<std::string_view, 7> kFeatureNames = {
    "size", "power", "speed", "targets", "health", "x", "y"};

// A number for each of kFeatureNames.
using Features = std::array<double, kFeatureNames.size()>;

inline constexpr Features kDefaultWeights = {1, 1, 1, 1.5, 1, 0.5, 0.5};

// What multiplies a feature's saliencies, so that one which tells the units
// apart counts for more.
enum class Inhibition {
  // Largest minus smallest, as in BattleCam.
  kRange,
  // (Largest minus mean) squared, as in Itti and Koch: one outlier beats many
  // alike.
  kPeak,
};

struct RankedUnit {
  // Into the units that were ranked.
  int index = 0;
  double importance = 0;
  // These add up to `importance`.
  Features parts{};
};

// The visible, living units, most important first. Ties keep their order.
std::vector<RankedUnit> Rank(std::span<const Unit> units,
                             const Features& weights = kDefaultWeights,
                             Inhibition inhibition = Inhibition::kRange);

// Shots.

// Each has its origin at the centre of the subject, z up, and the subject's
// radius as its unit of length.
enum class Space {
  // Moves and turns with the subject: y is ahead.
  kLocal,
  // Moves with the subject: y is north.
  kUnrotated,
  // Placed by the subject and its target where the shot begins: y points at the
  // target, or ahead in a shot that needs none.
  kWorld,
};

struct Keyframe {
  // Seconds into the shot.
  float time = 0;
  Vec3 position;
  // Carries `position` this share of the way from the subject to its target.
  float along = 0;
  // What the camera looks at, from wherever the subject is now.
  Vec3 look;
  // Turns the view this share of the way to the target, as far as the subject
  // stays in frame.
  float aim = 0;
  // Vertical.
  float fov = 45;
};

struct ShotStyle {
  std::string name;
  Space space = Space::kLocal;
  bool needs_target = false;
  // World space is placed anew as the subject and its target move.
  bool follows = false;
  // To get a better view, a director may turn the shot about the subject by up
  // to `swing`, and move it up to `reach` times as far away.
  float swing = 0;
  float reach = 1;
  // At least one, in rising time. The shot ends with the last.
  std::vector<Keyframe> keys;
  // The planned director may also take a lens up to so many times as long, from
  // as many times as far.
  float zoom = 1;
};

// flyby, circle, chase, hardpoint and frigate.
std::vector<ShotStyle> ClassicShots();

// Directing.

struct DirectorSettings {
  Features weights = kDefaultWeights;
  // At least one must need no target.
  std::vector<ShotStyle> shots = ClassicShots();
  // The picture's width over its height.
  float aspect = 16.0f / 9;
  uint64_t seed = 1;
  World world;
};

// It never rolls: z is up.
struct CameraPose {
  Vec3 position;
  Vec3 target;
  // Vertical.
  float fov = 45;

  friend bool operator==(const CameraPose&, const CameraPose&) = default;
};

enum class PickReason { kSelected, kObjective, kTarget, kImportant };

struct Direction {
  CameraPose camera{.position = {0, -300, 100}};
  // This is the first frame of a shot.
  bool cut = false;
  // kNoUnit while there is nobody to film; the camera then stays where it was.
  UnitId subject = kNoUnit;
  // Into DirectorSettings::shots.
  int shot = 0;
  PickReason reason = PickReason::kImportant;
};

// The classic director, which knows nothing of the future. Not thread-safe.
class LiveDirector {
 public:
  explicit LiveDirector(DirectorSettings settings = {});
  LiveDirector(LiveDirector&&) noexcept;
  LiveDirector& operator=(LiveDirector&&) noexcept;
  ~LiveDirector();

  // Call it once a frame, with the seconds since the last call and every unit
  // in any order. A unit that is no longer listed has died.
  Direction Step(float seconds, std::span<const Unit> units);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_DIRECTOR_H_
