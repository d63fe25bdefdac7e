#include "train/soup.h"

#include <cmath>

namespace eyebake {
void AddPrism(glm::vec3 centre, const glm::mat3& axes, int sides,
              glm::vec2 taper, glm::vec3 color, Soup& soup) {
  const float reach = sides == 4 ? std::sqrt(2.0F) : 1;
  const auto corner = [&](int side, float end) {
    const Degrees angle(360.0 * (side + 0.5) / sides);
    return centre +
           axes * glm::vec3(glm::vec2(Cos(angle), Sin(angle)) *
                                (end > 0 ? taper : glm::vec2(1)) * reach,
                            end);
  };
  const auto add = [&](glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    soup.triangles.push_back({.points = {a, b, c}, .color = color});
  };
  for (int i = 0; i < sides; ++i) {
    add(corner(i, -1), corner(i + 1, -1), corner(i + 1, 1));
    add(corner(i, -1), corner(i + 1, 1), corner(i, 1));
    for (const float end : {-1.0F, 1.0F})
      add(centre + axes[2] * end, corner(i, end), corner(i + 1, end));
  }
}

}  // namespace eyebake
