// A convolution over sparse voxels (Graham and van der Maaten, 2017).

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_CONVOLVE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_CONVOLVE_H_

#include "common/image.h"

namespace eyebake {

// A row of channels for each voxel.
using Activations = Image<float>;
// A row for each voxel of the output: the voxel of the input under each tap of
// the kernel, or -1.
using Taps = Image<int>;

struct Kernel {
  // A multiple of this many channels comes out.
  static constexpr int kBlock = 16;

  // A row for each tap and each of its input channels, and a last for the bias.
  Image<float> weights;
};

// Every vector unit, and any number of threads, gives the same sums.
Activations Convolve(const Activations& input, const Taps& taps,
                     const Kernel& kernel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_CONVOLVE_H_
