#include "worker/reconstruct/prior/network.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "common/bytes.h"
#include "common/status.h"
#include "worker/reconstruct/prior/voxel_set.h"

extern "C" const char kPriorWeights[];
extern "C" const char kPriorWeightsEnd[];
asm(".pushsection .rodata\n"
    "kPriorWeights: .incbin \"worker/reconstruct/prior/weights.bin\"\n"
    "kPriorWeightsEnd: .popsection");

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

  ByteReader weights_{{kPriorWeights, kPriorWeightsEnd}};
};

}  // namespace

std::vector<float> PredictOccupancy(const Evidence& evidence) {
  return Network().Run(evidence);
}

}  // namespace eyebake
