// Draws the depth of hilly ground.
//
// The ground is a quadtree of squares, after Lindstrom and others, "Real-Time,
// Continuous Level of Detail Rendering of Height Fields" (1996). A square is
// split until it is within about a pixel of the true surface.

#ifndef EYEBAKE_WORKER_FILM_TERRAIN_H_
#define EYEBAKE_WORKER_FILM_TERRAIN_H_

#include <vector>

#include "common/film/height_field.h"
#include "worker/film/lens.h"

namespace eyebake {

class Terrain {
 public:
  // `ground` must outlive it.
  explicit Terrain(const HeightField& ground);

  // Sets each pixel to the nearness of the ground, or to 0 for the sky. Past
  // `range` from the eye, the ground is level at its lowest.
  void Draw(const Lens& lens, float range, Image<float>& nearness) const;

 private:
  struct Square;

  // How far the ground in a square may be from the patch on its corners.
  float ErrorOf(glm::vec2 corner, int level) const;
  // Draws it, in parts for as long as there are `splits` left.
  void Visit(const Square& square, const Lens& lens, int& splits,
             Image<float>& nearness) const;

  const HeightField& ground_;
  // For squares of 2, 4, 8 and so on cells a side. Each has a border of one
  // square, which stands for all that lie beyond the grid on that side.
  std::vector<Image<float>> errors_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_TERRAIN_H_
