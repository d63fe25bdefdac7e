// Compares frames by their outlines.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_OUTLINES_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_OUTLINES_H_

#include <glm/vec2.hpp>
#include <vector>

#include "common/image.h"

namespace eyebake {

// From this alpha up, a pixel is the unit's, and not its shadow's or its
// glow's.
inline constexpr int kSolidAlpha = 160;

// The ends of each row.
std::vector<glm::vec2> Outline(const Image<Rgba>& image);

// The pixels that only one of them covers, with their outlines centred.
double OutlineDifference(const Image<Rgba>& a, const Image<Rgba>& b);
// The same for `a` and the mirror image of `b`.
double MirrorDifference(const Image<Rgba>& a, const Image<Rgba>& b);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_OUTLINES_H_
