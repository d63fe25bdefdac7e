#include "worker/film/mip_map.h"

#include "common/film/shrink.h"

namespace eyebake {

MipMap::MipMap(Image<Rgba> picture) : size_(picture.width(), picture.height()) {
  while (true) {
    levels_.emplace_back(
        picture, MapPixels(picture, [](Rgba pixel) { return pixel.a; }));
    if (picture.pixels().size() == 1) break;
    picture = Shrunk(picture, 2);
  }
}

MipMap::Sampler MipMap::SamplerFor(float texels) const {
  const PropTexture* level = levels_.data();
  for (; texels >= 2 && level != &levels_.back(); ++level) texels /= 2;
  return {level, level == &levels_.back() ? 0 : MipBlend(texels)};
}

}  // namespace eyebake
