// Animations as unit.json and `check --json` list them.

#ifndef EYEBAKE_COMMON_JSON_ANIMATIONS_H_
#define EYEBAKE_COMMON_JSON_ANIMATIONS_H_

#include <span>

#include "common/json/json.h"
#include "common/unit_spec.h"

namespace eyebake {

inline Json AnimationsJson(std::span<const Animation> animations) {
  Json json = Json::object();
  for (const auto& [name, poses, ms, loop, next] : animations) {
    json[name] = {{"poses", poses}, {"ms", ms}, {"loop", loop}};
    if (!next.empty()) json[name]["next"] = next;
  }
  return json;
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_JSON_ANIMATIONS_H_
