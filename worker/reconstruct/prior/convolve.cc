#include "worker/reconstruct/prior/convolve.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/reconstruct/prior/convolve.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each weight that is loaded serves so many voxels, whose sums stay in
// registers.
constexpr int kVoxels = 8;

// Lanes lie along the output's channels, so each sum is taken in one order. A
// fused multiply-add would round differently where the CPU has one.
void ConvolveRows(const Activations& input, const Taps& taps,
                  const Kernel& kernel, int first, int end,
                  Activations& output) {
  const hn::CappedTag<float, Kernel::kBlock> tag;
  const Image<float>& weights = kernel.weights;
  const std::vector<float> zeros(input.width());
  for (; first < end; first += kVoxels) {
    for (int channel = 0; channel < output.width(); channel += hn::Lanes(tag)) {
      const auto bias = hn::LoadU(tag, &weights(channel, weights.height() - 1));
      decltype(hn::Zero(tag)) sums[kVoxels];
      for (auto& sum : sums) sum = bias;
      for (int tap = 0; tap < taps.width(); ++tap) {
        std::array<const float*, kVoxels> rows;
        bool any = false;
        for (int i = 0; i < kVoxels; ++i) {
          const int source = taps(tap, std::min(first + i, end - 1));
          rows[i] = source < 0 ? zeros.data() : &input(0, source);
          any |= source >= 0;
        }
        for (int from = 0; any && from < input.width(); ++from) {
          const auto weight =
              hn::LoadU(tag, &weights(channel, tap * input.width() + from));
#pragma GCC unroll 8
          for (int i = 0; i < kVoxels; ++i)
            sums[i] =
                hn::Add(sums[i], hn::Mul(weight, hn::Set(tag, rows[i][from])));
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < kVoxels; ++i)
        hn::StoreU(sums[i], tag,
                   &output(channel, std::min(first + i, end - 1)));
    }
  }
}

}  // namespace
}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(ConvolveRows);

Activations Convolve(const Activations& input, const Taps& taps,
                     const Kernel& kernel) {
  constexpr int kRowsAtOnce = 256;
  Activations output(kernel.weights.width(), taps.height());
  tbb::parallel_for(0, taps.height(), kRowsAtOnce, [&](int first) {
    HWY_DYNAMIC_DISPATCH(ConvolveRows)
    (input, taps, kernel, first, std::min(first + kRowsAtOnce, taps.height()),
     output);
  });
  return output;
}

}  // namespace eyebake
#endif
