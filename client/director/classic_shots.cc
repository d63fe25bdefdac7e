// The five shots that BattleCam names.

#include "client/director/director.h"

namespace eyebake {

std::vector<ShotStyle> ClassicShots() {
  // Most units stand taller than their ball, so the camera looks above it.
  constexpr Vec3 kChest = {0, 0, 0.3f};
  constexpr float kLongLens = 4;
  return {
      // Drifts beside the subject's path, and pans as it passes.
      {.name = "flyby",
       .space = Space::kWorld,
       .swing = 60,
       .reach = 5,
       .keys = {{.time = 0, .position = {5, 5.5f, 0.1f}, .look = kChest},
                {.time = 6, .position = {6.5f, 2, 0.7f}, .look = kChest}},
       .zoom = kLongLens},
      // Part of an orbit.
      {.name = "circle",
       .space = Space::kUnrotated,
       .swing = 180,
       .reach = 5,
       .keys = {{.time = 0, .position = {0, -7, 1.4f}, .look = kChest},
                {.time = 2, .position = {2.7f, -6.5f, 1.2f}, .look = kChest},
                {.time = 4, .position = {4.9f, -4.9f, 1}, .look = kChest},
                {.time = 6, .position = {6.5f, -2.7f, 0.9f}, .look = kChest}},
       .zoom = kLongLens},
      // Behind and above, closing in.
      {.name = "chase",
       .space = Space::kLocal,
       .swing = 30,
       .reach = 4,
       .keys = {{.time = 0, .position = {1.2f, -7, 2}, .look = {0, 2, 0}},
                {.time = 6,
                 .position = {1.8f, -5.5f, 1.3f},
                 .look = {0, 2, 0}}},
       .zoom = kLongLens},
      // Fixed to the subject's flank, and looking at its target.
      {.name = "hardpoint",
       .space = Space::kLocal,
       .needs_target = true,
       .swing = 10,
       .keys = {{.time = 0,
                 .position = {1.8f, -3.3f, 0.8f},
                 .look = kChest,
                 .aim = 1},
                {.time = 4,
                 .position = {1.8f, -3.3f, 0.8f},
                 .look = kChest,
                 .aim = 1}}},
      // Over the attacker's shoulder, with both in frame.
      {.name = "frigate",
       .space = Space::kWorld,
       .needs_target = true,
       .follows = true,
       .swing = 35,
       .reach = 4,
       .keys = {{.time = 0,
                 .position = {3, -5.5f, 1.3f},
                 .look = kChest,
                 .aim = 0.5f},
                {.time = 6,
                 .position = {3.6f, -4.2f, 0.8f},
                 .look = kChest,
                 .aim = 0.5f}},
       .zoom = kLongLens},
  };
}

}  // namespace eyebake
