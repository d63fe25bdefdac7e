// A pose in 3D, as data: what is reconstructed once, stored, and then drawn and
// exported.

#ifndef EYEBAKE_WORKER_MODEL_MODEL_H_
#define EYEBAKE_WORKER_MODEL_MODEL_H_

#include <optional>
#include <vector>

#include "common/sprite.h"
#include "worker/model/mirror.h"
#include "worker/model/volume.h"

namespace eyebake {

// A picture that its camera projects onto the surface (Debevec, Taylor and
// Malik, 1996). Each of its layers is one of the model's channels.
struct ProjectedTexture {
  static constexpr float kDepthPerPixel = 8;

  Camera camera;
  // Its depth says where the surface is that each pixel shows. Its alpha is
  // that surface's opacity, and 0 at a pixel that is not to be used.
  Frame frame;
};

struct Model {
  Volume volume;
  std::vector<ProjectedTexture> textures;
  // Present if what one side lacks may be taken from the other.
  std::optional<Mirror> mirror;
  // Present if it is of one direction of the art, and is shown for that alone.
  // Its textured side then faces +y.
  std::optional<Degrees> heading;
};

// A turntable has one model. A pose that does not turn has one for each
// distinct frame, and another where that has a haze.
struct PoseModels {
  // The first is the one that is exported, so there always is one.
  std::vector<Model> models;
  // Eye frames show the models from this one on.
  int first_drawn = 0;
  // The western headings are drawn by mirroring the eastern ones.
  bool mirrored = false;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_MODEL_H_
