// Minimises a sum of squares with Ceres, whose templates stay in one file.

#ifndef EYEBAKE_WORKER_CAMERAS_LEAST_SQUARES_H_
#define EYEBAKE_WORKER_CAMERAS_LEAST_SQUARES_H_

#include <functional>
#include <span>

namespace eyebake {

// Sets the residuals at `values`. Unless `jacobian` is empty, it also adds
// their derivatives to that, which is zero and has one column after another.
using ResidualFunction = std::function<void(std::span<const double> values,
                                            std::span<double> residuals,
                                            std::span<double> jacobian)>;

// Moves `values` to the nearest minimum, by Levenberg and Marquardt's method.
// The result is the same on every machine.
void MinimizeSquares(const ResidualFunction& function, size_t residual_count,
                     std::span<double> values);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_LEAST_SQUARES_H_
