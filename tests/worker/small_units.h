// Units that are quick to draw, and ways to spoil their art.

#ifndef EYEBAKE_TESTS_WORKER_SMALL_UNITS_H_
#define EYEBAKE_TESTS_WORKER_SMALL_UNITS_H_

#include "tests/support/art/ray_caster.h"
#include "tests/worker/bake_pose.h"

namespace eyebake {

// Plain paint gives colour matching nothing to work with.
inline art::Material Patchwork(glm::vec3 point, glm::vec3) {
  const glm::ivec3 patch = glm::floor(point / 4.0F + 100.3F);
  const int seed = patch.x * 73 + patch.y * patch.y * 31 + patch.z * 17 +
                   patch.x * patch.y * 7;
  return {.color =
              glm::vec3(seed % 5, seed % 7, seed % 3) / glm::vec3(6, 8, 4) +
              0.2F};
}

// A cart with a mast and a ball on one side: it has no symmetry at all.
inline art::Figure Cart() {
  using art::Solid;
  return {Solid::Box({26, 48, 14}).Painted(Patchwork),
          Solid::Box({8, 8, 26}).Painted(Patchwork).At({-6, -14, 18}),
          Solid::Ball(8).Painted(Patchwork).At({12, 18, 10})};
}

// Upright walls and a level roof, standing on z = 0 about the origin.
inline art::Figure House() {
  using art::Solid;
  return {Solid::Box({40, 30, 24})
              .Painted(Patchwork)
              .At({0, 0, 12})
              .Turned(art::kZ, Degrees(30)),
          Solid::Box({10, 10, 40})
              .Painted(Patchwork)
              .At({6, 4, 20})
              .Turned(art::kZ, Degrees(30))};
}

inline PoseArt WithoutDepth(PoseArt pose) {
  for (Frame& frame : pose.frames) frame.depth = {};
  return pose;
}

inline PoseArt ColorOnly(PoseArt pose) {
  for (Frame& frame : pose.frames) frame.normal = {};
  return WithoutDepth(std::move(pose));
}

// For art that was drawn at `tilt` with the default depth code. Patchwork has
// orange, so calibration finds it fiery.
inline PoseRequest RequestFor(Degrees tilt, std::vector<Degrees> eye_headings) {
  return {
      {.calibration = {.tilt = tilt, .depth_code = DepthCode(), .fiery = true}},
      {.eye_headings = std::move(eye_headings)}};
}

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_WORKER_SMALL_UNITS_H_
