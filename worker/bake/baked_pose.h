// What baking one pose yields.

#ifndef EYEBAKE_WORKER_BAKE_BAKED_POSE_H_
#define EYEBAKE_WORKER_BAKE_BAKED_POSE_H_

#include <optional>
#include <string>
#include <vector>

#include "common/sprite.h"
#include "common/unit_spec.h"

namespace eyebake {

// An eye frame's depth level is kEyeDepthZero - w * kEyeDepthPerPixel, on the
// 16-bit scale and the same for every unit.
inline constexpr float kEyeDepthZero = 32768;
inline constexpr float kEyeDepthPerPixel = 16;

struct PoseFacts {
  Method method = Method::kCarve;
  // Stored directions that are not copies, empty or left out.
  int views = 0;
  // IoU of the outlines and their own hull.
  float agreement = 0;
  // IoU of the outlines and the finished model, drawn by the art's cameras.
  float fit = 1;
  // The share of the eye-level picture that no frame drew.
  float unseen = 0;
  // How well the pose matches its mirror image, from 0 to 1.
  float symmetry = 0;
  // The lowest z of the shape; absent for an empty pose.
  std::optional<float> ground;
  // What needs a person, and what was dealt with.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

struct BakedPose {
  PoseFacts facts;
  // One per eye heading, trimmed, with whole-pixel pivots. Each has colour,
  // depth and normal, and the team layer and extras if the art has them.
  std::vector<Frame> eye;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_BAKED_POSE_H_
