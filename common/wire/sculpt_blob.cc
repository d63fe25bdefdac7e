#include "common/wire/sculpt_blob.h"

#include <tuple>
#include <utility>
#include <vector>

#include "common/bytes.h"
#include "common/wire/bundle.h"
#include "common/wire/mapping.h"
#include "proto/bake.pb.h"

namespace eyebake {

struct StoredSculpt {
  struct Part {
    Sculpt::Part material;
    std::string corners;
  };
  std::vector<Part> parts;
  std::vector<std::string> textures;
};

auto Fields(Is<StoredSculpt::Part> auto& v) {
  return std::tie(v.corners, v.material.color_texture, v.material.glow_texture,
                  v.material.glow, v.material.lit, v.material.is_team_mask);
}
auto Fields(Is<StoredSculpt> auto& v) { return std::tie(v.parts, v.textures); }

std::string EncodeSculpt(const Sculpt& sculpt) {
  StoredSculpt stored;
  for (const Sculpt::Part& part : sculpt.parts)
    stored.parts.push_back({part, BytesOf(part.corners)});
  for (const Image<Rgba>& texture : sculpt.textures) {
    const Frame frame{.color = texture};
    stored.textures.push_back(EncodeBundle({&frame, 1}));
  }
  return EncodeAs<v1::StoredSculpt>(stored);
}

absl::StatusOr<Sculpt> DecodeSculpt(std::string_view bytes) {
  ASSIGN_OR_RETURN(StoredSculpt stored,
                   (DecodeAs<v1::StoredSculpt, StoredSculpt>(bytes)));
  Sculpt sculpt;
  for (auto& [part, corners] : stored.parts) {
    part.corners = ItemsOf<Sculpt::Corner>(corners);
    sculpt.parts.push_back(std::move(part));
  }
  int64_t texels = 0;
  for (const std::string& texture : stored.textures) {
    ASSIGN_OR_RETURN(std::vector<Frame> frames,
                     DecodeBundle(texture, kMaxSculptTextureSide));
    frames.resize(1);
    texels += std::ssize(frames[0].color.pixels());
    if (texels > kMaxSculptTexels)
      return InvalidArgument("its textures are too large");
    sculpt.textures.push_back(std::move(frames[0].color));
  }
  RETURN_IF_ERROR(CheckSculpt(sculpt, kGamePixelsPerMetre));
  return sculpt;
}

}  // namespace eyebake
