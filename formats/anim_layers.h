// What the channels of StarCraft: Remastered's layers hold.

#ifndef EYEBAKE_FORMATS_ANIM_LAYERS_H_
#define EYEBAKE_FORMATS_ANIM_LAYERS_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/sprite.h"

namespace eyebake {

// One frame's pixels, by the layer's name in the file. All are of one size.
using AnimLayers = std::map<std::string, Image<Rgba>, std::less<>>;

// The frame has a clear pixel all round, since tight packing cut nothing off,
// and `bright`, `emissive`, `specular` and `ao` as extras. `pivot` is from the
// top left of `layers`.
Frame FrameFromAnimLayers(const AnimLayers& layers, glm::vec2 pivot);

// The layer's alpha is the unit's coverage, and not data.
bool HasCoverage(std::string_view layer);

// One layer of `frame`, ready to be compressed. Depth keeps its upper 8 bits.
// What the frame lacks is neutral; nullopt if we do not know the layer.
std::optional<Image<Rgba>> AnimLayerOfFrame(const Frame& frame,
                                            std::string_view layer);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_ANIM_LAYERS_H_
