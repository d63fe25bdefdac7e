// A volume's surface in few triangles, laid flat in one texture.

#ifndef EYEBAKE_WORKER_EXPORT_UNWRAP_H_
#define EYEBAKE_WORKER_EXPORT_UNWRAP_H_

#include <functional>
#include <span>
#include <vector>

#include "worker/export/charts.h"
#include "worker/model/mesh.h"

namespace eyebake {

struct Unwrapped {
  // Where a point falls in the texture, by one chart, and kept within that.
  glm::vec2 Uv(size_t chart, glm::vec3 point) const;
  Mesh::Vertex VertexOf(size_t chart, uint32_t point) const {
    return {surface.points[point], normals[point],
            Uv(chart, surface.points[point])};
  }

  Triangles surface;
  // One per point.
  std::vector<glm::vec3> normals;
  std::vector<Chart> charts;
  // Each chart's place, with a gutter round it. They lie on a grid of four
  // texels, so two levels of mipmaps mix no charts.
  std::vector<Rect> places;
  // Powers of two.
  glm::ivec2 size{0};
};

// As few triangles as keep the shape to a fraction of a pixel, and at most
// `max_triangles`. An empty volume gives no charts.
Unwrapped Unwrap(const Volume& volume, int max_triangles);

// Makes `layers` textures, by calling `paint` for each texel that a triangle
// needs, from several threads. Gutters repeat the nearest of those, and the
// rest is their mean, so that no mipmap blends in anything foreign.
std::vector<Image<Rgba>> BakeTextures(
    const Unwrapped& layout, int layers,
    const std::function<void(const Chart&, const Chart::Texel&,
                             std::span<Rgba>)>& paint);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_UNWRAP_H_
