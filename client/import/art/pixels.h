// Turns the pixels that games ship into the layers that the engine expects.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_
#define EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "client/roster/roster.h"
#include "common/sprite.h"

namespace eyebake {

// The steps to a pixel's four neighbours.
inline constexpr glm::ivec2 kSides[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

inline uint8_t Brightness(Rgba pixel) {
  return std::max({pixel.r, pixel.g, pixel.b});
}

// In colour, whatever their alphas.
inline bool IsNear(Rgba a, Rgba b, int tolerance) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g),
                   std::abs(a.b - b.b)}) <= tolerance;
}

// Up to `most` of the pixels' colours, the commonest first.
std::vector<Rgba> Commonest(std::span<const Rgba> pixels, size_t most);

// Applies the alpha cut, the team colours and the inversions.
void ApplyPixelKeys(const PixelKeys& keys, Frame& frame);

// Makes a pixel take the player's colour in full. It turns grey, since the
// player's colour is multiplied in.
void MarkAsTeam(Rgba& color, uint8_t& team);

// A mask drawn as white on black, or as anything on transparent.
Image<uint8_t> TeamMask(const Image<Rgba>& image);
Image<uint8_t> ShadowMask(const Image<Rgba>& image);

bool IsOpaque(const Image<Rgba>& image);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_
