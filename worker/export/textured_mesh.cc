#include "worker/export/textured_mesh.h"

#include <meshoptimizer.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec4.hpp>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/packing.h"
#include "common/stopwatch.h"
#include "worker/export/charts.h"
#include "worker/export/simplify.h"

namespace eyebake {
namespace {

constexpr int kMaxTextureSide = 4096;
// Even as one chart each, so many triangles fit the texture at some density.
constexpr int kMaxTriangles = 500'000;

// Texels per pixel. More than one keeps the art crisp through two resamplings,
// which small units need most, as they are magnified most.
float ChooseDensity(const Triangles& surface) {
  constexpr double kUsualTexels = 100'000;
  constexpr double kMaxTexels = 2'000'000;
  double area = 0;
  for (size_t i = 0; i < surface.count(); ++i) {
    area += glm::length(surface.AreaNormal(i));
  }
  return static_cast<float>(
      std::min(std::clamp(std::sqrt(kUsualTexels / area), 1.5, 2.0),
               std::sqrt(kMaxTexels / area)));
}

struct Layout {
  std::vector<Chart> charts;
  // It has one page.
  Packing packing;
};

Layout LayOut(const Triangles& surface) {
  const StageTimer timer("unwrap");
  constexpr float kRetreat = 0.7F;
  for (float density = ChooseDensity(surface);; density *= kRetreat) {
    Layout layout{.charts = CutCharts(surface, density)};
    std::vector<glm::ivec2> sizes;
    for (const Chart& chart : layout.charts) sizes.push_back(chart.size);
    if (std::ranges::any_of(sizes, [](glm::ivec2 size) {
          return std::max(size.x, size.y) > kMaxTextureSide;
        })) {
      continue;
    }
    layout.packing = PackRectangles(sizes, kMaxTextureSide);
    if (layout.packing.pages.size() == 1) return layout;
  }
}

// Weighted by area, so that a flat panel stays flat up to its edges.
std::vector<glm::vec3> PointNormals(const Triangles& surface) {
  std::vector<glm::vec3> normals(surface.points.size(), glm::vec3(0));
  for (size_t i = 0; i < surface.indices.size(); ++i) {
    normals[surface.indices[i]] += surface.AreaNormal(i / 3);
  }
  for (glm::vec3& normal : normals) normal = DirectionOrUp(normal);
  return normals;
}

// `shift` leads from the chart's texels to the texture's.
void AddTriangles(const Triangles& surface, std::span<const glm::vec3> normals,
                  const Chart& chart, glm::vec2 shift, Mesh& mesh) {
  const glm::vec2 size(mesh.texture.width(), mesh.texture.height());
  absl::flat_hash_map<uint32_t, uint32_t> vertex_of_point;
  for (const size_t triangle : chart.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t index = surface.indices[3 * triangle + corner];
      const auto [vertex, fresh] =
          vertex_of_point.try_emplace(index, mesh.vertices.size());
      mesh.indices.push_back(vertex->second);
      if (!fresh) continue;
      const glm::vec3 point = surface.points[index];
      mesh.vertices.push_back(
          {point, normals[index], (chart.Project(point) + shift) / size});
    }
  }
}

// What the chart leaves of its rectangle takes its mean colour, so that the
// mipmaps that an engine makes blend in nothing foreign.
void PaintChart(const PaintedVolume& model, const Triangles& surface,
                const Chart& chart, glm::ivec2 corner, Mesh& mesh) {
  std::vector<Paint> paints;
  paints.reserve(chart.texels.size());
  glm::dvec4 sum(0);
  for (const Chart::Texel& texel : chart.texels) {
    const Paint& paint = paints.emplace_back(model.paint(
        texel.point, DirectionOrUp(surface.AreaNormal(texel.triangle))));
    sum += glm::dvec4(paint.color.r, paint.color.g, paint.color.b, paint.team);
  }
  const glm::u8vec4 mean = sum / static_cast<double>(paints.size());
  for (int y = corner.y; y < corner.y + chart.size.y; ++y) {
    std::fill_n(&mesh.texture(corner.x, y), chart.size.x,
                Rgba{mean.r, mean.g, mean.b, 255});
    std::fill_n(&mesh.team(corner.x, y), chart.size.x, mean.a);
  }
  for (size_t i = 0; i < paints.size(); ++i) {
    const glm::ivec2 at = chart.texels[i].place - chart.low + corner;
    mesh.texture(at.x, at.y) = paints[i].color;
    mesh.team(at.x, at.y) = paints[i].team;
  }
}

}  // namespace

Mesh BuildMesh(const PaintedVolume& model, int max_triangles) {
  const Triangles surface =
      Simplify(model.volume, std::min(max_triangles, kMaxTriangles));
  if (surface.count() == 0) return {};
  const Layout layout = LayOut(surface);

  const StageTimer timer("texture");
  constexpr Rgba kUnused{128, 128, 128, 255};
  const glm::ivec2 size = layout.packing.pages[0];
  Mesh mesh{.texture = {size.x, size.y, kUnused}, .team = {size.x, size.y}};
  tbb::parallel_for(size_t{0}, layout.charts.size(), [&](size_t i) {
    PaintChart(model, surface, layout.charts[i],
               layout.packing.places[i].corner, mesh);
  });
  if (std::ranges::max(mesh.team.pixels()) == 0) mesh.team = {};

  const std::vector<glm::vec3> normals = PointNormals(surface);
  for (size_t i = 0; i < layout.charts.size(); ++i) {
    const Chart& chart = layout.charts[i];
    AddTriangles(surface, normals, chart,
                 layout.packing.places[i].corner - chart.low, mesh);
  }
  meshopt_optimizeVertexCache(mesh.indices.data(), mesh.indices.data(),
                              mesh.indices.size(), mesh.vertices.size());
  return mesh;
}

}  // namespace eyebake
