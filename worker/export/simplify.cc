#include "worker/export/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <utility>

#include "common/stopwatch.h"

namespace eyebake {
namespace {

// How far the mesh may stray, in pixels or in voxels, whichever are smaller. A
// one-voxel rod must not fold flat.
constexpr float kTolerance = 0.2F;
constexpr float kAnyDistance = 1e6;
// Simplifying slab by slab stays in the cache, and the full surface is never
// held.
constexpr size_t kSlabTriangles = 70'000;

void DropUnusedPoints(Surface& surface) {
  surface.points.resize(meshopt_optimizeVertexFetch(
      surface.points.data(), surface.indices.data(), surface.indices.size(),
      surface.points.data(), surface.points.size(), sizeof(glm::vec3)));
}

// Collapses edges until `triangles` are left, or one would stray by
// `tolerance`.
void Collapse(size_t triangles, float tolerance, Surface& surface) {
  if (surface.triangles() <= triangles) return;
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
void Cluster(size_t triangles, Surface& surface) {
  if (surface.triangles() <= triangles) return;
  std::vector<uint32_t> indices(surface.indices.size());
  indices.resize(meshopt_simplifySloppy(
      indices.data(), surface.indices.data(), surface.indices.size(),
      &surface.points[0].x, surface.points.size(), sizeof(glm::vec3),
      3 * triangles, /*target_error=*/1, /*result_error=*/nullptr));
  surface.indices = std::move(indices);
  DropUnusedPoints(surface);
}

void Append(const Surface& slab, Surface& whole) {
  for (const uint32_t index : slab.indices) {
    whole.indices.push_back(index + whole.points.size());
  }
  whole.points.insert(whole.points.end(), slab.points.begin(),
                      slab.points.end());
}

void WeldEqualPoints(Surface& surface) {
  meshopt_generateShadowIndexBuffer(
      surface.indices.data(), surface.indices.data(), surface.indices.size(),
      surface.points.data(), surface.points.size(), sizeof(glm::vec3),
      sizeof(glm::vec3));
  DropUnusedPoints(surface);
}

}  // namespace

Surface SimpleSurface(const Volume& volume, int max_triangles) {
  const StageTimer timer("mesh");
  const float tolerance = kTolerance * std::min(volume.voxel(), 1.0F);
  Surface surface;
  int slabs = 0;
  ExtractSurface(volume, kSlabTriangles, [&](Surface slab) {
    Collapse(0, tolerance, slab);
    Append(slab, surface);
    ++slabs;
  });
  if (slabs > 1) {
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
