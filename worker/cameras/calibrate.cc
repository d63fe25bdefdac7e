#include "worker/cameras/calibrate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/cameras/corrections.h"
#include "worker/cameras/depth_fit.h"
#include "worker/cameras/ground_lines.h"
#include "worker/cameras/one_view.h"
#include "worker/cameras/refine.h"
#include "worker/cameras/turntable_fit.h"
#include "worker/model/pixels.h"
#include "worker/views/agreement.h"
#include "worker/views/effects.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using Verdict = TurntableFit::Verdict;
using Frames = std::vector<Frame>;

// A cross-check this far from the tilt is worth a warning.
constexpr double kDisagreement = 7;
// So is a stated tilt that is this far from the outlines' own.
constexpr double kStatedTiltSlack = 2;
// Outlines rule out a tilt at which they disagree this many times as much.
constexpr float kRuledOut = 1.5F;
// A stated pivot may be this far off the axis without a note, in pixels.
constexpr float kPivotSlack = 1.5F;

Frames DistinctFrames(const PoseArt& pose) {
  CleanArt art = Clean(pose);
  const size_t stride = StrideFor(art.distinct.size(), kMostFittedViews);
  Frames frames;
  for (size_t i = 0; i < art.distinct.size(); i += stride) {
    frames.push_back(std::move(art.frames[art.distinct[i]]));
  }
  return frames;
}

bool HasDepth(const Frames& frames) { return !frames.front().depth.empty(); }

// The middle of the peak of the hull's fit, near the camera's tilt.
Degrees HullTilt(const Frames& frames, const Calibration& camera) {
  constexpr int kReach = 15;
  constexpr int kStep = 3;
  constexpr float kPeakHeight = 0.005F;
  std::vector<View> views;
  for (const Frame& frame : frames) {
    views.push_back(PlaceOutline(frame, camera));
  }
  std::vector<Degrees> tilts;
  for (int offset = -kReach; offset <= kReach; offset += kStep) {
    const Degrees tilt = camera.tilt + Degrees(offset);
    if (tilt > Degrees(0) && tilt < Degrees(90)) tilts.push_back(tilt);
  }
  const std::vector<float> fits = HullFits(views, tilts);
  const float foot = std::ranges::max(fits) - kPeakHeight;
  double moment = 0;
  double mass = 0;
  for (size_t i = 0; i < fits.size(); ++i) {
    moment += std::max(fits[i] - foot, 0.0F) * tilts[i].value();
    mass += std::max(fits[i] - foot, 0.0F);
  }
  return Degrees(RoundedTo(moment / mass, kTiltStep));
}

// The median of the firm readings, or if there are none, of all.
std::optional<Degrees> UsualTilt(std::span<const TiltReading> readings) {
  const bool any_firm = std::ranges::any_of(readings, &TiltReading::firm);
  std::vector<Degrees> tilts;
  for (const TiltReading& reading : readings) {
    if (reading.tilt && reading.firm == any_firm)
      tilts.push_back(*reading.tilt);
  }
  if (tilts.empty()) return std::nullopt;
  return Quantile(tilts, 0.5);
}

// Works through the evidence, the strongest first.
class Calibrator {
 public:
  Calibrator(std::span<const PoseArt> poses, const CameraHints& hints)
      : hints_(hints) {
    for (const PoseArt& pose : poses) {
      Frames frames = DistinctFrames(pose);
      if (pose.frames.size() > stated_.size()) {
        stated_.clear();
        for (const Frame& frame : pose.frames) stated_.push_back(frame.heading);
      }
      if (!frames.empty()) poses_.push_back(std::move(frames));
    }
    // Those that may be turntables come first.
    turning_ = std::ranges::stable_partition(poses_,
                                             [](const Frames& frames) {
                                               return frames.size() >=
                                                      kFewestTurntableViews;
                                             })
                   .begin() -
               poses_.begin();
    values_ = {hints.tilt.value_or(kUsualTilt), hints.axis_offset.value_or(0),
               hints.depth_code};
    values_.tilt_stated = hints.tilt.has_value();
    // What has depth is no flash.
    values_.fiery = std::ranges::any_of(poses_, HasDepth) ||
                    (!poses.empty() && HasFieryPaint(poses[0]));
    if (hints.tilt) report_.tilt_source = "roster";
  }

