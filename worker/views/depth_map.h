// Operations on one view's depth, in which NaN is none.

#ifndef EYEBAKE_WORKER_VIEWS_DEPTH_MAP_H_
#define EYEBAKE_WORKER_VIEWS_DEPTH_MAP_H_

#include <cmath>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/model/view.h"

namespace eyebake {

// Neighbours within this many pixels of depth are one surface.
inline constexpr float kJoinDepth = 10;

// False if either depth is missing.
inline bool Joined(float a, float b) { return std::abs(a - b) <= kJoinDepth; }

float DepthOrNone(const Image<float>& depth, glm::ivec2 at);

// The mean of each pixel's 3 x 3 neighbours that lie within `reach` of its
// `guide` value. They count in opposite pairs, which keeps slopes as they are.
Image<float> Smoothed(const Image<float>& values, const Image<float>& guide,
                      float reach);

// How far the usual pixel lies from between its neighbours, in pixels.
float Roughness(const Image<float>& depth);

// Past this, other evidence gives a better surface than smoothing does.
inline constexpr float kMostRoughness = 1.5F;

// Smooths depth that is rougher than rounding to levels of `level_size` pixels
// explains, short of its edges. False if it is not.
bool Denoise(float level_size, Image<float>& depth);

// How many pixels of one surface lead up to each pixel's centre along `step`.
Image<float> RunLengths(const Image<float>& depth, glm::ivec2 step);

// Half the thickness that each surface would have if it were round.
Image<float> RoundHeights(const Image<float>& depth);

// As a frame's normal layer holds them.
Image<Rgba> NormalsOf(const Image<float>& depth);

// The w at which each covered pixel's ray enters the shape and leaves it.
struct Inflation {
  Image<float> front;
  Image<float> back;
};

// The outline blown up. It leans a little from the picture's plane toward
// upright, so that it keeps its height as the camera comes down.
Inflation Inflate(const View& view);

// The same, with its foot on the ground at that z. What is drawn about the
// axis's own foot lies flat, and what is drawn above it stands upright.
Inflation InflateOn(const View& view, float ground);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_DEPTH_MAP_H_
