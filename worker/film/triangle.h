// Finds the pixels of a triangle, a row at a time.

#ifndef EYEBAKE_WORKER_FILM_TRIANGLE_H_
#define EYEBAKE_WORKER_FILM_TRIANGLE_H_

#include <algorithm>
#include <utility>

#include "worker/film/lens.h"

namespace eyebake {

// The corners are as Lens::Project gives them. One behind the camera faces
// away.
inline bool FacesCamera(glm::vec3 a, glm::vec3 b, glm::vec3 c) {
  return (b.y - a.y) * (c.x - a.x) > (b.x - a.x) * (c.y - a.y) &&
         std::min({a.z, b.z, c.z}) > 0;
}

// Calls `fill(row, columns)` for the pixels whose centres are inside, if the
// triangle faces the camera.
template <typename Fill>
void ScanTriangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Lens& lens,
                  Fill fill) {
  if (!FacesCamera(a, b, c)) return;
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const auto rows = PixelRange::Covering(a.y + 0.5f, c.y - 0.5f, lens.height());
  if (rows.empty()) return;
  const auto slope = [](glm::vec3 from, glm::vec3 to) {
    return (to.x - from.x) / std::max(to.y - from.y, 1e-6f);
  };
  const float long_side = slope(a, c);
  const float upper_side = slope(a, b);
  const float lower_side = slope(b, c);
  for (int row = rows.begin; row < rows.end; ++row) {
    const float y = std::clamp(static_cast<float>(row) + 0.5f, a.y, c.y);
    const float one = a.x + long_side * (y - a.y);
    const float other = b.x + (y < b.y ? upper_side : lower_side) * (y - b.y);
    const auto columns = PixelRange::Covering(
        std::min(one, other) + 0.5f, std::max(one, other) - 0.5f, lens.width());
    if (!columns.empty()) fill(row, columns);
  }
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_TRIANGLE_H_
