// DirectDraw Surface textures, alone and inside StarCraft's .anim files.

#ifndef EYEBAKE_FORMATS_DDS_H_
#define EYEBAKE_FORMATS_DDS_H_

#include <glm/vec2.hpp>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/image.h"
#include "formats/texture.h"

namespace eyebake {

// From the header alone.
absl::StatusOr<glm::ivec2> MeasureDds(std::string_view bytes);

// DXT1, DXT3, DXT5 or uncompressed; the top mip level.
absl::StatusOr<Image<Rgba>> DecodeDds(std::string_view bytes);

// The blocks of a compressed file, as they are.
absl::StatusOr<Texture> ParseDdsTexture(std::string_view bytes);

// `texture` must not be a mask.
std::string WriteDds(const Texture& texture);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_DDS_H_
