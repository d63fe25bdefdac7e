#include "worker/bake/bake_pose.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/bake/pose_limits.h"
#include "worker/bake/relief/bake_relief.h"
#include "worker/bake/stereo/estimate_depth.h"
#include "worker/bake/turntable.h"
#include "worker/bake/views/agreement.h"
#include "worker/bake/views/prepare.h"

namespace eyebake {
namespace {

// The views to bake from, and what was learnt in choosing them.
struct Plan {
  // Indices of the frames.
  std::vector<int> views;
  Method method = Method::kRelief;
  Agreement agreement;
  std::vector<std::string> warnings;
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

void ChooseMethod(std::optional<Method> wanted, bool has_depth, Plan& plan) {
  const bool enough_views = plan.views.size() >= kFewestTurntableViews;
  const bool turns = enough_views && plan.agreement.one_solid;
  plan.method = wanted.value_or(turns ? Method::kCarve : Method::kRelief);
  if (plan.method != Method::kRelief && plan.views.size() == 1) {
    plan.method = Method::kRelief;
    plan.warnings.emplace_back(
        "one view cannot be carved, so `method` is ignored");
  }
  if (plan.method == Method::kCarve && !has_depth) plan.method = Method::kHull;
  if (plan.method != Method::kRelief || has_depth) return;
  if (enough_views && !wanted) {
    plan.warnings.emplace_back(
        "the directions do not show one solid and have no depth, so each "
        "outline is rounded into a body; `method = \"hull\"` carves them "
        "anyway");
  } else {
    plan.warnings.emplace_back(
        "with no depth, the outline is rounded into a body, which is a guess; "
        "add `depth`");
  }
}

Plan MakePlan(const CleanArt& art, const PoseRequest& request) {
  std::vector<View> outlines;
  for (const int index : art.distinct) {
    outlines.push_back(PlaceOutline(art.frames[index], request.calibration));
  }
  Plan plan{.views = art.distinct, .agreement = MeasureAgreement(outlines)};
  if (request.settings.method != Method::kRelief) LeaveOutStrays(art, plan);
  const bool has_depth = request.calibration.depth_code &&
                         std::ranges::any_of(plan.views, [&](int index) {
                           return !art.frames[index].depth.empty();
                         });
  ChooseMethod(request.settings.method, has_depth, plan);
  return plan;
}

// Takes the frames, so that their memory goes when the views' does.
std::vector<View> PlaceViews(std::vector<Frame> frames,
                             std::span<const int> chosen,
                             const Calibration& calibration) {
  std::vector<View> views;
  for (const int index : chosen) {
    views.push_back(PlaceView(std::move(frames[index]), calibration));
  }
  return views;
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
  std::optional<StageTimer> timer(std::in_place, "prepare");
  CleanArt clean = Clean(std::exchange(art, {}));
  if (clean.distinct.empty()) return BakeNothing(request);
  Plan plan = MakePlan(clean, request);
  timer.reset();

  PoseRequest decided = request;
  decided.settings.method = plan.method;
  decided.settings.mirror |= clean.mirrored;
  PoseResult result;
  if (plan.method == Method::kRelief) {
    result = BakeRelief(clean.frames, decided);
  } else {
    std::vector<View> views =
        PlaceViews(std::move(clean.frames), plan.views, request.calibration);
    if (plan.method == Method::kHull) EstimateDepth(views);
    ASSIGN_OR_RETURN(result, BakeTurntable(std::move(views), decided));
    if (!result.baked.facts.ground) {
      plan.warnings.emplace_back(
          "no solid fits the directions, so the pose is empty; try `method = "
          "\"relief\"`");
    }
  }
  PoseFacts& facts = result.baked.facts;
  facts.method = plan.method;
  facts.views = static_cast<int>(plan.views.size());
  facts.agreement = plan.agreement.iou;
  facts.warnings.insert(facts.warnings.begin(), plan.warnings.begin(),
                        plan.warnings.end());
  return result;
}

}  // namespace eyebake
