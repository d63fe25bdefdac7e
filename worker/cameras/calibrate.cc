#include "worker/cameras/calibrate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/cameras/depth_fit.h"
#include "worker/cameras/one_view.h"
#include "worker/cameras/turntable_fit.h"
#include "worker/model/pixels.h"
#include "worker/views/agreement.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using Verdict = TurntableFit::Verdict;
using Frames = std::vector<Frame>;

// The middle of the range in which such art is drawn.
constexpr Degrees kDefaultTilt{40};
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
    values_ = {hints.tilt.value_or(kDefaultTilt), hints.axis_offset.value_or(0),
               hints.depth_code};
    values_.tilt_stated = hints.tilt.has_value();
    if (hints.tilt) report_.tilt_source = "roster";
  }

  CalibrationResult Run(const OtherTilts& others) && {
    if (turning_ > 0) ReadOutlines();
    if (!poses_.empty()) {
      report_.normals_tilt =
          TiltFromNormals(turntable_ ? *turntable_ : poses_[0]);
    }
    if (report_.tilt_source.empty()) {
      BorrowTilt(others);
    } else if (!hints_.tilt && others.hull.firm) {
      FollowHull(*others.hull.tilt);
    }
    ReadDepth();
    RoundCamera();
    CrossCheck();
    const std::string& source = report_.tilt_source;
    const bool firm = source == "roster" || source == "outlines";
    if (firm || source == "normals") result_.own = {values_.tilt, firm};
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
    const TurntableFit fit = FitTurntable(rings, open);
    report_.residual = fit.camera.residual;
    report_.tilt_curve = TiltCurve(fit.rings, open);
    rings_ = fit.rings;
    WarnOfFit(fit);
    if (fit.verdict == Verdict::kNoCamera) return;

    values_.axis_offset = fit.camera.axis_offset;
    if (fit.camera.leeway > kMostLeeway) return;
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
    if (fit.verdict != Verdict::kUnevenHeadings && fit.camera.tilt == tilt) {
      KeepTurntable(poses_[fit.pose], fit.rings[0]);
    }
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
          "tilt. The art may be drawn in perspective or by hand, or not turn "
          "as one solid; otherwise check `frame`, `directions`, `layout` and "
          "`mirror`",
          fit.camera.residual);
      return;
    }
    if (fit.camera.tilt < Degrees(0)) {
      Warn(
          "the directions seem to run the other way round; change `turn` (or "
          "reverse `headings`)");
    }
    if (fit.verdict == Verdict::kUnevenHeadings) {
      std::vector<double> headings;
      for (const Outline& outline : fit.rings[0]) {
        const Degrees heading =
            fit.camera.tilt < Degrees(0)
                ? fit.rings[0][0].heading * 2 - outline.heading
                : outline.heading;
        headings.push_back(
            Wrapped(Degrees(std::round(heading.value()))).value());
      }
      Warn("the directions seem unevenly spaced; they fit `headings = [{:g}]`",
           fmt::join(headings, ", "));
    }
    if (fit.verdict == Verdict::kRough) {
      Warn(
          "the camera fits poorly: the outlines disagree by {:.1f} px. The art "
          "may be drawn in perspective or retouched; set `tilt` if you know it",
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
        {others.hull.tilt, "hull"},
        {others.turret.tilt, "turret"},
        {UsualTilt(others.units), "other_units"},
        {kDefaultTilt, "default"}};
    const auto& [tilt, source] = *std::ranges::find_if(
        sources, [](const auto& entry) { return entry.first.has_value(); });
    values_.tilt = *tilt;
    report_.tilt_source = source;
    RoundCamera();
    if (report_.tilt_source == "other_units") {
      Note(
          "the art does not tell its tilt, so the other units' {:g} degrees is "
          "used",
          values_.tilt.value());
    } else if (report_.tilt_source == "default") {
      Warn(
          "the art does not tell its tilt, so {:g} degrees is assumed; set "
          "`tilt`",
          kDefaultTilt.value());
    }
  }

  // One camera drew both, and the hull is the larger witness.
  void FollowHull(Degrees tilt) {
    const Degrees own(RoundedTo(values_.tilt.value(), kTiltStep));
    const OutlineFit there =
        FitOutlines(rings_, {.tilt = tilt, .axis_offset = hints_.axis_offset});
    if (own == tilt) return;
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
    ReadDepthCode(
        {turns ? *turntable_ : *with_depth, turns}, hints_,
        {.tilt = report_.tilt_source == "outlines" ? leeway_ : Degrees(),
         .axis = !hints_.axis_offset},
        result_);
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
  // Those of a pose that the camera fits as the roster describes it.
  std::optional<Frames> turntable_;
  // The outlines that the camera was fitted to.
  std::vector<Ring> rings_;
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
