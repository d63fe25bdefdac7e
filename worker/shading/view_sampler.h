// One texture, made ready to give its colours to points in 3D.

#ifndef EYEBAKE_WORKER_SHADING_VIEW_SAMPLER_H_
#define EYEBAKE_WORKER_SHADING_VIEW_SAMPLER_H_

#include <array>
#include <glm/vec4.hpp>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "worker/model/model.h"
#include "worker/model/pixels.h"

namespace eyebake {

// The channels, in the order in which they are sampled: colour with the team
// mask as its fourth value, the extras, and the opacity.
struct Layers {
  explicit Layers(const Model& model);
  int count() const {
    return 1 + static_cast<int>(extras.size()) + (translucent ? 1 : 0);
  }

  bool team = false;
  std::vector<std::string> extras;
  bool translucent = false;
};

// A point's value in each layer, with channels from 0 to 255.
using Texel = std::span<glm::vec4>;

class ViewSampler {
 public:
  // Where a point falls in the frame.
  struct Spot {
    // The nearest pixel centre up and to the left, and how far past it.
    glm::ivec2 pixel{0};
    glm::vec2 share{0};
    float w = 0;
    // How far the point lies behind what the frame shows; infinite off the
    // unit.
    float behind = 0;
  };

  // `sharpness` is as CubicWeights() has it.
  ViewSampler(const ProjectedTexture& texture, const Layers& layers,
              float sharpness);

  const Camera& camera() const { return camera_; }

  bool guessed() const { return guessed_; }
  bool painted() const { return painted_; }
  bool has_normals() const { return !normal_.empty(); }

  Spot Find(glm::vec3 point) const;

  // Adds the frame's values at `spot`, times `weight`, to `sum`. Pixels more
  // than `tolerance` in front of or behind it show other parts and are left
  // out.
  void Add(const Spot& spot, float tolerance, float weight, Texel sum) const;

  // The normal layer at `spot`, in unit space.
  glm::vec3 NormalAt(const Spot& spot) const;

  // Calls `visit(point, x, y)` for every `step`th pixel of the unit each way.
  template <typename Visitor>
  void ForEachPoint(int step, Visitor visit) const {
    for (int y = 0; y < depth_.height(); y += step) {
      for (int x = 0; x < depth_.width(); x += step) {
        if (solid_(x, y) == 0) continue;
        visit(camera_.UnitFromFrame(
                  {glm::vec2(x, y) + 0.5f - pivot_, depth_(x, y)}),
              x, y);
      }
    }
  }
  glm::vec4 At(int layer, int x, int y) const {
    return Channels(layers_[layer](x, y));
  }

 private:
  void ReadLayers(const Frame& frame, const Layers& layers);
  void Bleed();
  // Add() for the columns from `left` on, which count by `across`.
  template <size_t kColumns>
  void AddColumns(const Spot& spot, int left,
                  const std::array<float, kColumns>& across, float tolerance,
                  float weight, Texel sum) const;

  Camera camera_;
  float sharpness_;
  bool guessed_;
  bool painted_;
  glm::vec2 pivot_;
  // The pixels that the unit covers well, and whose depth is known.
  Image<uint8_t> solid_;
  // These go on a little past the outline, so that no filter meets the
  // background. Beyond, the depth is minus infinity.
  Image<float> depth_;
  std::vector<Image<Rgba>> layers_;
  Image<Rgba> normal_;
};

[[gnu::always_inline]] inline ViewSampler::Spot ViewSampler::Find(
    glm::vec3 point) const {
  const glm::vec3 seen = camera_.FrameFromUnit(point);
  const glm::vec2 at = glm::vec2(seen) + pivot_ - 0.5f;
  const bool is_within = at.x >= 1 && at.y >= 1 && at.x < depth_.width() - 2 &&
                         at.y < depth_.height() - 2;
  if (!is_within) return {.behind = std::numeric_limits<float>::infinity()};
  const glm::ivec2 pixel = at;
  const glm::vec2 share = at - glm::vec2(pixel);
  const int column = pixel.x + (share.x > 0.5f);
  const float shown =
      std::max(depth_(column, pixel.y), depth_(column, pixel.y + 1));
  return {pixel, share, seen.z, seen.z - shown};
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_VIEW_SAMPLER_H_
