// An animated GIF or PNG stores each frame as a patch on the one before.

#ifndef EYEBAKE_CLIENT_IMPORT_CODECS_CANVAS_H_
#define EYEBAKE_CLIENT_IMPORT_CODECS_CANVAS_H_

#include <glm/vec2.hpp>

#include "common/image.h"

namespace eyebake {

// In the order of APNG's dispose_op and blend_op.
enum class Disposal { kKeep, kClear, kRestore };
enum class PatchBlend { kSource, kOver };

struct Placement {
  glm::ivec2 corner{0};
  // What becomes of the patch's rectangle once its frame has been shown.
  Disposal disposal = Disposal::kKeep;
  PatchBlend blend = PatchBlend::kOver;
};

class AnimationCanvas {
 public:
  explicit AnimationCanvas(glm::ivec2 size) : canvas_(size.x, size.y) {}

  // The next whole frame. The patch is clipped to the canvas.
  Image<Rgba> Show(Image<Rgba> patch, const Placement& placement);

 private:
  Image<Rgba> canvas_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CODECS_CANVAS_H_
