// unit.json: all that a game needs to place and play a unit.

#ifndef EYEBAKE_WORKER_EXPORT_UNIT_JSON_H_
#define EYEBAKE_WORKER_EXPORT_UNIT_JSON_H_

#include <optional>
#include <string>
#include <vector>

#include "worker/export/baked_unit.h"

namespace eyebake {

inline constexpr char kArtSheetPath[] = "report/art.png";
inline constexpr char kUnitModelPath[] = "unit.glb";

struct SheetLayout {
  // The pivot is at its centre.
  glm::ivec2 cell{0};
  std::vector<Degrees> headings;
};

// What was written beside unit.json.
struct UnitFiles {
  std::optional<SheetLayout> eye;
  std::vector<std::string> eye_layers;
  std::optional<SheetLayout> art;
  std::vector<std::string> atlas_pages;
  bool model = false;
  std::vector<std::string> warnings;
};

// The turret's origin in the hull's unit space, per pose; empty without one.
std::vector<glm::vec3> TurretMounts(const BakedUnit& unit);

std::string UnitJson(const BakedUnit& unit, const UnitFiles& files);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_UNIT_JSON_H_
