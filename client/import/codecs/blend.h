// Draws one layer of a picture over another, as paint programs do.

#ifndef EYEBAKE_CLIENT_IMPORT_CODECS_BLEND_H_
#define EYEBAKE_CLIENT_IMPORT_CODECS_BLEND_H_

#include <optional>
#include <string_view>

#include "common/image.h"

namespace eyebake {

// The modes that treat each channel by itself.
enum class Blend {
  kNormal,
  kMultiply,
  kScreen,
  kOverlay,
  kDarken,
  kLighten,
  kColorDodge,
  kColorBurn,
  kHardLight,
  kSoftLight,
  kDifference,
  kExclusion,
  kAddition,
  kSubtract,
  kDivide
};

// By Aseprite's name for it.
std::optional<Blend> BlendNamed(std::string_view name);

Rgba Composite(Rgba below, Rgba above, Blend mode);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CODECS_BLEND_H_
