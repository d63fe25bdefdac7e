#include "worker/film/ground_tiles.h"

#include "worker/film/noise.h"

namespace eyebake {

const Tile& LandTile() {
  static const Tile tile([](glm::vec2 at) {
    return Float4{Noise(at, {1, 6, 5, 0.62f}) + 0.04f,
                  Noise(at, {2, 5, 4, 0.7f}), Noise(at, {3, 16, 4, 0.9f}),
                  Noise(at, {4, 7, 5, 0.55f})};
  });
  return tile;
}

const Tile& GrainTile() {
  static const Tile tile([](glm::vec2 at) {
    const float pebbles = Ease(0.72f, 0.9f, Noise(at, {8, 64, 1}));
    return Float4{Noise(at, {5, 16, 4, 1.5f}),
                  0.55f * Noise(at, {6, 8, 5, 1.15f}) - 0.3f * pebbles,
                  Noise(at, {7, 8, 4, 0.9f}), Noise(at, {10, 8, 4, 0.9f})};
  });
  return tile;
}

}  // namespace eyebake
