// Finds the pixels of a triangle, a row at a time.

#ifndef EYEBAKE_WORKER_FILM_TRIANGLE_H_
#define EYEBAKE_WORKER_FILM_TRIANGLE_H_

#include <algorithm>
#include <utility>

#include "worker/film/lens.h"

namespace eyebake {

// Calls `fill(row, columns)` for the pixels whose centres are inside, if the
// triangle faces the camera. The corners are as Lens::Project gives them.
template <typename Fill>
void ScanTriangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Lens& lens,
                  Fill fill) {
  const float area = (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
  if (!(area > 0) || std::min({a.z, b.z, c.z}) == 0) return;
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const auto rows = PixelRange::Covering(a.y + 0.5f, c.y - 0.5f, lens.height());
  for (int row = rows.begin; row < rows.end; ++row) {
    const float y = static_cast<float>(row) + 0.5f;
    const auto crossing = [y](glm::vec3 from, glm::vec3 to) {
      return from.x +
             (to.x - from.x) * Saturate((y - from.y) / (to.y - from.y));
    };
    const float one = crossing(a, c);
    const float other = y < b.y ? crossing(a, b) : crossing(b, c);
    const auto columns = PixelRange::Covering(
        std::min(one, other) + 0.5f, std::max(one, other) - 0.5f, lens.width());
    if (!columns.empty()) fill(row, columns);
  }
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_TRIANGLE_H_
