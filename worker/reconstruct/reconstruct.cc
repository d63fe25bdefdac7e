#include "worker/reconstruct/reconstruct.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/cameras/turntable_fit.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/consensus.h"
#include "worker/reconstruct/one_view/one_view.h"
#include "worker/reconstruct/parts.h"
#include "worker/reconstruct/quality.h"
#include "worker/reconstruct/relief/relief_models.h"
#include "worker/reconstruct/shape/texture.h"
#include "worker/reconstruct/solid.h"
#include "worker/views/agreement.h"
#include "worker/views/depth_layer.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// How far art may lie from its pivot, across the frame or in depth, in pixels.
constexpr int kMaxReach = 2 * kMaxFrameSide;
constexpr int kMaxVoxelsAcross = 4096;
// Directions that agree this well are not the cause of a poor fit.
constexpr float kSureAgreement = 0.98F;

absl::Status CheckFrame(const Frame& frame, const ShapeRequest& request) {
  if (frame.color.empty()) return absl::OkStatus();
  const glm::vec2 pivot =
      frame.pivot + glm::vec2(request.calibration.axis_offset, 0);
  const glm::vec2 reach = glm::max(
      pivot, glm::vec2(frame.color.width(), frame.color.height()) - pivot);
  if (std::max(reach.x, reach.y) > kMaxReach) {
    return InvalidArgument(
        "its `pivot` ({:g}, {:g}) is more than {} px from the art", pivot.x,
        pivot.y, kMaxReach);
  }
  if (const float voxels = Across(frame) / request.settings.voxel;
      voxels > kMaxVoxelsAcross) {
    return InvalidArgument(
        "it spans {:.0f} voxels; the most is {}, so raise `voxel`", voxels,
        kMaxVoxelsAcross);
  }
  return absl::OkStatus();
}

absl::Status CheckLimits(const PoseArt& art, const ShapeRequest& request) {
  const Calibration& camera = request.calibration;
  if (camera.tilt < Degrees(0) || camera.tilt >= Degrees(90)) {
    return InvalidArgument("`tilt` is {:g}; it must be from 0 to under 90",
                           camera.tilt.value());
  }
  if (!(std::abs(camera.convergence) < 1) ||
      !std::ranges::all_of(camera.corrections, [](const ViewCorrection& one) {
        return glm::length(one.shift) <= kMaxFrameSide &&
               std::abs(one.turn.value()) <= 180;
      })) {
    return InvalidArgument("the camera's corrections are out of range");
  }
  if (camera.site && !(glm::length(camera.site->centre) <= kMaxReach))
    return InvalidArgument("its `pivot` is more than {} px from the art",
                           kMaxReach);
  if (request.shared) RETURN_IF_ERROR(CheckFrame(*request.shared, request));
  const DepthCode code = camera.depth_code.value_or(DepthCode());
  if (std::max(code.zero, 255 - code.zero) >
          kMaxReach * std::abs(code.per_pixel) ||
      camera.depth_gamma < 1 / kMostGamma || camera.depth_gamma > kMostGamma) {
    return InvalidArgument(
        "with `depth_zero` {:g} and `depth_per_pixel` {:g}, the depth reaches "
        "past {} px; correct those keys, or remove both to have them fitted",
        code.zero, code.per_pixel, kMaxReach);
  }
  for (size_t i = 0; i < art.frames.size(); ++i) {
    RETURN_IF_ERROR(Annotate(CheckFrame(art.frames[i], request),
                             fmt::format("direction {}", i)));
  }
  return absl::OkStatus();
}

