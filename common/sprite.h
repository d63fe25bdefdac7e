// Sprite frames as values: the art that goes in and the frames that come out.

#ifndef EYEBAKE_COMMON_SPRITE_H_
#define EYEBAKE_COMMON_SPRITE_H_

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/geometry.h"
#include "common/image.h"
#include "common/settings.h"

namespace eyebake {

inline constexpr int kMaxFrameSide = 2048;
// Seen from eye level, a unit can be much taller than its art.
inline constexpr int kMaxEyeFrameSide = 4 * kMaxFrameSide;

// A further layer that is redrawn as colour is, such as "emissive".
struct NamedLayer {
  std::string name;
  Image<Rgba> pixels;

  friend bool operator==(const NamedLayer&, const NamedLayer&) = default;
};

// One direction of one pose. A layer is either empty or the size of `color`,
// whose alpha alone says what is solid. Art that touches the image's edge may
// have been cut off there.
struct Frame {
  Degrees heading;
  // From the image's top left corner; it may lie outside the image.
  glm::vec2 pivot{0};
  int source_frame = 0;

  Image<Rgba> color;
  // Larger is nearer and 0 is none. An 8-bit level v is stored as 257 v.
  Image<uint16_t> depth;
  // x right, y up, z toward the viewer, each as (n + 1) * 127.5.
  Image<Rgba> normal;
  // How much of the pixel takes the player's colour.
  Image<uint8_t> team;
  // A shadow that the game draws apart from the unit.
  Image<uint8_t> shadow;
  std::vector<NamedLayer> extras;

  friend bool operator==(const Frame&, const Frame&) = default;
};

// Calls `visit` with each layer's image, empty ones included.
template <typename FrameType, typename Visitor>
void ForEachLayer(FrameType& frame, Visitor visit) {
  visit(frame.color);
  visit(frame.depth);
  visit(frame.normal);
  visit(frame.team);
  visit(frame.shadow);
  for (auto& extra : frame.extras) visit(extra.pixels);
}

// Of every layer that it has. The pivot is left to the caller.
inline void CropLayers(Rect part, Frame& frame) {
  ForEachLayer(frame, [part](auto& layer) {
    if (!layer.empty()) layer = layer.Crop(part);
  });
}

// From the pivot to the corner at the bottom right.
inline glm::vec2 FarCorner(const Frame& frame) {
  return glm::vec2(frame.color.width(), frame.color.height()) - frame.pivot;
}

// The stored directions of one pose, without those that the game mirrors.
struct PoseArt {
  std::vector<Frame> frames;

  friend bool operator==(const PoseArt&, const PoseArt&) = default;
};

// The smallest rectangle around every pixel with alpha; empty if there is none.
Rect CoveredBounds(const Image<Rgba>& image);

// The frame cut down to what it covers, with every layer zeroed where alpha is.
// One clear pixel is kept on each side that had any, so that art touches an
// edge only where it did before. Equal art gives equal frames, whatever cell it
// came in.
Frame Trimmed(const Frame& frame);

// The frame as a game draws it for the opposite side: flipped about the pivot.
Frame Mirrored(Frame frame);

// What to do about an eye-level sheet that is too large.
inline constexpr char kSheetAdvice[] =
    "split the unit with `poses`, lower `eye_directions` or `eye_scale`, or "
    "use --outputs atlas";

// InvalidArgument if a grid of such cells would pass an image's limits.
absl::Status CheckSheetSize(glm::ivec2 cell, size_t directions, size_t poses);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_SPRITE_H_
