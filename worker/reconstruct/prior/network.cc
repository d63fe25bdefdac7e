#include "worker/reconstruct/prior/network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "common/bytes.h"
#include "common/status.h"
#include "worker/reconstruct/prior/voxel_set.h"

// Each file's bytes end where the next symbol is.
extern "C" const char kTurntableWeights[];
extern "C" const char kOneViewWeights[];
extern "C" const char kWeightsEnd[];
asm(".pushsection .rodata\n"
    "kTurntableWeights: .incbin \"worker/reconstruct/prior/turntable.bin\"\n"
    "kOneViewWeights: .incbin \"worker/reconstruct/prior/one_view.bin\"\n"
    "kWeightsEnd: .popsection");

namespace eyebake {
namespace {

// The channels at each level. A level's voxels are twice the size of the
// last's.
constexpr std::array kWidths = {32, 32, 48, 64, 64};
constexpr int kHeadWidth = 16;

// The kernels in the order of their use, as 16-bit multiples of this.
constexpr float kWeightStep = 1.0F / 4096;

glm::ivec3 Octant(int tap) { return {tap >> 2, tap >> 1 & 1, tap & 1}; }

// The cube about each voxel, and last its mirror image, so that one side of a
// unit can tell of the other.
Taps CubeTaps(const VoxelSet& level) {
  return level.Connect(28, [&](glm::ivec3 voxel, int tap) {
    return level.Find(
        tap == 27 ? glm::ivec3(-1 - voxel.x, voxel.y, voxel.z)
                  : voxel + glm::ivec3(tap / 9, tap / 3 % 3, tap % 3) - 1);
  });
}

// The first `count` of each voxel itself and the six that touch it.
Taps CrossTaps(const VoxelSet& level, int count) {
  constexpr glm::ivec3 kSteps[] = {{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0},
                                   {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
  return level.Connect(count, [&](glm::ivec3 voxel, int tap) {
    return level.Find(voxel + kSteps[tap]);
  });
}

Activations Rectified(Activations values) {
  for (float& value : values.pixels()) value = std::max(value, 0.0F);
  return values;
}

Activations Sum(Activations a, const Activations& b) {
  std::ranges::transform(a.pixels(), b.pixels(), a.pixels().begin(),
                         std::plus());
  return a;
}

class Network {
 public:
  explicit Network(std::string_view weights) : weights_(weights) {}

  std::vector<float> Run(const Evidence& evidence) && {
    const VoxelSet level(evidence.voxels);
    const Taps itself = CrossTaps(level, 1);
    Activations x = Rectified(Apply(evidence.features, itself, kWidths[0]));
    x = Rectified(
        Apply(WithContext(std::move(x), level, 1), itself, kHeadWidth));
    x = Apply(Residual(std::move(x), CrossTaps(level, 7)), itself,
              Kernel::kBlock);
    CHECK(weights_.ok() && weights_.remaining() == 0);
    std::vector<float> logits(x.height());
    for (int i = 0; i < x.height(); ++i) logits[i] = x(0, i);
    return logits;
  }

 private:
  // The next layer.
  Activations Apply(const Activations& input, const Taps& taps, int width) {
    Kernel kernel{{width, taps.width() * input.width() + 1}};
    for (float& weight : kernel.weights.pixels())
      weight = weights_.Read<int16_t>() * kWeightStep;
    return Convolve(input, taps, kernel);
  }

  Activations Residual(Activations x, const Taps& taps) {
    const Activations change = Rectified(Apply(x, taps, x.width()));
    return Sum(std::move(x), change);
  }

  // Adds what the levels from `depth` down make of `x`.
  Activations WithContext(Activations x, const VoxelSet& fine, size_t depth) {
    const VoxelSet coarse = fine.Coarser();
    const Taps cube = CubeTaps(coarse);
    const Taps children = coarse.Connect(8, [&](glm::ivec3 voxel, int tap) {
      return fine.Find(2 * voxel + Octant(tap));
    });
    Activations context =
        Residual(Rectified(Apply(x, children, kWidths[depth])), cube);
    if (depth + 1 < kWidths.size())
      context = WithContext(std::move(context), coarse, depth + 1);
    context = Residual(std::move(context), cube);
    const Taps parents = fine.Connect(8, [&](glm::ivec3 voxel, int tap) {
      return (voxel & 1) == Octant(tap) ? coarse.Find(voxel >> 1) : -1;
    });
    const Activations change = Apply(context, parents, x.width());
    return Rectified(Sum(std::move(x), change));
  }

  ByteReader weights_;
};

}  // namespace

std::vector<float> PredictOccupancy(const Evidence& evidence, Prior prior) {
  return Network(prior == Prior::kTurntable
                     ? std::string_view(kTurntableWeights, kOneViewWeights)
                     : std::string_view(kOneViewWeights, kWeightsEnd))
      .Run(evidence);
}

// From the front and the side, each pixel is as likely as its likeliest voxel.
float Uncertainty(std::span<const glm::ivec3> places,
                  std::span<const float> logits) {
  const VoxelSet voxels(places);
  const glm::ivec3 size = voxels.high() - voxels.low();
  Image<float> sides(size.x + size.y, size.z, -1e3F);
  for (size_t i = 0; i < voxels.size(); ++i) {
    const glm::ivec3 at = voxels[i] - voxels.low();
    for (const int column : {at.x, size.x + at.y})
      sides(column, at.z) = std::max(sides(column, at.z), logits[i]);
  }
  float area = 1;
  float unsure = 0;
  for (const float logit : sides.pixels()) {
    // Near the logistic function, with no exponential.
    const float half = logit / 2 * (1 + logit * logit / 20);
    const float sure = half / std::sqrt(1 + half * half);
    area += (1 + sure) / 2;
    unsure += (1 - std::abs(sure)) / 2;
  }
  return unsure / area;
}

}  // namespace eyebake
