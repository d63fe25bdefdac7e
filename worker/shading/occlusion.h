// What keeps light from a point of the surface: crevices and cast shadows.

#ifndef EYEBAKE_WORKER_SHADING_OCCLUSION_H_
#define EYEBAKE_WORKER_SHADING_OCCLUSION_H_

#include <vector>

#include "worker/model/lamp.h"
#include "worker/model/raster.h"
#include "worker/model/volume.h"

namespace eyebake {

// Ambient occlusion, from how much of the space above a point is solid.
class AmbientOcclusion {
 public:
  explicit AmbientOcclusion(const Volume& volume);

  // From 0 on open ground to 1 deep in a crevice.
  float At(glm::vec3 point, glm::vec3 normal) const;

 private:
  float& Cell(glm::ivec3 cell) { return density_[Index(cell)]; }
  size_t Index(glm::ivec3 cell) const {
    return (static_cast<size_t>(cell.y) * size_.x + cell.x) * size_.z + cell.z;
  }
  void Blur(int axis);

  // In unit space.
  float cell_;
  glm::vec3 low_;
  glm::ivec3 size_;
  // The share of each cell that is solid.
  std::vector<float> density_;
};

// The lamp's view of a surface (Williams, 1978).
class ShadowMap {
 public:
  // For the art's frame of `heading`. A lamp that casts no shadows costs
  // nothing.
  ShadowMap(const Surface& surface, const Lamp& lamp, Degrees heading);

  // All but `occluded`.
  Incidence At(glm::vec3 point, glm::vec3 normal) const;

 private:
  Camera camera_;
  Raster raster_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_OCCLUSION_H_
