// The container of StarCraft: Remastered's art, as it is stored. For what the
// numbers and layers mean, see anim_sprite.h.

#ifndef EYEBAKE_FORMATS_ANIM_H_
#define EYEBAKE_FORMATS_ANIM_H_

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

struct AnimFrame {
  // In the textures.
  Rect rect;
  // Of its top left corner on the canvas.
  glm::ivec2 offset{0};
  uint32_t flags = 0;
};

struct AnimTexture {
  // Empty if the entry lacks this layer.
  std::string_view bytes;
  glm::ivec2 size{0};
};

// One image of the game. An unused one has neither frames nor a reference.
struct AnimEntry {
  // The entry to use instead.
  std::optional<int> reference;
  glm::ivec2 canvas{0};
  std::vector<AnimFrame> frames;
  // One per layer.
  std::vector<AnimTexture> textures;
};

struct AnimFile {
  // The index of the entry that holds an image's art.
  std::optional<int> EntryOf(int image_id) const;

  // Texels per classic pixel: 4 for HD, 2 for HD2, 1 for SD.
  int scale = 4;
  // An entry per image id, as in SD, rather than one entry.
  bool holds_many = false;
  std::vector<std::string> layers;
  std::vector<AnimEntry> entries;
};

// The result points into `bytes`.
absl::StatusOr<AnimFile> ParseAnim(std::string_view bytes);

// Numbers must fit their 16-bit fields.
std::string WriteAnim(const AnimFile& file);

// A turning pose is a set of frames from north to south by way of east, which
// the game mirrors for the west.
inline constexpr int kSetDirections = 17;

constexpr Degrees SetHeading(int direction) {
  return Degrees(180.0 * direction / (kSetDirections - 1));
}

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_ANIM_H_
