// The settings of a pose, by the stage that reads them.
//
// Each is declared here alone. Its roster key, its check and its place on the
// wire follow from its line in `ForEach`, and a test holds the schema to that.
// Only what differs from the default is sent and stored, so a default never
// changes.

#ifndef EYEBAKE_COMMON_SETTINGS_H_
#define EYEBAKE_COMMON_SETTINGS_H_

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/geometry.h"

namespace eyebake {

enum class UnitKind { kGround, kHover, kFlyer, kTurret, kBuilding };
enum class Method { kCarve, kHull, kRelief };
enum class Underside { kCut, kRound, kKeep };
enum class Roof { kFlat, kGable, kHip, kDome };
enum class Lighting { kLit, kUnlit };

// As the roster and unit.json spell them.
inline constexpr std::array kKindNames = {"ground", "hover", "flyer", "turret",
                                          "building"};
inline constexpr std::array kMethodNames = {"carve", "hull", "relief"};
inline constexpr std::array kUndersideNames = {"cut", "round", "keep"};
inline constexpr std::array kRoofNames = {"flat", "gable", "hip", "dome"};
inline constexpr std::array kLightingNames = {"lit", "unlit"};

inline const char* KindName(UnitKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

inline constexpr int kMaxDirections = 360;

struct Setting {
  std::string_view name;
  double min = 0;
  double max = 0;
  // Of a roster key that sets it directly. The importer works out the others.
  std::string_view help;
  // If the roster gives it as a word.
  std::span<const char* const> words;
};

struct ShapeSettings {
  UnitKind kind = UnitKind::kGround;
  // The game draws the western headings by mirroring the eastern ones.
  bool mirror = false;
  std::optional<Method> method;
  std::optional<Underside> underside;
  float voxel = 1;
  // These overrule the guess at a building.
  std::optional<float> wall_height;
  std::optional<glm::vec2> footprint;
  std::optional<Roof> roof;

  static void ForEach(auto visit) {
    visit(&ShapeSettings::kind, Setting{"kind", 0, kKindNames.size() - 1});
    visit(&ShapeSettings::mirror, Setting{"mirror", 0, 1});
    visit(&ShapeSettings::method,
          Setting{"method", 0, kMethodNames.size() - 1});
    visit(&ShapeSettings::underside,
          Setting{"underside", 0, kUndersideNames.size() - 1});
    visit(&ShapeSettings::voxel,
          Setting{"voxel", 0.25, 16, "Art pixels per voxel."});
    visit(&ShapeSettings::wall_height,
          Setting{"wall_height", 1, 4096,
                  "A building's height to its eaves, in art pixels."});
    visit(
        &ShapeSettings::footprint,
        Setting{
            "footprint", 1, 4096,
            "The lengths of a building's left and right wall, in art pixels."});
    visit(&ShapeSettings::roof,
          Setting{"roof", 0, kRoofNames.size() - 1,
                  "The kind of a building's roof.", kRoofNames});
  }
};

struct DrawSettings {
  Degrees eye_tilt{5};
  // One eye frame is drawn for each, in this order.
  std::vector<Degrees> eye_headings;
  float eye_scale = 1;

  static void ForEach(auto visit) {
    visit(&DrawSettings::eye_tilt,
          Setting{"eye_tilt", 0, 89,
                  "The new camera's degrees above the horizon."});
    visit(&DrawSettings::eye_headings, Setting{"eye_headings", -720, 720});
    visit(&DrawSettings::eye_scale,
          Setting{"eye_scale", 1, 8, "Eye-level pixels to one of the art's."});
  }

  Camera CameraAt(Degrees heading) const {
    return {heading, eye_tilt, eye_scale};
  }
};

struct MeshSettings {
  int max_triangles = 20000;
  Lighting material = Lighting::kLit;

  static void ForEach(auto visit) {
    visit(&MeshSettings::max_triangles,
          Setting{"max_triangles", 100, 10'000'000,
                  "The most triangles in a pose's mesh."});
    visit(&MeshSettings::material,
          Setting{"material", 0, kLightingNames.size() - 1,
                  "Whether the art's light is taken out of a .glb.",
                  kLightingNames});
  }
};

// A metre, in the game's own pixels, unless the roster says otherwise.
inline constexpr float kGamePixelsPerMetre = 16;

struct SizeSettings {
  // The importer gives it its default, which follows `art_scale`.
  std::optional<float> pixels_per_metre;

  static void ForEach(auto visit) {
    visit(&SizeSettings::pixels_per_metre,
          Setting{"pixels_per_metre", 0.01, 10'000,
                  "Art pixels to a metre, in the models."});
  }

  float metre() const { return pixels_per_metre.value_or(kGamePixelsPerMetre); }
};

struct PoseSettings {
  ShapeSettings shape;
  DrawSettings draw;
  MeshSettings mesh;
  SizeSettings size;

  // Calls `visit(group, member, setting)` for each setting of each group.
  static void ForEach(auto visit) {
    ShapeSettings::ForEach(std::bind_front(visit, &PoseSettings::shape));
    DrawSettings::ForEach(std::bind_front(visit, &PoseSettings::draw));
    MeshSettings::ForEach(std::bind_front(visit, &PoseSettings::mesh));
    SizeSettings::ForEach(std::bind_front(visit, &PoseSettings::size));
  }
};

// A setting as it is sent.
struct SettingValue {
  std::string name;
  std::vector<double> numbers;
};

// For any of the structs above.
template <typename Settings>
std::vector<SettingValue> ValuesOf(const Settings& settings);
// InvalidArgument if it is out of range; Unimplemented if the name is unknown.
template <typename Settings>
absl::Status Assign(const SettingValue& value, Settings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_SETTINGS_H_
