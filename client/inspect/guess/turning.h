// Guesses from their outlines whether, and how, a run of frames shows one solid
// turning.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_TURNING_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_TURNING_H_

#include <span>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

// From this alpha up, a pixel is the unit's, and not its shadow's or its
// glow's.
inline constexpr int kSolidAlpha = 160;

// The pixels that only one of them covers, with their outlines centred.
double OutlineDifference(const Image<Rgba>& a, const Image<Rgba>& b);
// The same for `a` and the mirror image of `b`.
double MirrorDifference(const Image<Rgba>& a, const Image<Rgba>& b);

int SolidArea(const Image<Rgba>& image);

// Of the pixels that either covers, the share that differ. Neither is moved.
double ChangedShare(const Image<Rgba>& a, const Image<Rgba>& b);

struct Turning {
  bool convincing() const { return misfit < 0.45; }
  // Of so many stored directions.
  std::vector<Degrees> Headings(int count) const;

  // From 0, when the outlines are just those of a turning solid, to about 1,
  // when that explains nothing.
  double misfit = 1;
  bool mirror = false;
  bool clockwise = true;
  // Front and back are not told apart, so it may be off by 180.
  Degrees first;
  // Points of the compass, in place of those two, for frames out of order.
  std::vector<std::string> headings;
};

// Takes the frames as even steps round a full circle, or a half.
Turning GuessTurning(std::span<const Image<Rgba>* const> frames);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_TURNING_H_
