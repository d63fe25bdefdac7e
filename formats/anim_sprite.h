// One entry of an .anim file, in texels, with its frames read and replaced.

#ifndef EYEBAKE_FORMATS_ANIM_SPRITE_H_
#define EYEBAKE_FORMATS_ANIM_SPRITE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"
#include "formats/anim.h"
#include "formats/texture.h"

namespace eyebake {

class AnimSprite {
 public:
  // Copies what it needs, and checks that every frame lies in its texture.
  static absl::StatusOr<AnimSprite> Open(const AnimFile& file, int entry);

  // In texels. The canvas is zero in SD.
  glm::ivec2 canvas() const { return InTexels(canvas_); }
  std::vector<AnimFrame> frames() const;
  int frame_count() const { return static_cast<int>(frames_.size()); }

  // Where each frame's corner lies from the canvas's centre: in HD texels for
  // both HD and HD2.
  std::vector<glm::ivec2> Corners() const;

  // `position` is where the unit stands on the canvas.
  Frame ReadFrame(int number, glm::vec2 position) const;

  // Makes it a sprite for the other of HD and HD2, whose frames are all yet to
  // be replaced.
  void SwitchScale(int scale);

  // Packs the textures anew, with each of `replacements` in the place of the
  // frame of its number, uncropped. Their pivots go on the canvas's centre, or
  // without a canvas on `position`. Other frames keep their blocks bit for bit.
  // A canvas grows evenly until all frames fit.
  absl::Status ReplaceFrames(const std::map<int, Frame>& replacements,
                             glm::ivec2 position);

  // `file` with this sprite as that entry.
  std::string WriteInto(AnimFile file, int entry) const;

 private:
  AnimSprite() = default;
  // Rounds down, negative numbers too.
  glm::ivec2 InTexels(glm::ivec2 units) const { return units >> (units_ - 1); }
  void GrowCanvas();

  // To a texel: HD2 counts in HD texels, which are half its own.
  int units_ = 1;
  // The canvas and the frames' offsets are in those units, so that HD and HD2
  // stay alike. The frames' rectangles are in texels.
  glm::ivec2 canvas_{0};
  std::vector<AnimFrame> frames_;
  std::map<std::string, Texture> textures_;
};

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_ANIM_SPRITE_H_