  CalibrationResult Run(const OtherTilts& others) && {
    if (turning_ > 0) ReadOutlines();
    if (!poses_.empty()) {
      report_.normals_tilt =
          TiltFromNormals(turntable_ ? *turntable_ : poses_[0]);
    }
    if (IsDrawnOnce() && !hints_.tilt)
      lines_ = ReadGroundLines(poses_[0][0].color, std::nullopt);
    if (report_.tilt_source.empty()) {
      BorrowTilt(others);
    } else if (!hints_.tilt && others.hull.firm) {
      FollowHull(*others.hull.tilt);
    }
    SettleCorrections();
    ReadDepth();
    RoundCamera();
    if (IsDrawnOnce())
      values_.site =
          FindSite(PlaceOutline(poses_[0][0], values_).frame, values_.tilt,
                   hints_, values_.depth_code.has_value());
    CrossCheck();
    const std::string& source = report_.tilt_source;
    const bool firm = source == "roster" || (source == "outlines" && !loose_);
    if (firm || source == "normals" || source == "lines")
      result_.own = {values_.tilt, firm};
    return std::move(result_);
  }

 private:
  template <typename... Args>
  void Warn(fmt::format_string<Args...> format, Args&&... args) {
    report_.warnings.push_back(
        fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  void Note(fmt::format_string<Args...> format, Args&&... args) {
    report_.notes.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  bool IsDrawnOnce() const { return !poses_.empty() && stated_.size() == 1; }

  void RoundCamera() {
    values_.tilt = hints_.tilt.value_or(
        Degrees(RoundedTo(values_.tilt.value(), kTiltStep)));
    values_.axis_offset =
        hints_.axis_offset.value_or(RoundedTo(values_.axis_offset, kAxisStep));
  }

  void ReadOutlines() {
    std::vector<Ring> rings(turning_);
    for (size_t pose = 0; pose < turning_; ++pose) {
      for (const Frame& frame : poses_[pose])
        rings[pose].push_back(TraceOutline(frame));
    }
    // A stated tilt is checked against the art's own, not forced on it.
    const CameraHints open{.axis_offset = hints_.axis_offset};
    TurntableFit fit = FitTurntable(rings, open);
    refinement_ = Refine({std::span(poses_).first(turning_), rings,
                          stated_.size() <= kMostFittedViews},
                         fit, hints_.axis_offset);
    if (refinement_) Adopt(fit);
    report_.residual = fit.camera.residual;
    report_.tilt_curve =
        refinement_ ? refinement_->TiltCurve() : TiltCurve(fit.rings, open);
    rings_ = fit.rings;
    WarnOfFit(fit);
    if (fit.verdict == Verdict::kNoCamera) return;

    values_.axis_offset = fit.camera.axis_offset;
    if (fit.camera.leeway > kMostLeeway) {
      if (fit.verdict == Verdict::kSound) loose_ = fit.camera;
      return;
    }
    const Degrees tilt(std::abs(fit.camera.tilt.value()));
    if (!hints_.tilt) {
      values_.tilt = tilt;
      report_.tilt_source = "outlines";
      leeway_ = std::max(fit.camera.leeway, Degrees(1));
    } else if (std::abs((tilt - *hints_.tilt).value()) >
               std::max(kStatedTiltSlack, fit.camera.leeway.value())) {
      Warn(
          "`tilt` is {:g} degrees, but the outlines fit {:.1f}; remove `tilt` "
          "to use that",
          hints_.tilt->value(), tilt.value());
    }
    if (fit.camera.tilt == tilt) {
      KeepTurntable(poses_[fit.poses[0]], fit.rings[0]);
    }
  }

  // Puts the refined camera in the plain one's place. If it adds no freedom it
  // has only settled the tilt, and is not needed again.
  void Adopt(TurntableFit& fit) {
    const BundleFit& refined = refinement_->fit;
    fit.camera.tilt = refined.camera.tilt;
    fit.camera.axis_offset = refined.camera.axis_offset;
    fit.camera.leeway = refinement_->leeway;
    if (refinement_->model.IsPlain()) return refinement_.reset();
    fit.camera.residual = refined.residual;
    fit.rings = refinement_->bundle.rings();
    fit.verdict = VerdictOn(refined.residual, fit.rings[0]);
    // Directions that run the wrong way round must be put right first.
    if (refined.camera.tilt < Degrees(0)) refinement_.reset();
  }

  // Fits them to the tilt and axis as those are finally taken.
  void SettleCorrections() {
    if (!refinement_) return;
    values_.axis_offset =
        refinement_->At(values_.tilt, hints_.axis_offset).camera.axis_offset;
    RoundCamera();
    const std::optional<Calibration> settled =
        refinement_->Settled(values_.tilt, values_.axis_offset);
    if (!settled) return;
    values_.convergence = settled->convergence;
    values_.corrections = settled->corrections;
    ReportCorrections(values_, stated_, report_);
  }

  void KeepTurntable(const Frames& frames, const Ring& ring) {
    turntable_.emplace();
    for (const Frame& frame : frames) {
      if (std::ranges::count(ring, frame.heading, &Outline::heading) > 0) {
        turntable_->push_back(frame);
      }
    }
  }

  void WarnOfFit(const TurntableFit& fit) {
    if (fit.verdict == Verdict::kNoCamera) {
      Warn(
          "no camera fits: the outlines disagree by {:.1f} px at the best "
          "tilt, even in perspective. The art may be drawn by hand, or not "
          "turn as one solid; otherwise check `frame`, `directions`, `layout` "
          "and `mirror`",
          fit.camera.residual);
      return;
    }
    if (fit.camera.tilt < Degrees(0)) {
      Warn(
          "the directions seem to run the other way round; change `turn` (or "
          "reverse `headings`)");
    }
    if (fit.verdict == Verdict::kRough) {
      Warn(
          "the camera fits poorly: the outlines disagree by {:.1f} px. The art "
          "may be drawn by hand or retouched; set `tilt` if you know it",
          fit.camera.residual);
    }
  }

  void BorrowTilt(const OtherTilts& others) {
    const auto if_firm = [](const TiltReading& reading) {
      return reading.firm ? reading.tilt : std::nullopt;
    };
    const std::pair<std::optional<Degrees>, const char*> sources[] = {
        {if_firm(others.hull), "hull"},
        {if_firm(others.turret), "turret"},
        {report_.normals_tilt, "normals"},
        {hints_.kind == UnitKind::kBuilding ? lines_.tilt : std::nullopt,
         "lines"},
        {others.hull.tilt, "hull"},
        {others.turret.tilt, "turret"},
        {UsualTilt(others.units), "other_units"},
        // A creature may be round, but only what is built has straight walls.
        {lines_.round ? std::nullopt : lines_.tilt, "lines"},
        {kUsualTilt, "default"}};
    const auto& [tilt, source] = *std::ranges::find_if(
        sources, [](const auto& entry) { return entry.first.has_value(); });
    values_.tilt = *tilt;
    report_.tilt_source = source;
    RoundCamera();
    if (KeepWithinOutlines()) return;
    if (report_.tilt_source == "other_units") {
      Note(
          "the art does not tell its tilt, so the other units' {:g} degrees is "
          "used",
          values_.tilt.value());
    } else if (report_.tilt_source == "default") {
      Warn(
          "the art does not tell its tilt, so {:g} degrees is assumed; set "
          "`tilt`",
          kUsualTilt.value());
    }
  }

  // Outlines that tell the tilt only loosely may still rule a mere guess out.
  bool KeepWithinOutlines() {
    std::string& source = report_.tilt_source;
    if (!loose_ || (source != "other_units" && source != "default") ||
        Apart(loose_->tilt, values_.tilt) <= loose_->leeway.value() ||
        loose_->tilt < Degrees(0)) {
      return false;
    }
    values_.tilt = std::clamp(values_.tilt, loose_->tilt - loose_->leeway,
                              loose_->tilt + loose_->leeway);
    source = "outlines";
    RoundCamera();
    Warn(
        "the outlines tell the tilt only loosely, as about {:.0f} degrees, so "
        "{:g} is assumed; set `tilt`",
        loose_->tilt.value(), values_.tilt.value());
    return true;
  }

  OutlineFit FitAt(Degrees tilt) const {
    if (!refinement_) {
      return FitOutlines(rings_,
                         {.tilt = tilt, .axis_offset = hints_.axis_offset});
    }
    const BundleFit fit = refinement_->At(tilt, hints_.axis_offset);
    return {tilt, fit.camera.axis_offset, fit.residual};
  }

  // One camera drew both, and the hull is the larger witness.
  void FollowHull(Degrees tilt) {
    const Degrees own(RoundedTo(values_.tilt.value(), kTiltStep));
    if (own == tilt) return;
    const OutlineFit there = FitAt(tilt);
    if (there.residual >
        std::max(Tolerance(rings_[0]), kRuledOut * *report_.residual)) {
      Warn(
          "its outlines show a tilt of {:g} degrees and rule out its hull's "
          "{:g}; set `tilt` for both if you know it",
          own.value(), tilt.value());
      return;
    }
    if (std::abs((own - tilt).value()) > kStatedTiltSlack) {
      Note(
          "its outlines fit {:g} degrees best, but allow its hull's {:g}, "
          "which is used",
          own.value(), tilt.value());
    }
    values_.tilt = tilt;
    values_.axis_offset = there.axis_offset;
    report_.tilt_source = "hull";
  }

  void ReadDepth() {
    const auto with_depth = std::ranges::find_if(poses_, HasDepth);
    if (with_depth == poses_.end()) return;
    const bool turns = turntable_ && HasDepth(*turntable_);
    RoundCamera();
    std::span<const Frame> frames = turns ? *turntable_ : *with_depth;
    Frames corrected;
    if (!values_.corrections.empty()) {
      corrected.assign(frames.begin(), frames.end());
      for (Frame& frame : corrected) Correct(values_, frame);
      frames = corrected;
    }
    // Corrections hold for one camera only, and must not be made twice.
    const bool is_free = !refinement_;
    auto corrections = std::exchange(values_.corrections, {});
    ReadDepthCode(
        {frames, turns}, hints_,
        {.tilt =
             is_free && report_.tilt_source == "outlines" ? leeway_ : Degrees(),
         .axis = is_free && !hints_.axis_offset},
        result_);
    values_.corrections = std::move(corrections);
  }

  void CrossCheck() {
    if (hints_.pivot_stated && !hints_.axis_offset &&
        std::abs(values_.axis_offset) > kPivotSlack) {
      Note(
          "the unit turns about an axis {:g} px {} of its stated `pivot`; the "
          "axis is used",
          std::abs(values_.axis_offset),
          values_.axis_offset > 0 ? "right" : "left");
    }
    if (turntable_) report_.hull_tilt = HullTilt(*turntable_, values_);
    if (report_.tilt_source == "outlines")
      Compare(report_.hull_tilt, "the hull fits best at");
    Compare(report_.normals_tilt, "the normals suggest");
  }

  void Compare(std::optional<Degrees> other, const char* claim) {
    if (other && std::abs((*other - values_.tilt).value()) > kDisagreement) {
      Warn(
          "the tilt is taken as {:g} degrees, but {} {:.1f}; set `tilt` if "
          "that is right",
          values_.tilt.value(), claim, other->value());
    }
  }

  const CameraHints hints_;
  // The distinct views of each pose that has any.
  std::vector<Frames> poses_;
  size_t turning_ = 0;
  // The heading of each stored direction.
  std::vector<Degrees> stated_;
  // Those of a pose that the camera fits as the roster describes it.
  std::optional<Frames> turntable_;
  // The outlines that the camera was fitted to.
  std::vector<Ring> rings_;
  // Their fit, if it leaves the tilt too much leeway to be taken.
  std::optional<OutlineFit> loose_;
  // Present if a plain camera does not explain them.
  std::optional<Refinement> refinement_;
  GroundLines lines_;
  // How far the tilt may be from theirs.
  Degrees leeway_;
  CalibrationResult result_;
  Calibration& values_ = result_.values;
  CalibrationReport& report_ = result_.report;
};

}  // namespace

CalibrationResult Calibrate(std::span<const PoseArt> poses,
                            const CameraHints& hints,
                            const OtherTilts& others) {
  const StageTimer timer("calibrate");
  return Calibrator(poses, hints).Run(others);
}

}  // namespace eyebake
