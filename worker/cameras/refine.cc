#include "worker/cameras/refine.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "worker/cameras/corrections.h"

namespace eyebake {
namespace {

using Verdict = TurntableFit::Verdict;

// Outlines that disagree by this share of the tolerance are as good as pixels
// allow.
constexpr float kCleanResidual = 0.4F;
// A model that leaves more than this does not explain the art.
constexpr float kMostResidual = 1.25F;

// By how much each freedom must lower the residual to be believed.
constexpr float kPerspectiveGain = 1.15F;
constexpr float kShiftsGain = 1.3F;
constexpr float kHeadingsGain = 1.35F;
// And so must leaving stray views out.
constexpr float kStraysGain = 1.5F;

// With fewer directions, these freedoms would fit anything. With more, nobody
// spaces them unevenly.
constexpr size_t kFewestFreeShifts = 4;
constexpr size_t kFewestFreeHeadings = 5;
constexpr size_t kMostFreeHeadings = 18;

// More views than this, over all poses, cost time and tell little.
constexpr size_t kMostPooledViews = 48;

// The directions keep their order, and a third of the turn between each two.
bool KeepsOrder(std::span<const ViewCorrection> corrections) {
  constexpr double kMostTurn = 55;
  constexpr double kLeastShare = 0.3;
  return std::ranges::all_of(corrections, [&](const ViewCorrection& one) {
    return std::abs(one.turn.value()) < kMostTurn &&
           std::ranges::all_of(corrections, [&](const ViewCorrection& other) {
             const double stated = Wrapped(other.heading - one.heading).value();
             return stated + (other.turn - one.turn).value() >=
                    kLeastShare * stated;
           });
  });
}

// Free values can also fit by folding the turntable up, as when all headings
// become one.
bool IsPlausible(const Calibration& camera, const Freedoms& model,
                 double radius) {
  constexpr double kMostPerspective = 0.6;
  constexpr double kMostShift = 0.25;
  const double tilt = std::abs(camera.tilt.value());
  const double perspective = camera.convergence * radius;
  return tilt >= kLowestTilt && tilt <= kHighestTilt &&
         (!model.perspective ||
          (perspective > 0 && perspective < kMostPerspective)) &&
         KeepsOrder(camera.corrections) &&
         std::ranges::all_of(camera.corrections, [&](const auto& correction) {
           return glm::length(correction.shift) < kMostShift * radius;
         });
}

// From the simplest up.
std::vector<Freedoms> Models(size_t directions, bool complete, bool free_axis) {
  std::vector<Freedoms> models;
  for (const int bits : {0, 1, 2, 4, 3, 5, 6, 7}) {
    const Freedoms model{.axis = free_axis,
                         .perspective = (bits & 1) != 0,
                         .shifts = (bits & 2) != 0,
                         .headings = (bits & 4) != 0};
    if ((model.perspective && directions < kFewestFreeShifts) ||
        (model.shifts && (!complete || directions < kFewestFreeShifts)) ||
        (model.headings && (!complete || directions < kFewestFreeHeadings ||
                            directions > kMostFreeHeadings))) {
      continue;
    }
    models.push_back(model);
  }
  return models;
}

// Lower is better. Nothing is gained by fitting the pixels' rounding.
float Demerit(float residual, const Freedoms& model, float tolerance) {
  const float rounding = kCleanResidual * tolerance;
  return std::sqrt(residual * residual + rounding * rounding) *
         (model.perspective ? kPerspectiveGain : 1) *
         (model.shifts ? kShiftsGain : 1) *
         (model.headings ? kHeadingsGain : 1);
}

// The plain fit of flawed art may be far off, so a usual tilt is tried too.
std::optional<BundleFit> FitModel(const Bundle& bundle, const Freedoms& model,
                                  const OutlineFit& plain) {
  std::optional<BundleFit> best;
  for (const Degrees tilt :
       {plain.tilt,
        Degrees(std::copysign(kUsualTilt.value(), plain.tilt.value()))}) {
    BundleFit fit =
        bundle.Adjust({.tilt = tilt, .axis_offset = plain.axis_offset}, model);
    if (IsPlausible(fit.camera, model, bundle.radius()) &&
        (!best || fit.cost < best->cost)) {
      best = std::move(fit);
    }
  }
  return best;
}

// Nothing unless a model explains the outlines, and beats the plain one.
std::optional<Refinement> ChooseModel(const Bundle& bundle, bool complete,
                                      const OutlineFit& plain, bool free_axis) {
  const float tolerance = Tolerance(bundle.rings()[0]);
  std::optional<Refinement> best;
  float least = std::numeric_limits<float>::infinity();
  for (const Freedoms& model :
       Models(bundle.directions(), complete, free_axis)) {
    if (Demerit(0, model, tolerance) >= least) continue;
    std::optional<BundleFit> fit = FitModel(bundle, model, plain);
    if (!fit || Demerit(fit->residual, model, tolerance) >= least) continue;
    least = Demerit(fit->residual, model, tolerance);
    best = {.bundle = bundle, .model = model, .fit = *std::move(fit)};
  }
  if (best &&
      (best->model.IsPlain() || best->fit.residual > kMostResidual * tolerance))
    return std::nullopt;
  return best;
}

// A western half that only mirrors the eastern one has been set aside. Where
// that leaves too few views to test the headings, this brings it back.
std::optional<Ring> WithMirroredWest(Ring ring) {
  const auto faces_east = [](const Outline& outline) {
    return Sin(outline.heading) > 0;
  };
  if (ring.size() >= kFewestFreeHeadings ||
      !std::ranges::all_of(ring, faces_east)) {
    return std::nullopt;
  }
  for (size_t i = ring.size(); i-- > 0;) {
    Outline twin{Wrapped(-ring[i].heading), ring[i].corners};
    for (Outline::Corner& corner : twin.corners) corner.at.x = -corner.at.x;
    ring.push_back(std::move(twin));
  }
  return ring;
}

// The poses that a plain camera fits about as well as its own, that one first.
// The others are no turntables.
std::vector<int> PosesToPool(std::span<const Ring> rings,
                             const TurntableFit& plain) {
  const auto residual = [&](int pose) {
    return Residual(FindTangencies(rings[pose], plain.camera.tilt),
                    plain.camera.axis_offset);
  };
  const float most =
      std::max(Tolerance(rings[plain.poses[0]]), 2 * residual(plain.poses[0]));
  std::vector<int> poses = {plain.poses[0]};
  size_t views = rings[plain.poses[0]].size();
  for (int pose = 0; pose < std::ssize(rings); ++pose) {
    if (pose == plain.poses[0] || residual(pose) > most ||
        views + rings[pose].size() > kMostPooledViews) {
      continue;
    }
    poses.push_back(pose);
    views += rings[pose].size();
  }
  return poses;
}

std::optional<Refinement> FitFlaws(const TurningPoses& poses,
                                   std::span<const int> pooled,
                                   const TurntableFit& plain, bool free_axis) {
  const Ring& first = poses.rings[plain.poses[0]];
  const float tolerance = Tolerance(first);
  if (const std::optional<Ring> whole = WithMirroredWest(first)) {
    std::optional<Refinement> found =
        ChooseModel(Bundle({*whole}), poses.complete, plain.camera, free_axis);
    if (found && found->model.headings) return found;
  }
  std::vector<Ring> rings;
  for (const int pose : pooled) rings.push_back(poses.rings[pose]);
  std::optional<Refinement> found = ChooseModel(
      Bundle(std::move(rings)), poses.complete, plain.camera, free_axis);
  // A view that is out of order is better left out than bent into place.
  const bool has_strays = plain.rings[0].size() < first.size();
  if (found && has_strays &&
      kStraysGain * Demerit(plain.camera.residual, {}, tolerance) <
          Demerit(found->fit.residual, found->model, tolerance)) {
    return std::nullopt;
  }
  return found;
}

// A second round finds the matches that the first camera put out of reach.
void AddColors(const TurningPoses& poses, std::span<const int> pooled,
               Refinement& refinement) {
  constexpr int kMostRounds = 3;
  constexpr size_t kEnoughMatches = 800;
  constexpr double kSettled = 1.5;
  Bundle& bundle = refinement.bundle;
  bundle.WeighOutlines(refinement.fit.residual);
  for (int round = 0; round < kMostRounds; ++round) {
    const Calibration start = refinement.fit.camera;
    size_t matches = 0;
    for (size_t i = 0; i < bundle.rings().size() && matches < kEnoughMatches;
         ++i) {
      matches += bundle.MatchColors(i, poses.frames[pooled[i]], start);
    }
    BundleFit fit = bundle.Adjust(start, refinement.model);
    if (!IsPlausible(fit.camera, refinement.model, bundle.radius())) return;
    refinement.fit = std::move(fit);
    if (Apart(refinement.fit.camera.tilt, start.tilt) < kSettled) return;
  }
}

// Takes the cost as a parabola in the tilt.
Degrees Leeway(const Refinement& refinement) {
  constexpr Degrees kProbe{5};
  // The errors are not independent, so the usual two would be too few.
  constexpr double kDeviations = 3;
  const BundleFit& fit = refinement.fit;
  const std::optional<float> axis = refinement.model.axis
                                        ? std::nullopt
                                        : std::optional(fit.camera.axis_offset);
  const double rise = (refinement.At(fit.camera.tilt - kProbe, axis).cost +
                       refinement.At(fit.camera.tilt + kProbe, axis).cost) /
                          2 -
                      fit.cost;
  return kProbe * (kDeviations / std::sqrt(std::max(rise, 1e-9)));
}

}  // namespace

BundleFit Refinement::At(Degrees tilt, std::optional<float> axis_offset) const {
  Calibration start = fit.camera;
  start.tilt = tilt;
  start.axis_offset = axis_offset.value_or(start.axis_offset);
  Freedoms free = model;
  free.tilt = false;
  free.axis = !axis_offset;
  return bundle.Adjust(start, free);
}

std::optional<Calibration> Refinement::Settled(Degrees tilt,
                                               float axis_offset) const {
  const Calibration camera = At(tilt, axis_offset).camera;
  if (!IsPlausible(camera, model, bundle.radius())) return std::nullopt;
  return RoundedCorrections(camera, bundle.radius());
}

std::vector<CalibrationReport::Sample> Refinement::TiltCurve() const {
  std::vector<CalibrationReport::Sample> curve;
  Calibration camera = fit.camera;
  for (int tilt = kLowestTilt; tilt <= kHighestTilt; ++tilt) {
    camera.tilt = Degrees(tilt);
    curve.push_back({camera.tilt, bundle.OutlineResidual(camera)});
  }
  return curve;
}

std::optional<Refinement> Refine(const TurningPoses& poses,
                                 const TurntableFit& plain,
                                 std::optional<float> axis_offset) {
  const OutlineFit& camera = plain.camera;
  const bool is_clean =
      camera.residual <= kCleanResidual * Tolerance(plain.rings[0]);
  const bool is_firm = camera.leeway <= kEnoughLeeway;
  if (is_clean && is_firm) return std::nullopt;

  std::vector<int> pooled = PosesToPool(poses.rings, plain);
  std::optional<Refinement> found;
  if (!is_clean || plain.rings[0].size() < poses.rings[plain.poses[0]].size()) {
    found = FitFlaws(poses, pooled, plain, !axis_offset);
  }
  if (!found) {
    if (is_firm || plain.verdict == Verdict::kNoCamera) return std::nullopt;
    pooled = plain.poses;
    found = {.bundle = Bundle(plain.rings), .model = {.axis = !axis_offset}};
    found->fit = found->bundle.Adjust(
        {.tilt = camera.tilt, .axis_offset = camera.axis_offset}, found->model);
    if (!IsPlausible(found->fit.camera, found->model, 1)) return std::nullopt;
  }
  // Depth settles the tilt better, and repainting a pose then moves nothing.
  if (poses.frames[pooled[0]][0].depth.empty())
    AddColors(poses, pooled, *found);
  found->leeway = Leeway(*found);
  if (found->model.IsPlain()) {
    found->leeway = std::min(found->leeway, camera.leeway);
  }
  return found;
}

}  // namespace eyebake
