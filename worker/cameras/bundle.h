// A bundle adjustment of a turntable's cameras.
//
// It has no 3D points. Two views must put each point that both show on the same
// epipolar line: the two at which their outlines end, and any patch of paint.

#ifndef EYEBAKE_WORKER_CAMERAS_BUNDLE_H_
#define EYEBAKE_WORKER_CAMERAS_BUNDLE_H_

#include <span>
#include <vector>

#include "worker/cameras/outline_fit.h"
#include "worker/cameras/patch_match.h"
#include "worker/model/calibration.h"

namespace eyebake {

// What an adjustment may change.
struct Freedoms {
  bool IsPlain() const { return !perspective && !shifts && !headings; }

  bool tilt = true;
  bool axis = true;
  bool perspective = false;
  bool shifts = false;
  bool headings = false;
};

struct BundleFit {
  // If shifts or headings are free, each direction has a correction.
  Calibration camera;
  // The sum of the robust squares, in variances.
  double cost = 0;
  // How far the outlines disagree, in pixels; wild pairs count for less than in
  // Residual(). It is raised by as much as the free values lower it by chance.
  float residual = 0;
};

class Bundle {
 public:
  // One ring to a pose, and at least one. Views of one heading share their
  // camera.
  explicit Bundle(std::vector<Ring> rings);

  // Matches the neighbouring views of ring `pose` near where `camera` expects,
  // in place of any earlier matches. `frames` are that pose's. Returns how
  // many it found.
  size_t MatchColors(size_t pose, std::span<const Frame> frames,
                     const Calibration& camera);

  // Outlines that disagree by more than pixels make them then count for less
  // beside the colours.
  void WeighOutlines(float residual);

  // The nearest best fit to `start`. Moving the unit shifts every view and
  // changes no fit, so of all such cameras it has the least shifts; and the
  // same of the headings.
  BundleFit Adjust(const Calibration& start, const Freedoms& free) const;

  // As BundleFit has it, with no value free.
  float OutlineResidual(const Calibration& camera) const;

  const std::vector<Ring>& rings() const { return rings_; }
  size_t directions() const { return headings_.size(); }
  // How far the outlines reach from their pivots.
  double radius() const { return radius_; }

 private:
  class Problem;

  struct Pair {
    size_t pose = 0;
    // Indices in its ring, and in `headings_`.
    size_t views[2] = {};
    size_t directions[2] = {};
    // One over the error of a tangency, in pixels. Zero if they are not used.
    double precision = 0;
    std::vector<PatchMatch> matches;
  };

  void AddPairs(size_t pose);

  std::vector<Ring> rings_;
  // Tangencies that miss by much more than this, in pixels, hardly count.
  double wild_gap_;
  std::vector<Degrees> headings_;
  std::vector<Pair> pairs_;
  double outline_weight_ = 1;
  double radius_ = 1;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_BUNDLE_H_