// The views to bake from, and what was learnt in choosing them.
struct Plan {
  // Indices of the frames.
  std::vector<int> views;
  // As it was made, with the method and the mirroring settled.
  ShapeRequest request;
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

Plan MakePlan(const CleanArt& art, const ShapeRequest& request) {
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

// Without depth, which FindSolid() decodes as it needs it.
std::vector<View> PlaceViews(const CleanArt& art, const Plan& plan) {
  Calibration cameras = plan.request.calibration;
  cameras.depth_code.reset();
  std::vector<View> views;
  for (const int index : plan.views) {
    views.push_back(PlaceView(art.frames[index], cameras));
  }
  return views;
}

absl::StatusOr<Attempt> Try(const CleanArt& art, const ShapeRequest& request) {
  Attempt attempt{MakePlan(art, request)};
  const Plan& plan = attempt.plan;
  if (plan.request.settings.method == Method::kRelief) return attempt;
  attempt.views = PlaceViews(art, plan);
  ASSIGN_OR_RETURN(attempt.solid, FindSolid(attempt.views, plan.request));
  return attempt;
}

// The tilt that this pose's outlines show, if it is clearly not the unit's.
std::optional<Degrees> OwnTilt(const CleanArt& art, const Calibration& unit) {
  constexpr double kLeastDifference = 3;
  if (art.distinct.size() < kFewestTurntableViews || unit.convergence != 0 ||
      !unit.corrections.empty()) {
    return std::nullopt;
  }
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

absl::StatusOr<Attempt> TryTilts(const CleanArt& art,
                                 const ShapeRequest& request) {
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
  ShapeRequest tilted = request;
  tilted.calibration.tilt = *tilt;
  absl::StatusOr<Attempt> other = Try(art, tilted);
  if (!other.ok() || !other->solid.Beats(best.solid)) return best;
  other->plan.notes.push_back(fmt::format(
      "it is drawn from a tilt of {:g} degrees, unlike the rest of the unit",
      tilt->value()));
  return other;
}

// Art with depth was not drawn by hand, and makes a true relief.
bool MayBeHandDrawn(const Attempt& attempt, const ShapeRequest& request) {
  return request.settings.method != Method::kRelief &&
         !request.calibration.depth_code && !attempt.solid.IsSound() &&
         attempt.plan.views.size() >= kFewestTurntableViews &&
         attempt.plan.agreement.iou < kSureAgreement;
}

absl::StatusOr<Attempt> BestAttempt(const CleanArt& art,
                                    const ShapeRequest& request) {
  ASSIGN_OR_RETURN(Attempt best, TryTilts(art, request));
  if (!MayBeHandDrawn(best, request)) return best;
  const std::vector<View> drawn = PlaceViews(art, best.plan);
  std::optional<std::vector<View>> grown = GrowToConsensus(drawn);
  if (!grown) return best;
  Plan plan = best.plan;
  plan.request.settings.method = Method::kHull;
  absl::StatusOr<Solid> solid = FindSolid(*grown, plan.request);
  if (!solid.ok()) return best;
  solid->fit = MeasureFit(solid->surface, drawn);
  if (!solid->Beats(best.solid)) return best;
  plan.notes.emplace_back(
      "the directions do not show quite the same solid, so it is the one that "
      "is closest to them all");
  return Attempt{std::move(plan), *std::move(grown), *std::move(solid)};
}

// A model that misses this much of the art needs a person; one that misses that
// much is worse than a relief.
constexpr float kMissedToWarn = 0.06F;
constexpr float kMissedToGiveUp = 0.5F;

std::string PoorFitWarning(const Attempt& attempt) {
  const ShapeRequest& request = attempt.plan.request;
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

// One picture rests on the ground, unless it flies or is mostly smoke or glow.
bool RestsOnGround(const CleanArt& art, UnitKind kind) {
  constexpr double kLeastSolid = 0.7;
  if (art.frames.size() > 1 || kind == UnitKind::kFlyer ||
      kind == UnitKind::kTurret)
    return false;
  const Image<Rgba>& color = art.frames[0].color;
  const auto visible = std::ranges::count_if(
      color.pixels(), [](Rgba pixel) { return pixel.a >= 32; });
  return kind == UnitKind::kBuilding ||
         (!art.faint && SolidArea(color) >= kLeastSolid * visible);
}

Reconstruction FinishRelief(const CleanArt& art, bool forced, Plan& plan) {
  plan.request.settings.method = Method::kRelief;
  ShapeRequest& request = plan.request;
  if (forced || !RestsOnGround(art, request.settings.kind)) {
    request.ground.reset();
  } else if (const std::optional<Site>& site = request.calibration.site) {
    // The footprint's middle is put on the axis, where a building's is already.
    request.ground =
        request.settings.kind == UnitKind::kBuilding
            ? 0
            : -site->centre.y /
                  std::max<float>(Cos(request.calibration.tilt), 0.1F);
    if (auto whole = ReconstructOneView(art.frames[0], request))
      return *std::move(whole);
  }
  Reconstruction result;
  result.pose = MakeReliefModels(art.frames, plan.request, result.facts);
  std::vector<std::string>& warnings = result.facts.warnings;
  if (!forced && !warnings.empty() && !plan.agreement.one_solid &&
      plan.views.size() >= kFewestTurntableViews) {
    warnings = {
        "the directions do not show one solid and have no depth, so each "
        "outline is rounded into a body; `method = \"hull\"` carves them "
        "anyway"};
  }
  return result;
}

Reconstruction FinishTurntable(Solid solid, std::vector<View> views,
                               const ShapeRequest& request) {
  const StageTimer timer("colour");
  // What a view shows must be judged by the shape itself where that may stray
  // from the depth: if the depth is a guess, or the voxels are large.
  constexpr float kFaithfulVoxel = 2;
  const bool own_depth =
      solid.depth == DepthUse::kAll && request.settings.voxel <= kFaithfulVoxel;
  PoseFacts facts{.fit = solid.fit.iou,
                  .quality = ExpectedIou(solid, views, request.settings.mirror),
                  .symmetry = solid.shape.symmetry};
  if (facts.quality < kLeastQuality)
    facts.warnings = {LowQualityWarning(solid, views)};
  Model model{std::move(solid.shape.volume),
              {views.size(), {views[0].camera}},
              solid.shape.mirror};
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    if (own_depth)
      views[i].depth = DecodeDepth(views[i].frame, request.calibration);
    model.textures[i] = MakeTexture(std::move(views[i]), solid.surface);
  });
  facts.ground =
      std::ranges::min(solid.surface.bounds, {}, [](glm::vec3 point) {
        return point.z;
      }).z;
  Reconstruction result{std::move(facts),
                        {.mirrored = request.settings.mirror}};
  result.pose.models.push_back(std::move(model));
  return result;
}

absl::StatusOr<Reconstruction> Finish(CleanArt art, bool forced,
                                      Attempt& attempt) {
  Plan& plan = attempt.plan;
  Solid& solid = attempt.solid;
  if (attempt.views.empty()) return FinishRelief(art, forced, plan);
  if (!forced && solid.fit.missed > kMissedToGiveUp) {
    plan.warnings.emplace_back(
        "no solid gives the art back, so each direction is redrawn by itself; "
        "check `voxel`, `pivot` and `tilt`");
    return FinishRelief(art, forced, plan);
  }
  if (solid.surface.points.empty()) {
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
  return FinishTurntable(std::move(solid), std::move(attempt.views),
                         plan.request);
}

void Fade(uint8_t peak, Model& model) {
  for (ProjectedTexture& texture : model.textures) {
    for (Rgba& pixel : texture.frame.color.pixels())
      pixel.a = (pixel.a * peak + 254) / 255;
  }
}

absl::StatusOr<Reconstruction> MakeBody(CleanArt clean,
                                        const ShapeRequest& request) {
  ASSIGN_OR_RETURN(Attempt attempt, BestAttempt(clean, request));
  Plan& plan = attempt.plan;
  if (clean.clipped && request.calibration.depth_code) {
    plan.notes.emplace_back(
        "depth that is clipped at one level is not taken as it stands");
  }
  const std::optional<uint8_t> faint = clean.faint;
  ASSIGN_OR_RETURN(
      Reconstruction result,
      Finish(std::move(clean), request.settings.method.has_value(), attempt));
  for (Model& model : result.pose.models) {
    if (faint) Fade(*faint, model);
  }

  PoseFacts& facts = result.facts;
  facts.method = *plan.request.settings.method;
  facts.views = static_cast<int>(plan.views.size());
  facts.agreement = plan.agreement.iou;
  facts.warnings.insert(facts.warnings.begin(), plan.warnings.begin(),
                        plan.warnings.end());
  facts.notes.insert(facts.notes.begin(), plan.notes.begin(), plan.notes.end());
  return result;
}

}  // namespace

absl::StatusOr<Reconstruction> Reconstruct(PoseArt art,
                                           const ShapeRequest& request) {
  RETURN_IF_ERROR(CheckLimits(art, request));
  CleanArt clean = [&] {
    const StageTimer timer("prepare");
    return Clean(std::exchange(art, {}));
  }();
  if (clean.distinct.empty()) {
    return Reconstruction{
        {.method = request.settings.method.value_or(Method::kCarve)},
        {{Model()}}};
  }
  return ReconstructParts(std::move(clean), request, MakeBody);
}

}  // namespace eyebake
