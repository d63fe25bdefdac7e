#include "common/formats/anim_sprite.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "common/formats/anim_assumptions.h"
#include "common/formats/anim_layers.h"
#include "common/formats/dds.h"
#include "common/packing.h"
#include "common/status.h"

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

template <typename Convert>
AnimFrame Rescaled(const AnimFrame& frame, Convert convert) {
  const auto [x, y, width, height] = frame.rect;
  return {{convert(x), convert(y), convert(width), convert(height)},
          {convert(frame.offset.x), convert(frame.offset.y)},
          frame.flags};
}

// The blocks of one frame in every layer, which several frames may share.
struct Piece {
  glm::ivec2 size() const {
    const Image<Texture::Block>& any = layers.begin()->second;
    return {any.width(), any.height()};
  }
  friend bool operator==(const Piece&, const Piece&) = default;

  std::map<std::string, Image<Texture::Block>> layers;
};

// Sets `placed` to where the frame's pixels lie in the piece and on the canvas.
Piece CompressFrame(Frame frame, glm::ivec2 position,
                    const std::map<std::string, Texture>& textures,
                    AnimFrame& placed) {
  const Rect covered = CoveredBounds(frame.color);
  const glm::ivec2 whole =
      BlocksFor({covered.width, covered.height}) * kBlockSide;
  ForEachLayer(frame, [&](auto& layer) {
    if (!layer.empty())
      layer = layer.Crop({covered.x, covered.y, whole.x, whole.y});
  });
  placed.rect = {0, 0, covered.width, covered.height};
  placed.offset = position;
  if (!covered.empty()) {
    placed.offset +=
        glm::ivec2(covered.x, covered.y) - glm::ivec2(glm::round(frame.pivot));
  }
  Piece piece;
  for (const auto& [name, texture] : textures) {
    const Image<Rgba> blank(whole.x, whole.y);
    piece.layers[name] =
        Compress(AnimLayerOfFrame(frame, name).value_or(blank), texture.format,
                 /*alpha_is_coverage=*/name == "diffuse")
            .blocks;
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

int AnimUnitsPerTexel(const AnimFile& file) { return file.scale == 2 ? 2 : 1; }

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
  // Rounds down, negative offsets too.
  const auto to_texels = [&](int units) {
    return AnimUnitsPerTexel(file) == 2 ? units >> 1 : units;
  };
  sprite.canvas_ = {to_texels(stored.canvas.x), to_texels(stored.canvas.y)};
  const glm::ivec2 size = sprite.textures_["diffuse"].size();
  for (const AnimFrame& frame : stored.frames) {
    const Rect rect =
        sprite.frames_.emplace_back(Rescaled(frame, to_texels)).rect;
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

AnimSprite::AnimSprite(const std::map<std::string, Texture::Format>& formats,
                       glm::ivec2 canvas)
    : canvas_(canvas) {
  for (const auto& [name, format] : formats) textures_[name].format = format;
}

Frame AnimSprite::ReadFrame(int number, glm::vec2 position) const {
  const AnimFrame& frame = frames_[number];
  AnimLayers layers;
  for (const auto& [name, texture] : textures_) {
    if (!frame.rect.empty()) layers[name] = Decompress(texture, frame.rect);
  }
  return FrameFromAnimLayers(layers, position - glm::vec2(frame.offset));
}

absl::Status AnimSprite::ReplaceFrames(const std::map<int, Frame>& replacements,
                                       glm::ivec2 position) {
  constexpr int64_t kMaxBlocks = assumed::kMaxTextureSide / kBlockSide;
  const absl::Status too_large = InvalidArgument(
      "the frames do not fit a texture of {} a side", assumed::kMaxTextureSide);
  std::vector<AnimFrame> frames = frames_;
  if (!replacements.empty()) {
    frames.resize(
        std::max<size_t>(frames.size(), replacements.rbegin()->first + 1));
  }
  std::vector<Piece> pieces;
  std::vector<size_t> piece_of_frame;
  int64_t blocks = 0;
  for (int i = 0; i < std::ssize(frames); ++i) {
    Piece piece =
        replacements.contains(i)
            ? CompressFrame(replacements.at(i), position, textures_, frames[i])
            : CopyFrame(textures_, frames[i]);
    piece_of_frame.push_back(std::ranges::find(pieces, piece) - pieces.begin());
    if (piece_of_frame.back() < pieces.size()) continue;
    blocks += int64_t{piece.size().x} * piece.size().y;
    if (blocks > kMaxBlocks * kMaxBlocks) return too_large;
    pieces.push_back(std::move(piece));
  }
  std::vector<glm::ivec2> sizes(pieces.size());
  std::ranges::transform(pieces, sizes.begin(), &Piece::size);
  const auto [places, pages] = PackRectangles(sizes, kMaxBlocks);
  if (pages.size() > 1) return too_large;
  const glm::ivec2 size = glm::max(pages.empty() ? glm::ivec2(0) : pages[0], 1);
  for (auto& [name, texture] : textures_) {
    texture.blocks = {size.x, size.y};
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
    const glm::ivec2 size(frame.rect.width, frame.rect.height);
    margin = glm::max(margin,
                      glm::max(-frame.offset, frame.offset + size - canvas_));
  }
  canvas_ += 2 * margin;
  for (AnimFrame& frame : frames_) frame.offset += margin;
}

std::string AnimSprite::WriteInto(AnimFile file, int entry) const {
  const int units = AnimUnitsPerTexel(file);
  AnimEntry& stored = file.entries[entry] = {.canvas = canvas_ * units};
  for (const AnimFrame& frame : frames_) {
    stored.frames.push_back(
        Rescaled(frame, [&](int texels) { return texels * units; }));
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
