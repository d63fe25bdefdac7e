// Finds depth from normals.

#ifndef EYEBAKE_WORKER_VIEWS_INTEGRATE_H_
#define EYEBAKE_WORKER_VIEWS_INTEGRATE_H_

#include <cstdint>

#include "common/image.h"

namespace eyebake {

// What is believed of the depth that is sought. Its images are of one size.
struct DepthPrior {
  enum Side : int8_t { kNearer = -1, kEither = 0, kFarther = 1 };

  // NaN outside the unit. By default it only places the parts that touch no
  // depth.
  Image<float> guess;
  // Where each pixel must lie from its guess.
  Image<Side> side;
  // Of the guess, beside a normal's 1.
  double weight = 1e-7;
};

// Fills in `depth` wherever it is NaN and the guess is not, so that it slopes
// as `normals` say and meets the depth around it. Steps between surfaces are
// kept, by reweighted least squares with Cauchy's loss.
void IntegrateNormals(const Image<Rgba>& normals, const DepthPrior& prior,
                      Image<float>& depth);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_INTEGRATE_H_
