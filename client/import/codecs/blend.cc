// The formulas are those of W3C's Compositing and Blending Level 1.

#include "client/import/codecs/blend.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

// Both are from 0 to 1.
float Mix(float below, float above, Blend mode) {
  switch (mode) {
    case Blend::kNormal:
      return above;
    case Blend::kMultiply:
      return below * above;
    case Blend::kScreen:
      return below + above - below * above;
    case Blend::kOverlay:
      return Mix(above, below, Blend::kHardLight);
    case Blend::kDarken:
      return std::min(below, above);
    case Blend::kLighten:
      return std::max(below, above);
    case Blend::kColorDodge:
      return Mix(below, 1 - above, Blend::kDivide);
    case Blend::kColorBurn:
      return 1 - Mix(1 - below, above, Blend::kDivide);
    case Blend::kHardLight:
      return above <= 0.5F ? 2 * below * above
                           : Mix(below, 2 * above - 1, Blend::kScreen);
    case Blend::kSoftLight: {
      if (above <= 0.5F) return below - (1 - 2 * above) * below * (1 - below);
      const float lit = below <= 0.25F ? ((16 * below - 12) * below + 4) * below
                                       : std::sqrt(below);
      return below + (2 * above - 1) * (lit - below);
    }
    case Blend::kDifference:
      return std::abs(below - above);
    case Blend::kExclusion:
      return below + above - 2 * below * above;
    case Blend::kAddition:
      return std::min(below + above, 1.0F);
    case Blend::kSubtract:
      return std::max(below - above, 0.0F);
    case Blend::kDivide:
      return below == 0 ? 0 : below >= above ? 1 : below / above;
  }
  return above;
}

}  // namespace

std::optional<Blend> BlendNamed(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "normal",     "multiply",    "screen",     "overlay",    "darken",
      "lighten",    "color_dodge", "color_burn", "hard_light", "soft_light",
      "difference", "exclusion",   "addition",   "subtract",   "divide"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == std::end(kNames)) return std::nullopt;
  return static_cast<Blend>(found - kNames);
}

Rgba Composite(Rgba below, Rgba above, Blend mode) {
  if (above.a == 0) return below;
  if (above.a == 255 && mode == Blend::kNormal) return above;
  const auto share = [](uint8_t level) { return level / 255.0F; };
  const auto level = [](float value) {
    return static_cast<uint8_t>(std::lround(255 * value));
  };
  const float back = share(below.a);
  const float front = share(above.a);
  const float alpha = front + back * (1 - front);
  const auto channel = [&](uint8_t Rgba::*member) {
    const float b = share(below.*member);
    const float a = share(above.*member);
    const float mixed = (1 - back) * a + back * Mix(b, a, mode);
    return level((front * mixed + back * (1 - front) * b) / alpha);
  };
  return {channel(&Rgba::r), channel(&Rgba::g), channel(&Rgba::b),
          level(alpha)};
}

}  // namespace eyebake
