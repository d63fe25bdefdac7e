#include "worker/bake/bake_pose.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/bake/calibrate/turntable_fit.h"
#include "worker/bake/pose_limits.h"
#include "worker/bake/reconstruct.h"
#include "worker/bake/relief/bake_relief.h"
#include "worker/bake/turntable.h"
#include "worker/bake/views/agreement.h"
#include "worker/bake/views/pixels.h"
#include "worker/bake/views/prepare.h"

namespace eyebake {
namespace {

// The views to bake from, and what was learnt in choosing them.
struct Plan {
  // Indices of the frames.
  std::vector<int> views;
  // As it was made, with the method and the mirroring settled.
  PoseRequest request;
  Agreement agreement;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

void LeaveOutStrays(const CleanArt& art, Plan& plan) {
  const std::vector<int>& strays = plan.agreement.strays;
  for (const int stray : strays) {
    plan.warnings.push_back(fmt::format(
        "direction {} (heading {:g}) contradicts the others and is left out: "
        "it may be out of order (see `headings`) or show a muzzle flash",
        plan.views[stray], art.frames[plan.views[stray]].heading.value()));
  }
  for (auto stray = strays.rbegin(); stray != strays.rend(); ++stray) {
    plan.views.erase(plan.views.begin() + *stray);
  }
}

Method ChooseMethod(std::optional<Method> wanted, bool has_depth, Plan& plan) {
  const bool turns =
      plan.views.size() >= kFewestTurntableViews && plan.agreement.one_solid;
  const Method method =
      wanted.value_or(turns ? Method::kCarve : Method::kRelief);
  if (method != Method::kRelief && plan.views.size() == 1) {
    plan.warnings.emplace_back(
        "one view cannot be carved, so `method` is ignored");
    return Method::kRelief;
  }
  return method == Method::kCarve && !has_depth ? Method::kHull : method;
}

Plan MakePlan(const CleanArt& art, const PoseRequest& request) {
  const StageTimer timer("prepare");
  std::vector<View> outlines;
  for (const int index : art.distinct) {
    outlines.push_back(PlaceOutline(art.frames[index], request.calibration));
  }
  Plan plan{art.distinct, request, MeasureAgreement(outlines)};
  if (request.settings.method != Method::kRelief) LeaveOutStrays(art, plan);
  const bool has_depth = request.calibration.depth_code &&
                         std::ranges::any_of(plan.views, [&](int index) {
                           return !art.frames[index].depth.empty();
                         });
  plan.request.settings.method =
      ChooseMethod(request.settings.method, has_depth, plan);
  plan.request.settings.mirror |= art.mirrored;
  return plan;
}

// A plan, carried out as far as the solid. A relief has none, and fits nothing.
struct Attempt {
  Plan plan;
  std::vector<View> views;
  Solid solid;
};

absl::StatusOr<Attempt> Try(const CleanArt& art, const PoseRequest& request) {
  Attempt attempt{MakePlan(art, request)};
  const Plan& plan = attempt.plan;
  if (plan.request.settings.method == Method::kRelief) return attempt;
  for (const int index : plan.views) {
    attempt.views.push_back(PlaceView(
        art.frames[index], {.tilt = request.calibration.tilt,
                            .axis_offset = request.calibration.axis_offset}));
  }
  ASSIGN_OR_RETURN(attempt.solid, Reconstruct(attempt.views, plan.request));
  return attempt;
}

// The tilt that this pose's outlines show, if it is clearly not the unit's.
std::optional<Degrees> OwnTilt(const CleanArt& art, const Calibration& unit) {
  constexpr double kLeastDifference = 3;
  if (art.distinct.size() < kFewestTurntableViews) return std::nullopt;
  const StageTimer timer("calibrate");
  Ring ring;
  for (size_t i = 0; i < art.distinct.size();
       i += StrideFor(art.distinct.size(), kMostFittedViews)) {
    ring.push_back(TraceOutline(art.frames[art.distinct[i]]));
  }
  const OutlineFit fit =
      FitOutlines({&ring, 1}, {.axis_offset = unit.axis_offset});
  const Degrees tilt(RoundedTo(fit.tilt.value(), kTiltStep));
  if (fit.residual > Tolerance(ring) || fit.leeway > kMostLeeway ||
      tilt <= Degrees(0) ||
      std::abs((tilt - unit.tilt).value()) <
          std::max(kLeastDifference, fit.leeway.value())) {
    return std::nullopt;
  }
  return tilt;
}

absl::StatusOr<Attempt> BestAttempt(const CleanArt& art,
                                    const PoseRequest& request) {
  ASSIGN_OR_RETURN(Attempt best, Try(art, request));
  if (best.solid.IsSound() || request.settings.method == Method::kRelief) {
    return best;
  }
  const std::optional<Degrees> tilt = OwnTilt(art, request.calibration);
  if (!tilt) return best;
  if (request.calibration.tilt_stated) {
    best.plan.warnings.push_back(fmt::format(
        "the model fits the art poorly, most likely because of `tilt`: the "
        "outlines show {:g} degrees",
        tilt->value()));
    return best;
  }
  PoseRequest tilted = request;
  tilted.calibration.tilt = *tilt;
  absl::StatusOr<Attempt> other = Try(art, tilted);
  if (!other.ok() || !other->solid.Beats(best.solid)) return best;
  other->plan.notes.push_back(fmt::format(
      "it is drawn from a tilt of {:g} degrees, unlike the rest of the unit",
      tilt->value()));
  return other;
}

// A model that misses this much of the art needs a person; one that misses that
// much is worse than a relief.
constexpr float kMissedToWarn = 0.06F;
constexpr float kMissedToGiveUp = 0.5F;

std::string PoorFitWarning(const Attempt& attempt) {
  constexpr float kSureAgreement = 0.98F;
  const PoseRequest& request = attempt.plan.request;
  const char* cause =
      request.settings.voxel > 1 ? "`voxel` is too large for its thin parts"
      : attempt.plan.agreement.iou < kSureAgreement
          ? "its directions do not show quite the same solid; check `pivot`, "
            "`headings` and `tilt`"
          : "it has parts that are too thin or too faint to carve; try a "
            "smaller `voxel`";
  return fmt::format(
      "the model does not give all of the art back, most likely because {}",
      cause);
}

PoseResult FinishRelief(const CleanArt& art, bool forced, Plan& plan) {
  plan.request.settings.method = Method::kRelief;
  PoseResult result = BakeRelief(art.frames, plan.request);
  std::vector<std::string>& warnings = result.baked.facts.warnings;
  if (!forced && !warnings.empty() && !plan.agreement.one_solid &&
      plan.views.size() >= kFewestTurntableViews) {
    warnings = {
        "the directions do not show one solid and have no depth, so each "
        "outline is rounded into a body; `method = \"hull\"` carves them "
        "anyway"};
  }
  return result;
}

absl::StatusOr<PoseResult> Finish(CleanArt art, bool forced, Attempt& attempt) {
  Plan& plan = attempt.plan;
  Solid& solid = attempt.solid;
  if (attempt.views.empty()) return FinishRelief(art, forced, plan);
  if (!forced && solid.fit.missed > kMissedToGiveUp) {
    plan.warnings.emplace_back(
        "no solid gives the art back, so each direction is redrawn by itself; "
        "check `voxel`, `pivot` and `tilt`");
    return FinishRelief(art, forced, plan);
  }
  if (solid.skin.points.empty()) {
    return InvalidArgument(
        "no solid fits the directions, so the model would be empty; remove "
        "`method`, or check `voxel`, `pivot` and `tilt`");
  }
  art = {};
  if (solid.fit.missed + solid.fit.excess > kMissedToWarn) {
    plan.warnings.push_back(PoorFitWarning(attempt));
  }
  if (solid.depth == DepthUse::kNone)
    plan.request.settings.method = Method::kHull;
  std::ranges::move(solid.notes, std::back_inserter(plan.notes));
  return DrawTurntable(std::move(solid), std::move(attempt.views),
                       plan.request);
}

void Fade(uint8_t peak, std::span<Frame> frames) {
  for (Frame& frame : frames) {
    for (Rgba& pixel : frame.color.pixels()) {
      pixel.a = (pixel.a * peak + 254) / 255;
    }
  }
}

PoseResult BakeNothing(const PoseRequest& request) {
  PoseResult result;
  result.baked.facts.method = request.settings.method.value_or(Method::kCarve);
  if (request.want_frames) {
    for (const Degrees heading : request.settings.eye_headings) {
      result.baked.eye.push_back({.heading = heading});
    }
  }
  if (request.want_model) {
    result.model = Model{Volume(), [](glm::vec3, glm::vec3) {
                           return Paint{{0, 0, 0, 255}};
                         }};
  }
  return result;
}

}  // namespace

absl::StatusOr<PoseResult> BakePose(PoseArt art, const PoseRequest& request) {
  RETURN_IF_ERROR(CheckLimits(art, request));
  CleanArt clean = [&] {
    const StageTimer timer("prepare");
    return Clean(std::exchange(art, {}));
  }();
  if (clean.distinct.empty()) return BakeNothing(request);
  ASSIGN_OR_RETURN(Attempt attempt, BestAttempt(clean, request));
  Plan& plan = attempt.plan;
  if (clean.clipped && request.calibration.depth_code) {
    plan.notes.emplace_back(
        "depth that is clipped at one level is not taken as it stands");
  }
  const std::optional<uint8_t> faint = clean.faint;
  ASSIGN_OR_RETURN(
      PoseResult result,
      Finish(std::move(clean), request.settings.method.has_value(), attempt));
  if (faint) Fade(*faint, result.baked.eye);

  PoseFacts& facts = result.baked.facts;
  facts.method = *plan.request.settings.method;
  facts.views = static_cast<int>(plan.views.size());
  facts.agreement = plan.agreement.iou;
  facts.warnings.insert(facts.warnings.begin(), plan.warnings.begin(),
                        plan.warnings.end());
  facts.notes.insert(facts.notes.begin(), plan.notes.begin(), plan.notes.end());
  return result;
}

}  // namespace eyebake
