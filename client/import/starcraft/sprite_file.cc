#include "client/import/starcraft/sprite_file.h"

#include <cstdint>

#include "client/import/art/image_file.h"
#include "client/import/starcraft/animosity.h"
#include "client/text/text.h"
#include "common/status.h"
#include "formats/anim_assumptions.h"
#include "formats/anim_sprite.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGuessedCanvas =
    "the canvas's size is in the image's GRP, which was not found, so the "
    "pivot is a guess; give `starcraft` and an id with the GRP there, or "
    "`pivot`";

Cell OnCanvas(Frame frame, glm::vec2 position) {
  const glm::vec2 origin = position - frame.pivot;
  return {std::move(frame), origin};
}

// The canvas on which the frames, all together, would lie in the middle.
glm::ivec2 GuessCanvas(const std::vector<AnimFrame>& frames) {
  glm::ivec2 low(INT16_MAX);
  glm::ivec2 high(INT16_MIN);
  for (const auto& [rect, offset, flags] : frames) {
    if (rect.empty()) continue;
    low = glm::min(low, offset);
    high = glm::max(high, offset + glm::ivec2(rect.width, rect.height));
  }
  return low + high;
}

absl::StatusOr<SpriteFile> OpenAnim(const fs::path& path, int owner,
                                    std::optional<int> image_id, Game& game,
                                    ImportLog& log) {
  ASSIGN_OR_RETURN(const AnimFile* file, game.ReadAnim(path));
  const std::optional<int> entry = file->EntryOf(owner);
  if (file->holds_many && !image_id) {
    return InvalidArgument("{} holds many images; choose one with `image_id`",
                           path.native());
  }
  if (!entry) return NotFound("{} has no frames for this image", path.native());
  ASSIGN_OR_RETURN(AnimSprite sprite,
                   InFile(AnimSprite::Open(*file, *entry), path.native()));
  std::optional<glm::ivec2> canvas = sprite.canvas();
  if (!assumed::StatesCanvas(*canvas)) {
    canvas = image_id ? game.GrpCanvas(*image_id) : std::nullopt;
    if (canvas) *canvas *= file->scale;
  }
  if (!canvas && !log.unit().pose.pivot) log.Warn(std::string(kGuessedCanvas));
  const glm::vec2 position =
      assumed::UnitPosition(canvas.value_or(GuessCanvas(sprite.frames())));
  return SpriteFile{.frame_count = sprite.frame_count(),
                    .scale = file->scale,
                    .anim_position = position,
                    .read = [position, sprite = std::move(sprite)](int number) {
                      return OnCanvas(sprite.ReadFrame(number, position),
                                      position);
                    }};
}

absl::StatusOr<SpriteFile> OpenGrp(const fs::path& path, Game& game) {
  ASSIGN_OR_RETURN(const std::string_view view, game.Read(path));
  ASSIGN_OR_RETURN(const Grp grp, InFile(ParseGrp(view), path.native()));
  ASSIGN_OR_RETURN(const Palette palette, game.LoadPalette());
  auto read = [=,
               bytes = std::string(view)](int number) -> absl::StatusOr<Cell> {
    ASSIGN_OR_RETURN(const Image<uint8_t> indices,
                     InFile(DecodeGrpFrame(bytes, grp, number), path.native()));
    // A pixel of room all round, since tight packing has cut nothing off.
    const auto [x, y, width, height] = grp.frames[number].rect;
    Frame frame =
        PaintGrpFrame(indices.Crop({-1, -1, width + 2, height + 2}), palette);
    const glm::ivec2 position = grp.canvas / 2;
    frame.pivot = position - glm::ivec2(x - 1, y - 1);
    return OnCanvas(std::move(frame), position);
  };
  return SpriteFile{.frame_count = static_cast<int>(grp.frames.size()),
                    .read = std::move(read)};
}

// Only the names that Animosity offers say which variant was exported.
int ExportScale(const AnimosityIndex& index, std::optional<ArtVariant> stated) {
  const std::string prefix = Lowercase(index.layers.front().prefix);
  const auto is = [&](ArtVariant variant, std::string_view mark) {
    return stated ? stated == variant : prefix.find(mark) != std::string::npos;
  };
  if (is(ArtVariant::kSd, "_sd")) return 1;
  return is(ArtVariant::kHd2, "_hd2") ? 2 : 4;
}

// An export's cells end where the canvas does, unless a frame sticks out of it.
// Only then is the GRP's canvas, which is often another, the better guess.
absl::StatusOr<glm::ivec2> ExportCanvas(AnimosityExport& frames,
                                        std::optional<glm::ivec2> classic,
                                        ImportLog& log) {
  const glm::ivec2 offset = frames.index().offset;
  const glm::ivec2 extent = frames.cell() + offset;
  ASSIGN_OR_RETURN(const glm::bvec2 reached, frames.FarEdgesReached());
  glm::ivec2 canvas = extent;
  for (const int axis : {0, 1}) {
    if (!reached[axis]) continue;
    if (classic) {
      canvas[axis] = std::min(extent[axis], (*classic)[axis]);
    } else if (offset[axis] != 0 && !log.unit().pose.pivot) {
      // Frames that overhang on one side may well do so on the other.
      log.Warn(std::string(kGuessedCanvas));
    }
  }
  return canvas;
}

absl::StatusOr<SpriteFile> OpenExport(const fs::path& path,
                                      std::optional<int> image_id, Game& game,
                                      ImportLog& log) {
  ASSIGN_OR_RETURN(AnimosityExport frames, AnimosityExport::Open(path, log));
  const int scale = ExportScale(frames.index(), log.unit().starcraft.variant);
  std::optional<glm::ivec2> classic =
      image_id ? game.GrpCanvas(*image_id) : std::nullopt;
  if (classic) *classic *= scale;
  SpriteFile sprite{.frame_count = frames.index().frame_count, .scale = scale};
  // SD states no canvas of its own. Any other is found on the first read, since
  // that takes decoding.
  std::optional<glm::ivec2> canvas = scale == 1 ? classic : std::nullopt;
  sprite.read = [=, &log](int number) mutable -> absl::StatusOr<Cell> {
    if (!canvas) {
      ASSIGN_OR_RETURN(canvas, ExportCanvas(frames, classic, log));
    }
    const glm::vec2 position = assumed::UnitPosition(*canvas);
    ASSIGN_OR_RETURN(const AnimLayers layers, frames.ReadFrame(number));
    return OnCanvas(FrameFromAnimLayers(
                        layers, position - glm::vec2(frames.index().offset)),
                    position);
  };
  return sprite;
}

}  // namespace

absl::StatusOr<SpriteFile> OpenSpriteFile(const GameFile& file,
                                          std::optional<int> image_id,
                                          Game& game, ImportLog& log) {
  const fs::path path = file.source;
  const std::string ending = Lowercase(path.extension().native());
  if (ending == ".anim")
    return OpenAnim(path, file.image_id, image_id, game, log);
  if (ending == ".grp") return OpenGrp(path, game);
  if (ending == ".json") return OpenExport(path, image_id, game, log);
  return InvalidArgument(
      "{}: a sprite is an .anim, a .grp or Animosity's .json; name a sheet "
      "with `color`",
      path.native());
}

}  // namespace eyebake
