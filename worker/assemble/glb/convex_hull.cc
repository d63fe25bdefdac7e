#include "worker/assemble/glb/convex_hull.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#include <set>
#include <utility>

namespace eyebake {
namespace {

// The directions lead to the outer points of a 5 x 5 x 5 lattice.
std::vector<glm::dvec3> ExtremePoints(std::span<const glm::vec3> points) {
  std::set<std::array<float, 3>> extremes;
  for (int i = 0; i < 125; ++i) {
    const glm::ivec3 step = glm::ivec3(i % 5, i / 5 % 5, i / 25) - 2;
    if (glm::clamp(step, -1, 1) == step) continue;
    const glm::vec3 point = std::ranges::max(points, {}, [&](glm::vec3 one) {
      return glm::dot(one, glm::vec3(step));
    });
    extremes.insert({point.x, point.y, point.z});
  }
  std::vector<glm::dvec3> result;
  result.reserve(extremes.size());
  for (const auto& [x, y, z] : extremes) result.emplace_back(x, y, z);
  return result;
}

}  // namespace

ConvexHull CoarseHull(std::span<const glm::vec3> points) {
  if (points.empty()) return {};
  std::vector<glm::dvec3> extremes = ExtremePoints(points);
  const std::unique_ptr<FILE, int (*)(FILE*)> messages(std::tmpfile(),
                                                       std::fclose);
  const auto state = std::make_unique<qhT>();
  qh_zero(state.get(), messages.get());
  // "Qt" cuts each face into triangles.
  char options[] = "qhull Qt";
  const bool found =
      qh_new_qhull(state.get(), 3, static_cast<int>(extremes.size()),
                   &extremes[0].x,
                   /*ismalloc=*/False, options, nullptr, messages.get()) == 0;
  ConvexHull hull;
  std::map<int, uint32_t> index_of_extreme;
  for (facetT* face = state->facet_list; found && face->next != nullptr;
       face = face->next) {
    std::array<int, 3> ids{};
    for (int i = 0; i < 3; ++i)
      ids[i] =
          qh_pointid(state.get(), SETelemt_(face->vertices, i, vertexT)->point);
    const glm::dvec3 a = extremes[ids[0]];
    const glm::dvec3 outward(face->normal[0], face->normal[1], face->normal[2]);
    if (glm::dot(glm::cross(extremes[ids[1]] - a, extremes[ids[2]] - a),
                 outward) < 0)
      std::swap(ids[0], ids[1]);
    for (const int id : ids) {
      const auto [known, is_new] =
          index_of_extreme.emplace(id, hull.points.size());
      if (is_new) hull.points.emplace_back(extremes[id]);
      hull.indices.push_back(known->second);
    }
  }
  int unfreed = 0;
  qh_freeqhull(state.get(), /*allmem=*/False);
  qh_memfreeshort(state.get(), &unfreed, &unfreed);
  return hull;
}

}  // namespace eyebake
