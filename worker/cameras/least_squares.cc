#include "worker/cameras/least_squares.h"

// The rest of Ceres would bring BLAS and its threads into forked workers.
#include <ceres/tiny_solver.h>

#include <algorithm>
#include <mutex>

namespace eyebake {
namespace {

// In the form that TinySolver asks for.
struct Problem {
  using Scalar = double;
  enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = Eigen::Dynamic };

  int NumResiduals() const { return static_cast<int>(rows); }
  int NumParameters() const { return static_cast<int>(columns); }

  bool operator()(const double* values, double* residuals,
                  double* jacobian) const {
    const std::span<double> rates(jacobian, jacobian ? rows * columns : 0);
    std::ranges::fill(rates, 0);
    function({values, columns}, {residuals, rows}, rates);
    return true;
  }

  const ResidualFunction& function;
  size_t rows;
  size_t columns;
};

// Eigen cuts its products into blocks that fit the CPU's caches, and so would
// add in another order on another machine.
void FixBlockSizes() {
  static std::once_flag once;
  std::call_once(once,
                 [] { Eigen::setCpuCacheSizes(1 << 15, 1 << 18, 1 << 21); });
}

}  // namespace

void MinimizeSquares(const ResidualFunction& function, size_t residual_count,
                     std::span<double> values) {
  if (values.empty() || residual_count == 0) return;
  FixBlockSizes();
  ceres::TinySolver<Problem> solver;
  solver.options.max_num_iterations = 40;
  // Residuals are in standard deviations, so this is far below the noise.
  solver.options.function_tolerance = 1e-3;
  Eigen::VectorXd found(values.size());
  std::ranges::copy(values, found.data());
  solver.Solve({function, residual_count, values.size()}, &found);
  if (found.allFinite())
    std::copy_n(found.data(), values.size(), values.data());
}

}  // namespace eyebake
