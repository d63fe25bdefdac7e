// The sun's shadows on the ground.

#ifndef EYEBAKE_WORKER_FILM_SHADOWS_H_
#define EYEBAKE_WORKER_FILM_SHADOWS_H_

#include <span>
#include <vector>

#include "worker/film/landscape.h"
#include "worker/film/prop.h"

namespace eyebake {

class ShadowLayer {
 public:
  // `ground` is as SolidLayer takes it. Both must outlive it.
  ShadowLayer(const Image<float>& ground, const Landscape& landscape);

  // Replaces what it held.
  void Draw(const Lens& lens, std::span<const Placement> casters);

  // Darkens the ground's colours in row `y`.
  void Apply(int y, std::span<Color> pixels);

 private:
  void Cast(const Lens& lens, const Placement& caster);
  // Where its shadow falls.
  glm::vec3 OnGround(glm::vec3 point) const;

  const Image<float>& ground_;
  const Landscape& landscape_;
  // 1 in shadow. It is blurred over `blur_` pixels each way as it is read.
  Image<uint8_t> shadow_;
  int blur_;
  // The columns that may be in shadow, for each row.
  std::vector<PixelRange> extents_;
  std::vector<glm::vec3> places_;
  std::vector<uint8_t> column_sums_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_SHADOWS_H_
