#include "worker/export/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "common/stopwatch.h"

namespace eyebake {
namespace {

// How far the mesh may stray, in pixels or in voxels, whichever are smaller. A
// one-voxel rod must not fold flat.
constexpr float kTolerance = 0.2F;
constexpr float kAnyDistance = 1e6;
// Simplifying slab by slab stays in the cache.
constexpr size_t kSlabQuads = 40'000;

void DropUnusedPoints(Triangles& surface) {
  surface.points.resize(meshopt_optimizeVertexFetch(
      surface.points.data(), surface.indices.data(), surface.indices.size(),
      surface.points.data(), surface.points.size(), sizeof(glm::vec3)));
}

// Collapses edges until `triangles` are left, or one would stray by
// `tolerance`.
void Collapse(size_t triangles, float tolerance, Triangles& surface) {
  if (surface.count() <= triangles) return;
  const float* points = &surface.points[0].x;
  const float scale =
      meshopt_simplifyScale(points, surface.points.size(), sizeof(glm::vec3));
  surface.indices.resize(meshopt_simplify(
      surface.indices.data(), surface.indices.data(), surface.indices.size(),
      points, surface.points.size(), sizeof(glm::vec3), 3 * triangles,
      tolerance / scale, meshopt_SimplifyLockBorder, /*result_error=*/nullptr));
  DropUnusedPoints(surface);
}

// Merges nearby points whatever the topology, and so meets any limit.
void Cluster(size_t triangles, Triangles& surface) {
  if (surface.count() <= triangles) return;
  std::vector<uint32_t> indices(surface.indices.size());
  indices.resize(meshopt_simplifySloppy(
      indices.data(), surface.indices.data(), surface.indices.size(),
      &surface.points[0].x, surface.points.size(), sizeof(glm::vec3),
      3 * triangles, /*target_error=*/1, /*result_error=*/nullptr));
  surface.indices = std::move(indices);
  DropUnusedPoints(surface);
}

void Append(const Triangles& slab, Triangles& whole) {
  for (const uint32_t index : slab.indices) {
    whole.indices.push_back(index + whole.points.size());
  }
  whole.points.insert(whole.points.end(), slab.points.begin(),
                      slab.points.end());
}

void WeldEqualPoints(Triangles& surface) {
  meshopt_generateShadowIndexBuffer(
      surface.indices.data(), surface.indices.data(), surface.indices.size(),
      surface.points.data(), surface.points.size(), sizeof(glm::vec3),
      sizeof(glm::vec3));
  DropUnusedPoints(surface);
}

}  // namespace

Triangles TrianglesOf(const Surface& surface,
                      std::span<const Surface::Quad> quads) {
  int first = std::numeric_limits<int>::max();
  int last = 0;
  for (const Surface::Quad& quad : quads) {
    first = std::min(first, std::ranges::min(quad));
    last = std::max(last, std::ranges::max(quad));
  }
  Triangles triangles{{&surface.points[first], &surface.points[last] + 1}};
  for (const auto [a, b, c, d] : quads) {
    for (const int point : {a, b, c})
      triangles.indices.push_back(point - first);
    if (d == c) continue;
    for (const int point : {a, c, d})
      triangles.indices.push_back(point - first);
  }
  return triangles;
}

std::vector<uint32_t> Coarsen(std::span<const glm::vec3> points,
                              std::vector<uint32_t> indices, float error) {
  indices.resize(meshopt_simplify(indices.data(), indices.data(),
                                  indices.size(), &points[0].x, points.size(),
                                  sizeof(glm::vec3), indices.size() / 4, error,
                                  /*options=*/0,
                                  /*result_error=*/nullptr));
  return indices;
}

Triangles Simplify(const Volume& volume, int max_triangles) {
  const StageTimer timer("mesh");
  const float tolerance = kTolerance * std::min(volume.voxel(), 1.0F);
  Triangles surface;
  const Surface fine = ExtractSurface(volume);
  for (std::span rest = fine.quads; !rest.empty();) {
    const std::span quads = rest.first(std::min(rest.size(), kSlabQuads));
    rest = rest.subspan(quads.size());
    Triangles slab = TrianglesOf(fine, quads);
    Collapse(0, tolerance, slab);
    Append(slab, surface);
  }
  if (fine.quads.size() > kSlabQuads) {
    WeldEqualPoints(surface);
    // This is for the seams; all else has strayed far enough.
    Collapse(0, tolerance / 2, surface);
  }
  const size_t limit = std::max(max_triangles, 0);
  Collapse(limit, kAnyDistance, surface);
  Cluster(limit, surface);
  return surface;
}

}  // namespace eyebake
