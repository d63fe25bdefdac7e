#include "worker/reconstruct/solid.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/reconstruct/prior/refine.h"
#include "worker/reconstruct/prior/trim_hidden.h"
#include "worker/reconstruct/stereo/estimate_depth.h"
#include "worker/views/consistency.h"
#include "worker/views/depth_map.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// Sound depth stays well under this.
constexpr float kMostMissing = 0.03F;
// Less confirmed depth than this is what chance leaves of a meaningless layer.
constexpr float kLeastConfirmed = 0.1F;

constexpr float kMostMissed = 0.02F;
constexpr float kLeastGain = 0.01F;

ShapeOptions OptionsFor(const ShapeRequest& request, DepthUse depth) {
  const ShapeSettings& settings = request.settings;
  const bool floats =
      settings.kind == UnitKind::kFlyer || settings.kind == UnitKind::kHover;
  return {.voxel = settings.voxel,
          .underside = settings.underside.value_or(floats ? Underside::kRound
                                                          : Underside::kCut),
          .seat = request.seat,
          .depth_is_estimated = depth != DepthUse::kAll};
}

// `votes` are there if the art's depth is not used.
absl::StatusOr<Solid> Build(std::span<const View> views,
                            const std::optional<Volume>& votes,
                            const ShapeOptions& options) {
  ASSIGN_OR_RETURN(Shape shape, BuildShape(views, options));
  std::optional<RefinedShape> refined;
  if (votes)
    refined =
        Refine(views, {shape, *votes, options.underside == Underside::kRound},
               options);
  if (refined) shape.volume = std::move(refined->volume);
  if (!votes && options.underside != Underside::kKeep && !options.seat &&
      !shape.volume.empty())
    shape.volume =
        TrimHidden(views, shape, options.underside == Underside::kRound);
  std::optional<StageTimer> timer(std::in_place, "surface");
  Surface surface = ExtractSurface(shape.volume);
  timer.emplace("fit");
  const Fit fit = MeasureFit(surface, views);
  return Solid{std::move(shape), std::move(surface), fit,
               refined ? std::optional(refined->doubt) : std::nullopt};
}

// A hull's roof is only an estimate, and the turret's own art outranks it.
absl::StatusOr<Solid> BuildSeated(std::span<const View> views,
                                  const std::optional<Volume>& votes,
                                  ShapeOptions options) {
  ASSIGN_OR_RETURN(Solid seated, Build(views, votes, options));
  if (!options.seat || seated.IsSound()) return seated;
  options.seat.reset();
  ASSIGN_OR_RETURN(Solid whole, Build(views, votes, options));
  if (!whole.Beats(seated)) return seated;
  whole.notes.emplace_back(
      "its hull's roof would cut away part of what the art shows, so it is not "
      "cut to fit");
  return whole;
}

// Gives the views the art's depth. False if there is too little to use it so.
bool SetDepth(DepthUse use, const Calibration& calibration,
              std::span<View> views) {
  for (View& view : views) {
    view.depth = use == DepthUse::kNone ? Image<float>()
                                        : DecodeDepth(view.frame, calibration);
  }
  if (use != DepthUse::kNone) {
    const StageTimer timer("check depth");
    // Carving keeps the deepest of many readings, so noise eats the shape away.
    const float level_size = LevelSize(calibration);
    if (Roughness(views[0].depth) > std::max(kMostRoughness, level_size))
      return false;
    if (Denoise(level_size, views[0].depth)) {
      for (View& view : views.subspan(1)) Denoise(level_size, view.depth);
    }
    const DepthQuality quality = JudgeDepth(views);
    if (use == DepthUse::kAll) {
      return quality.missing <= kMostMissing &&
             quality.contradicted <= kMostContradicted;
    }
    if (quality.contradicted > kMeaningless ||
        KeepConfirmedDepth(views) < kLeastConfirmed)
      return false;
  }
  return true;
}

}  // namespace

bool Solid::IsSound() const { return fit.missed <= kMostMissed; }

bool Solid::Beats(const Solid& other) const {
  return fit.iou > other.fit.iou + kLeastGain;
}

absl::StatusOr<Solid> FindSolid(std::span<View> views,
                                const ShapeRequest& request) {
  const bool has_depth = request.settings.method == Method::kCarve;
  std::optional<Solid> best;
  for (const DepthUse use :
       {DepthUse::kAll, DepthUse::kConfirmed, DepthUse::kNone}) {
    if (use != DepthUse::kNone && !has_depth) continue;
    if (!SetDepth(use, request.calibration, views)) continue;
    std::optional<Volume> votes;
    if (use != DepthUse::kAll) votes = EstimateDepth(views);
    ASSIGN_OR_RETURN(Solid solid,
                     BuildSeated(views, votes, OptionsFor(request, use)));
    solid.depth = use;
    if (!best || solid.Beats(*best)) best = std::move(solid);
    if (best->IsSound()) break;
  }
  for (View& view : views) view.depth = {};
  if (has_depth && best->depth == DepthUse::kConfirmed) {
    best->notes.emplace_back(
        "part of the depth is missing or contradicts the other directions, and "
        "is estimated from the colours");
  } else if (has_depth && best->depth == DepthUse::kNone) {
    best->notes.emplace_back(
        "the depth contradicts the other directions, and is estimated from the "
        "colours");
  }
  return *std::move(best);
}

}  // namespace eyebake
