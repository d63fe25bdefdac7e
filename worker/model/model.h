// A pose in 3D, as data: what is reconstructed once, stored, and then drawn and
// exported.

#ifndef EYEBAKE_WORKER_MODEL_MODEL_H_
#define EYEBAKE_WORKER_MODEL_MODEL_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "common/settings.h"
#include "common/sprite.h"
#include "worker/model/view.h"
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
  // It is made up from the others, for a side that the art never drew.
  bool guessed = false;
  // An artist has painted it, so it comes before the others.
  bool painted = false;
};

struct Model {
  Volume volume;
  std::vector<ProjectedTexture> textures;
  // Present if what one side lacks may be taken from the other.
  std::optional<Mirror> mirror;
  // Present if it is of one direction of the art, and is shown for that alone.
  // Its textured side then faces +y.
  std::optional<Degrees> heading;
  // It does not turn with the unit, and always shows its +y side.
  bool still = false;
  // It is of one direction, but whole, and so is shown from all round.
  bool has_back = false;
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
  // Of the line that the art draws round the unit.
  std::optional<Rgba> outline;
  // Eye frames that an artist has painted, and the tilt and scale at which they
  // take the place of what is drawn.
  std::vector<Frame> painted;
  DrawSettings painted_for;
};

// A building's bulk in a few numbers, in pixels.
struct Massing {
  float wall_height = 0;
  // Along its own x and y.
  glm::vec2 footprint{0};
  Roof roof = Roof::kFlat;
  // Of the picture that it is read from.
  int pixels = 0;
};

// What is known of a pose once it is reconstructed.
struct PoseFacts {
  Method method = Method::kCarve;
  // Stored directions that are not copies, empty or left out.
  int views = 0;
  // IoU of the outlines and their own hull.
  float agreement = 0;
  // IoU of the outlines and the finished model, drawn by the art's cameras.
  float fit = 1;
  // The IoU with the true eye-level picture that is to be expected.
  float quality = 1;
  // How well the pose matches its mirror image, from 0 to 1.
  float symmetry = 0;
  // The lowest z of the shape; absent for an empty pose.
  std::optional<float> ground;
  // Where its turret's origin sits, if it seats one.
  std::optional<glm::vec3> mount;
  std::optional<Massing> massing;
  // An artist's mesh has taken the reconstruction's place.
  bool sculpted = false;
  // Its exported model is of one picture, but may be seen from any side.
  bool has_back = false;
  // What needs a person, and what was dealt with.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

struct Paint {
  // Always opaque.
  Rgba color;
  uint8_t team = 0;
  // For a lit material: the light that it gives off, and the normal of its fine
  // shape, if that is known.
  Rgba glow;
  glm::vec3 normal{0};
};

// A model as exports see it.
struct PaintedVolume {
  Volume volume;
  // The colour of the surface at or near a point of unit space, given its
  // outward unit normal, for no viewpoint in particular. Thread-safe.
  std::function<Paint(glm::vec3 point, glm::vec3 normal)> paint;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_MODEL_H_
