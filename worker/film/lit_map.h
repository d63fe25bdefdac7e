// A scene's map, made ready to paint from.

#ifndef EYEBAKE_WORKER_FILM_LIT_MAP_H_
#define EYEBAKE_WORKER_FILM_LIT_MAP_H_

#include "worker/film/mip_map.h"

namespace eyebake {

// Its colours are stored at this share, since the sun may brighten them.
inline constexpr float kLitMapLevel = 0.75f;

// From its alpha: from -1 for water, through 0 for bare ground, to 1 for grass.
inline float CoverOf(Color texel) { return texel[3] * (1 / 127.5f) - 1; }

// The map with the hills' `light` on it, if that is not null, and with the
// patches of lighter and darker ground that `detail` asks for. Both pictures
// cover an area of this size.
Image<Rgba> LitMap(const Image<Rgba>& map, const MipMap* light, glm::vec2 size,
                   float detail);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_LIT_MAP_H_
