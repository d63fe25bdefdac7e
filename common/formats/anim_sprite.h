// One entry of an .anim file, in texels, with its frames read and replaced.

#ifndef EYEBAKE_COMMON_FORMATS_ANIM_SPRITE_H_
#define EYEBAKE_COMMON_FORMATS_ANIM_SPRITE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/formats/anim.h"
#include "common/formats/texture.h"
#include "common/sprite.h"

namespace eyebake {

// HD2 counts its canvas and frames in HD texels, which are half its own.
int AnimUnitsPerTexel(const AnimFile& file);

class AnimSprite {
 public:
  // Copies what it needs, and checks that every frame lies in its texture.
  static absl::StatusOr<AnimSprite> Open(const AnimFile& file, int entry);

  // An entry with no frames yet, whose layers have these formats.
  AnimSprite(const std::map<std::string, Texture::Format>& formats,
             glm::ivec2 canvas);

  // Zero in SD.
  glm::ivec2 canvas() const { return canvas_; }
  const std::vector<AnimFrame>& frames() const { return frames_; }

  // `position` is where the unit stands on the canvas.
  Frame ReadFrame(int number, glm::vec2 position) const;

  // Packs the textures anew, with each of `replacements` in the place of the
  // frame of its number, its pivot on `position`. Other frames keep their
  // blocks bit for bit. A canvas grows evenly until all frames fit.
  absl::Status ReplaceFrames(const std::map<int, Frame>& replacements,
                             glm::ivec2 position);

  // `file` with this sprite as that entry.
  std::string WriteInto(AnimFile file, int entry) const;

 private:
  AnimSprite() = default;
  void GrowCanvas();

  glm::ivec2 canvas_{0};
  std::vector<AnimFrame> frames_;
  std::map<std::string, Texture> textures_;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FORMATS_ANIM_SPRITE_H_
