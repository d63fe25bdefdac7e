#include "formats/anim_sprite.h"

#include <algorithm>
#include <deque>

#include "common/image_size.h"
#include "common/packing.h"
#include "common/status.h"
#include "formats/anim_assumptions.h"
#include "formats/anim_layers.h"
#include "formats/dds.h"

namespace eyebake {
namespace {

// Not a Windows bitmap: a byte per texel follows.
constexpr std::string_view kMaskMagic = "BMP ";
constexpr int kMaxSide = kMaxFrameSide - 2;

char& MaskLevel(Texture& mask, int x, int y) {
  return mask.blocks(
      x / kBlockSide,
      y / kBlockSide)[y % kBlockSide * kBlockSide + x % kBlockSide];
}

absl::StatusOr<Texture> ParseTexture(const AnimTexture& stored) {
  if (!stored.bytes.starts_with(kMaskMagic)) {
    return ParseDdsTexture(stored.bytes);
  }
  const std::string_view levels = stored.bytes.substr(kMaskMagic.size());
  const glm::ivec2 size = stored.size;
  RETURN_IF_ERROR(CheckImageSize(size.x, size.y));
  if (std::ssize(levels) < size.x * size.y) {
    return InvalidArgument("the mask is cut short");
  }
  Texture mask{Texture::Format::kMask, {BlocksFor(size).x, BlocksFor(size).y}};
  for (int i = 0; i < size.x * size.y; ++i) {
    MaskLevel(mask, i % size.x, i / size.x) = levels[i];
  }
  return mask;
}

std::string WriteTexture(const Texture& texture) {
  if (texture.format != Texture::Format::kMask) return WriteDds(texture);
  const Image<Rgba> levels =
      Decompress(texture, {0, 0, texture.size().x, texture.size().y});
  std::string bytes(kMaskMagic);
  for (const Rgba level : levels.pixels()) bytes += static_cast<char>(level.r);
  return bytes;
}

int UnitsPerTexel(int scale) { return scale == 2 ? 2 : 1; }

// The blocks of one frame in every layer, which several frames may share.
struct Piece {
  glm::ivec2 size() const {
    const Image<Texture::Block>& any = layers.begin()->second;
    return {any.width(), any.height()};
  }
  friend bool operator==(const Piece&, const Piece&) = default;

