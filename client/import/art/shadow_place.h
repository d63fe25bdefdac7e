// Tells a shadow from a dark part of the unit by where it lies.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_SHADOW_PLACE_H_
#define EYEBAKE_CLIENT_IMPORT_ART_SHADOW_PLACE_H_

#include <functional>
#include <span>

#include "common/sprite.h"

namespace eyebake {

// Whether the pixels that pass `is_shade` stay put while the unit turns: to one
// side of it, or as a blob under its feet. False without opposite directions.
bool LiesOnGround(std::span<const Frame> frames,
                  const std::function<bool(Rgba)>& is_shade);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_SHADOW_PLACE_H_
