// What a picture's pixels say about the sort of thing that it shows.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_LOOKS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_LOOKS_H_

#include <span>

#include "client/inspect/guess/arrangement.h"

namespace eyebake {

// Next to no background shows.
bool FillsPicture(const Image<Rgba>& image);

// Nearly all that shows is black.
bool IsBlack(const Image<Rgba>& image);

// It falls into many large pieces, as a packed atlas does.
bool HoldsManySprites(const Image<Rgba>& image);

// Whether most of what these poses show stays as it is from one to the next.
bool StandsStill(std::span<const Image<Rgba>> poses);

// For cells that hold two poses: whether the second is much the smaller in
// every direction, and lies on the first.
bool IsHullAndTurret(const Cells& cells, const Arrangement& arrangement);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_LOOKS_H_
