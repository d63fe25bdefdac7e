// Draws props with four samples to a pixel.

#ifndef EYEBAKE_WORKER_FILM_SOLIDS_H_
#define EYEBAKE_WORKER_FILM_SOLIDS_H_

#include <span>
#include <vector>

#include "worker/film/atmosphere.h"
#include "worker/film/prop.h"

namespace eyebake {

// Most pixels show ground or sky, so only those that a prop covers have
// samples.
class SolidLayer {
 public:
  // `ground` has the nearness of the ground in each picture as it is drawn.
  // Both must outlive it.
  SolidLayer(const Image<float>& ground, const Atmosphere& air)
      : ground_(ground), air_(air), slots_(ground.width(), ground.height()) {}

  // Replaces what it held. What is behind the ground is hidden by it.
  void Draw(const Lens& lens, std::span<const Placement> placements);

  // Lays row `y` over `pixels`, and gives each its nearness.
  void Resolve(int y, std::span<Color> pixels, std::span<float> nearness) const;

 private:
  struct Samples {
    Float4 nearness;
    // Packed; 0 where the backdrop shows.
    Int4 colors;
  };
  struct Corner {
    // As Lens::Project gives it.
    glm::vec3 place;
    glm::vec2 uv;
    // Its colour is the texture's times `gain`, plus `lift`.
    Color gain;
    Color lift;
  };

  void Light(const Lens& lens, const Placement& placement,
             const Prop::Level& level);
  template <typename Shader>
  void Fill(const Corner& a, const Corner& b, const Corner& c, Shader shade);

  const Image<float>& ground_;
  const Atmosphere& air_;
  // Indices into `samples_`; 0 is none.
  Image<uint32_t> slots_;
  // The columns that have any, for each row.
  std::vector<PixelRange> extents_;
  std::vector<Samples> samples_;
  std::vector<Corner> corners_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_SOLIDS_H_
