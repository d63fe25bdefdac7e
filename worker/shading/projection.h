// Between a model's textures and its surface.

#ifndef EYEBAKE_WORKER_SHADING_PROJECTION_H_
#define EYEBAKE_WORKER_SHADING_PROJECTION_H_

#include <cmath>
#include <optional>

#include "worker/model/model.h"
#include "worker/model/pixels.h"

namespace eyebake {

// The point that a pixel shows. It must have a depth.
inline glm::vec3 PointAt(const ProjectedTexture& texture, int x, int y) {
  return texture.camera.UnitFromFrame(
      {FromPivot(x, y, texture.frame.pivot),
       DepthOfPixel(texture.frame.depth(x, y),
                    ProjectedTexture::kDepthPerPixel)});
}

// The pixel that shows a point of the surface, if one does so squarely.
inline std::optional<glm::ivec2> PixelShowing(const ProjectedTexture& texture,
                                              glm::vec3 point,
                                              glm::vec3 normal) {
  constexpr float kLeastFacing = 0.3F;
  constexpr float kSameDepth = 1.5F;
  if (-glm::dot(normal, texture.camera.Ray(point)) < kLeastFacing)
    return std::nullopt;
  const Frame& frame = texture.frame;
  const glm::vec3 seen = texture.camera.FrameFromUnit(point);
  const glm::ivec2 pixel = glm::floor(glm::vec2(seen) + frame.pivot);
  if (!frame.depth.Contains(pixel.x, pixel.y) ||
      std::abs(seen.z - DepthOfPixel(frame.depth(pixel.x, pixel.y),
                                     ProjectedTexture::kDepthPerPixel)) >
          kSameDepth) {
    return std::nullopt;
  }
  return pixel;
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_PROJECTION_H_
