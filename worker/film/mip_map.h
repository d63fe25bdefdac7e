// A picture that can be read at any size without shimmering.

#ifndef EYEBAKE_WORKER_FILM_MIP_MAP_H_
#define EYEBAKE_WORKER_FILM_MIP_MAP_H_

#include <vector>

#include "worker/film/texture.h"

namespace eyebake {

class MipMap {
 public:
  // Reads one or two levels. The fourth channel is alpha.
  class Sampler {
   public:
    // `uv` is clamped to the edges.
    Color At(glm::vec2 uv) const {
      return blend_ == 0 ? fine_->At(uv)
                         : Mix(fine_->At(uv), coarse_->At(uv), blend_);
    }

   private:
    friend class MipMap;
    Sampler(const PropTexture* fine, float blend)
        : fine_(fine), coarse_(fine + 1), blend_(blend) {}

    const PropTexture* fine_;
    const PropTexture* coarse_;
    float blend_;
  };

  // It must not be empty.
  explicit MipMap(Image<Rgba> picture);

  glm::vec2 size() const { return size_; }
  Color mean() const { return levels_.back().At({}); }

  // For pixels that each span so many texels.
  Sampler SamplerFor(float texels) const;

 private:
  glm::vec2 size_;
  std::vector<PropTexture> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_MIP_MAP_H_
