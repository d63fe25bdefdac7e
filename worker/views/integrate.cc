#include "worker/views/integrate.h"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Past this many unknowns, only a lattice of the pixels is solved for.
constexpr double kMostUnknowns = 20000;
constexpr int kRounds = 10;
// A surface seen edge on says nothing of its depth.
constexpr float kLeastFacing = 0.05F;
// Misfits well past this many pixels a pixel are steps between surfaces.
constexpr double kStep = 0.3;
constexpr double kBoundWeight = 0.1;
// A bound is no measurement, so it takes a larger misfit to make it a step.
constexpr double kBoundSlack = 3;

// What one pixel's normal says of its neighbour's depth:
// facing * (w[to] - w[from]) = rise.
struct Equation {
  glm::ivec2 from;
  glm::ivec2 to;
  double facing = 0;
  double rise = 0;
  double weight = 1;
};

class Integrator {
 public:
  Integrator(const DepthPrior& prior, Image<float>& depth, int stride)
      : guess_(prior.guess),
        side_(prior.side),
        guess_weight_(prior.weight),
        depth_(depth),
        stride_(stride),
        numbers_(depth.width(), depth.height(), -1) {
    ForEachNode([&](glm::ivec2 at) {
      if (!std::isnan(depth(at.x, at.y))) return;
      numbers_(at.x, at.y) = static_cast<int>(unknowns_.size());
      unknowns_.push_back(at);
    });
  }

  void Run(const Image<Rgba>& normals) {
    if (unknowns_.empty()) return;
    ForEachNode([&](glm::ivec2 at) {
      AddEquations(at, FrameNormal(normals(at.x, at.y)));
    });
    // A guess that is a bound tells which depth around it is out of reach.
    for (const glm::ivec2 at : unknowns_)
      depth_(at.x, at.y) = guess_(at.x, at.y);
    for (Equation& equation : equations_) {
      const auto is_bound = [&](glm::ivec2 at) {
        return side_(at.x, at.y) != DepthPrior::kEither;
      };
      if (is_bound(equation.from) != is_bound(equation.to))
        equation.weight = Trust(Misfit(equation) / kBoundSlack);
    }
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
    for (int round = 0; round < kRounds; ++round) {
      Eigen::VectorXd pull;
      const Eigen::SparseMatrix<double> stiffness = Assemble(pull);
      if (round == 0) solver.analyzePattern(stiffness);
      solver.factorize(stiffness);
      const Eigen::VectorXd solution = solver.solve(pull);
      for (int i = 0; i < solution.size(); ++i) {
        depth_(unknowns_[i].x, unknowns_[i].y) =
            static_cast<float>(solution[i]);
      }
      Reweigh();
    }
  }

 private:
  bool IsCovered(glm::ivec2 at) const {
    return guess_.Contains(at.x, at.y) && !std::isnan(guess_(at.x, at.y));
  }
  int Number(glm::ivec2 at) const { return numbers_(at.x, at.y); }
  double Depth(glm::ivec2 at) const { return depth_(at.x, at.y); }

  template <typename Visitor>
  void ForEachNode(Visitor visit) const {
    for (int y = 0; y < depth_.height(); y += stride_) {
      for (int x = 0; x < depth_.width(); x += stride_) {
        if (IsCovered({x, y})) visit(glm::ivec2(x, y));
      }
    }
  }

  void AddEquations(glm::ivec2 from, glm::vec3 normal) {
    for (const glm::ivec2 side : kSideSteps) {
      const glm::ivec2 step = side * stride_;
      const glm::ivec2 to = from + step;
      if (!IsCovered(to) || (Number(from) < 0 && Number(to) < 0)) continue;
      equations_.push_back({from, to, std::max(-normal.z, kLeastFacing),
                            glm::dot(glm::vec2(normal), glm::vec2(step))});
    }
  }

  // The normal equations of the weighted least squares.
  Eigen::SparseMatrix<double> Assemble(Eigen::VectorXd& pull) const {
    const auto count = static_cast<int>(unknowns_.size());
    std::vector<Eigen::Triplet<double>> entries;
    pull.resize(count);
    for (int i = 0; i < count; ++i) {
      const glm::ivec2 at = unknowns_[i];
      const double guess = guess_(at.x, at.y);
      const bool trespasses = (Depth(at) - guess) * int{side_(at.x, at.y)} < 0;
      const double weight = trespasses ? kBoundWeight : guess_weight_;
      entries.emplace_back(i, i, weight);
      pull[i] = weight * guess;
    }
    for (const auto& [from, to, facing, rise, weight] : equations_) {
      const double stiffness = weight * facing * facing;
      const auto add = [&](glm::ivec2 here, glm::ivec2 there, double gain) {
        if (Number(here) < 0) return;
        entries.emplace_back(Number(here), Number(here), stiffness);
        pull[Number(here)] += gain;
        if (Number(there) < 0) {
          pull[Number(here)] += stiffness * Depth(there);
        } else if (Number(there) < Number(here)) {
          entries.emplace_back(Number(here), Number(there), -stiffness);
        }
      };
      add(to, from, weight * facing * rise);
      add(from, to, -weight * facing * rise);
    }
    Eigen::SparseMatrix<double> lower(count, count);
    lower.setFromTriplets(entries.begin(), entries.end());
    return lower;
  }

  double Misfit(const Equation& equation) const {
    return (equation.facing * (Depth(equation.to) - Depth(equation.from)) -
            equation.rise) /
           (kStep * stride_);
  }

  static double Trust(double misfit) { return 1 / (1 + misfit * misfit); }

  void Reweigh() {
    for (Equation& equation : equations_)
      equation.weight = Trust(Misfit(equation));
  }

  const Image<float>& guess_;
  const Image<DepthPrior::Side>& side_;
  const double guess_weight_;
  Image<float>& depth_;
  const int stride_;
  // Each unknown pixel's place in `unknowns_`, and -1 for the others.
  Image<int> numbers_;
  std::vector<glm::ivec2> unknowns_;
  std::vector<Equation> equations_;
};

}  // namespace

void IntegrateNormals(const Image<Rgba>& normals, const DepthPrior& prior,
                      Image<float>& depth) {
  const Image<float>& guess = prior.guess;
  constexpr float kTooSteep = 0.3F;
  const auto is_hole = [&](int x, int y) {
    return std::isnan(depth(x, y)) && !std::isnan(guess(x, y));
  };
  double holes = 0;
  ForEachPixel(depth, [&](int x, int y) { holes += is_hole(x, y) ? 1 : 0; });
  const int stride = 1 + static_cast<int>(std::sqrt(holes / kMostUnknowns));
  Integrator(prior, depth, stride).Run(normals);
  // Each pixel between the lattice's goes on along the slope from one beside
  // it.
  for (const glm::ivec2 step : {glm::ivec2(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
    ForEachPixelAlong(depth, step, [&](int x, int y) {
      if (!is_hole(x, y) || !depth.Contains(x - step.x, y - step.y)) return;
      const glm::vec3 normal = FrameNormal(normals(x, y));
      depth(x, y) = depth(x - step.x, y - step.y) +
                    glm::dot(glm::vec2(normal), glm::vec2(step)) /
                        std::max(-normal.z, kTooSteep);
    });
  }
}

}  // namespace eyebake
