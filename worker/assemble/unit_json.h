// unit.json: all that a game needs to place and play a unit.

#ifndef EYEBAKE_WORKER_ASSEMBLE_UNIT_JSON_H_
#define EYEBAKE_WORKER_ASSEMBLE_UNIT_JSON_H_

#include <string>
#include <vector>

#include "common/json/json.h"
#include "worker/assemble/sheet.h"
#include "worker/io/baked_unit.h"

namespace eyebake {

// What was written beside unit.json.
struct UnitFiles {
  const FrameGrid* eye = nullptr;
  std::vector<std::string> eye_layers;
  // What the other outputs say of themselves.
  Json members = Json::object();
  std::vector<std::string> warnings;
};

Json LayoutJson(const FrameGrid& grid);

// The turret's origin in the hull's unit space, per pose; empty without one.
std::vector<glm::vec3> TurretMounts(const BakedUnit& unit);

std::string UnitJson(const BakedUnit& unit, const UnitFiles& files);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_UNIT_JSON_H_
