#include "worker/bake/bake_pose.h"

#include <algorithm>
#include <optional>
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
  std::vector<View> views;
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
        art.distinct[stray], plan.views[stray].camera.heading.value()));
  }
  for (auto stray = strays.rbegin(); stray != strays.rend(); ++stray) {
    plan.views.erase(plan.views.begin() + *stray);
  }
}

void ChooseMethod(std::optional<Method> wanted, Plan& plan) {
  const bool has_depth = std::ranges::any_of(
      plan.views, [](const View& view) { return !view.depth.empty(); });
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
  Plan plan;
  for (const int index : art.distinct) {
    plan.views.push_back(PlaceView(art.frames[index], request.calibration));
  }
  plan.agreement = MeasureAgreement(plan.views);
  if (request.settings.method != Method::kRelief) LeaveOutStrays(art, plan);
  ChooseMethod(request.settings.method, plan);
  return plan;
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
  CleanArt clean = Clean(std::move(art));
  if (clean.distinct.empty()) return BakeNothing(request);
  Plan plan = MakePlan(clean, request);
  timer.reset();

  PoseRequest decided = request;
  decided.settings.method = plan.method;
  decided.settings.mirror |= clean.mirrored;
  const int views = static_cast<int>(plan.views.size());
  PoseResult result;
  if (plan.method == Method::kRelief) {
    result = BakeRelief(clean.frames, decided);
  } else {
    clean.frames.clear();
    if (plan.method == Method::kHull) EstimateDepth(plan.views);
    ASSIGN_OR_RETURN(result, BakeTurntable(std::move(plan.views), decided));
    if (!result.baked.facts.ground) {
      plan.warnings.emplace_back(
          "no solid fits the directions, so the pose is empty; try `method = "
          "\"relief\"`");
    }
  }
  PoseFacts& facts = result.baked.facts;
  facts.method = plan.method;
  facts.views = views;
  facts.agreement = plan.agreement.iou;
  facts.warnings.insert(facts.warnings.begin(), plan.warnings.begin(),
                        plan.warnings.end());
  return result;
}

}  // namespace eyebake