  std::map<std::string, Image<Texture::Block>> layers;
};

Image<Texture::Block> CompressLayer(const Image<Rgba>& pixels,
                                    const std::string& name,
                                    Texture::Format format) {
  return Compress(pixels, format, HasCoverage(name)).blocks;
}

// Sets `rect` to where the frame's pixels lie in the piece. It has room for a
// ring around them, into which their colours are smeared.
Piece CompressFrame(Frame frame, const std::map<std::string, Texture>& textures,
                    Rect& rect) {
  const glm::ivec2 size(frame.color.width(), frame.color.height());
  const int ring = frame.color.empty() ? 0 : 1;
  const glm::ivec2 whole = BlocksFor(size + 2 * ring) * kBlockSide;
  ForEachLayer(frame, [&](auto& layer) {
    if (!layer.empty()) layer = layer.Crop({-ring, -ring, whole.x, whole.y});
  });
  rect = {ring, ring, size.x, size.y};
  Piece piece;
  for (const auto& [name, texture] : textures) {
    const Image<Rgba> blank(whole.x, whole.y);
    piece.layers[name] = CompressLayer(
        AnimLayerOfFrame(frame, name).value_or(blank), name, texture.format);
  }
  return piece;
}

// Moves `placed.rect` from the textures into the piece.
Piece CopyFrame(const std::map<std::string, Texture>& textures,
                AnimFrame& placed) {
  Rect& rect = placed.rect;
  if (rect.empty()) rect = {};
  const glm::ivec2 first(rect.x / kBlockSide, rect.y / kBlockSide);
  rect.x %= kBlockSide;
  rect.y %= kBlockSide;
  const glm::ivec2 size =
      BlocksFor({rect.x + rect.width, rect.y + rect.height});
  Piece piece;
  for (const auto& [name, texture] : textures) {
    piece.layers[name] =
        texture.blocks.Crop({first.x, first.y, size.x, size.y});
  }
  return piece;
}

}  // namespace

absl::StatusOr<AnimSprite> AnimSprite::Open(const AnimFile& file, int entry) {
  const AnimEntry& stored = file.entries[entry];
  AnimSprite sprite;
  for (size_t i = 0; i < stored.textures.size(); ++i) {
    if (stored.textures[i].bytes.empty()) continue;
    absl::StatusOr<Texture> texture = ParseTexture(stored.textures[i]);
    if (!texture.ok())
      return Annotate(texture.status(), fmt::format("layer {}", i));
    sprite.textures_[file.layers[i]] = *std::move(texture);
  }
  if (!sprite.textures_.contains("diffuse")) {
    return InvalidArgument("there is no diffuse layer");
  }
  const int units = sprite.units_ = UnitsPerTexel(file.scale);
  sprite.canvas_ = stored.canvas;
  const glm::ivec2 size = sprite.textures_["diffuse"].size();
  for (const AnimFrame& frame : stored.frames) {
    Rect& rect = sprite.frames_.emplace_back(frame).rect;
    rect = {rect.x / units, rect.y / units, rect.width / units,
            rect.height / units};
    if (!rect.empty() &&
        (rect.x + rect.width > size.x || rect.y + rect.height > size.y ||
         std::max(rect.width, rect.height) > kMaxSide)) {
      return InvalidArgument(
          "frame {} is {} x {} at ({}, {}), but must lie in the {} x {} "
          "texture and have {} a side at most",
          sprite.frames_.size() - 1, rect.width, rect.height, rect.x, rect.y,
          size.x, size.y, kMaxSide);
    }
  }
  return sprite;
}

std::vector<AnimFrame> AnimSprite::frames() const {
  std::vector<AnimFrame> frames = frames_;
  for (AnimFrame& frame : frames) frame.offset = InTexels(frame.offset);
  return frames;
}

std::vector<glm::ivec2> AnimSprite::Corners() const {
  std::vector<glm::ivec2> corners;
  corners.reserve(frames_.size());
  for (const AnimFrame& frame : frames_) {
    corners.push_back(frame.offset - assumed::UnitPosition(canvas_));
  }
  return corners;
}

void AnimSprite::SwitchScale(int scale) {
  units_ = UnitsPerTexel(scale);
  for (AnimFrame& frame : frames_) frame.rect = {};
}

Frame AnimSprite::ReadFrame(int number, glm::vec2 position) const {
  const AnimFrame& frame = frames_[number];
  AnimLayers layers;
  for (const auto& [name, texture] : textures_) {
    if (!frame.rect.empty()) layers[name] = Decompress(texture, frame.rect);
  }
  return FrameFromAnimLayers(layers,
                             position - glm::vec2(InTexels(frame.offset)));
}

absl::Status AnimSprite::ReplaceFrames(const std::map<int, Frame>& replacements,
                                       glm::ivec2 position) {
  constexpr int64_t kMaxBlocks = assumed::kMaxTextureSide / kBlockSide;
  const absl::Status too_large = InvalidArgument(
      "the frames do not fit a texture of {} a side", assumed::kMaxTextureSide);
  constexpr int kGutterBlocks = assumed::kGutter / kBlockSide;
  const glm::ivec2 origin = assumed::StatesCanvas(canvas_)
                                ? assumed::UnitPosition(canvas_)
                                : position * units_;
  std::vector<AnimFrame> frames = frames_;
  for (const auto& [number, frame] : replacements) {
    frames.at(number).offset =
        origin - glm::ivec2(glm::round(frame.pivot)) * units_;
  }
  std::vector<Piece> pieces;
  std::vector<size_t> piece_of_frame;
  int64_t blocks = 0;
  for (int i = 0; i < std::ssize(frames); ++i) {
    Piece piece =
        replacements.contains(i)
            ? CompressFrame(replacements.at(i), textures_, frames[i].rect)
            : CopyFrame(textures_, frames[i]);
    piece_of_frame.push_back(std::ranges::find(pieces, piece) - pieces.begin());
    if (piece_of_frame.back() < pieces.size()) continue;
    blocks += int64_t{piece.size().x} * piece.size().y;
    if (blocks > kMaxBlocks * kMaxBlocks) return too_large;
    pieces.push_back(std::move(piece));
  }
  std::vector<glm::ivec2> sizes(pieces.size());
  std::ranges::transform(pieces, sizes.begin(), [](const Piece& piece) {
    return piece.size() + kGutterBlocks;
  });
  const auto [places, pages] = PackRectangles(sizes, kMaxBlocks);
  if (pages.size() > 1) return too_large;
  const glm::ivec2 size = glm::max(pages.empty() ? glm::ivec2(0) : pages[0], 1);
  for (auto& [name, texture] : textures_) {
    // In DXT1, a block of zeros is opaque.
    const Texture::Block clear =
        CompressLayer({kBlockSide, kBlockSide}, name, texture.format)(0, 0);
    texture.blocks = {size.x, size.y, clear};
    for (size_t i = 0; i < pieces.size(); ++i) {
      texture.blocks.Paste(pieces[i].layers[name], places[i].corner.x,
                           places[i].corner.y);
    }
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    frames[i].rect.x += places[piece_of_frame[i]].corner.x * kBlockSide;
    frames[i].rect.y += places[piece_of_frame[i]].corner.y * kBlockSide;
  }
  frames_ = std::move(frames);
  if (assumed::StatesCanvas(canvas_)) GrowCanvas();
  return absl::OkStatus();
}

void AnimSprite::GrowCanvas() {
  glm::ivec2 margin(0);
  for (const AnimFrame& frame : frames_) {
    if (frame.rect.empty()) continue;
    const glm::ivec2 size =
        glm::ivec2(frame.rect.width, frame.rect.height) * units_;
    margin = glm::max(margin,
                      glm::max(-frame.offset, frame.offset + size - canvas_));
  }
  // An even margin moves HD2's frames by whole texels, and HD's alike.
  margin += margin % 2;
  canvas_ += 2 * margin;
  for (AnimFrame& frame : frames_) frame.offset += margin;
}

std::string AnimSprite::WriteInto(AnimFile file, int entry) const {
  AnimEntry& stored =
      file.entries[entry] = {.canvas = canvas_, .frames = frames_};
  for (AnimFrame& frame : stored.frames) {
    const auto [x, y, width, height] = frame.rect;
    frame.rect = {x * units_, y * units_, width * units_, height * units_};
  }
  std::deque<std::string> written;
  for (const std::string& name : file.layers) {
    AnimTexture& record = stored.textures.emplace_back();
    if (!textures_.contains(name)) continue;
    const Texture& texture = textures_.at(name);
    record = {written.emplace_back(WriteTexture(texture)), texture.size()};
  }
  return WriteAnim(file);
}

}  // namespace eyebake
