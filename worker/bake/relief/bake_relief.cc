#include "worker/bake/relief/bake_relief.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/bake/draw/fit.h"
#include "worker/bake/relief/shell.h"
#include "worker/bake/relief/warp.h"
#include "worker/bake/views/pixels.h"
#include "worker/bake/views/prepare.h"

namespace eyebake {
namespace {

// Of the frames that `eligible` accepts.
template <typename Predicate>
size_t NearestFrame(std::span<const Frame> frames, Degrees heading,
                    Predicate eligible) {
  return std::ranges::min_element(
             frames, {},
             [&](const Frame& frame) {
               return eligible(frame)
                          ? std::abs(Turn(frame.heading, heading).value())
                          : 360;
             }) -
         frames.begin();
}

// Where an eye frame comes from.
struct Choice {
  size_t frame = 0;
  bool mirrored = false;
};

std::vector<Choice> ChooseFrames(std::span<const Frame> frames,
                                 const PoseSettings& settings) {
  std::vector<Choice> choices;
  for (const Degrees heading : settings.eye_headings) {
    // A game never mirrors art that does not turn.
    const bool mirrored =
        settings.mirror && frames.size() > 1 && Wrapped(heading) > Degrees(180);
    choices.push_back({NearestFrame(frames, mirrored ? -heading : heading,
                                    [](const Frame&) { return true; }),
                       mirrored});
  }
  return choices;
}

Relief ReliefOf(const Frame& frame, const PoseRequest& request) {
  return MakeRelief(PlaceView(frame, request.calibration),
                    request.settings.kind);
}

// `relief` is that of the frame numbered `made`.
void DrawFrames(std::span<const Frame> frames, size_t made,
                const Relief& relief, const PoseRequest& request,
                BakedPose& baked) {
  const std::vector<Choice> choices = ChooseFrames(frames, request.settings);
  const Degrees tilt = request.settings.eye_tilt;
  std::vector<Warped> warped(frames.size());
  tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
    if (!ShowsSomething(frames[i]) ||
        std::ranges::count(choices, i, &Choice::frame) == 0)
      return;
    warped[i] = i == made ? Warp(relief, tilt)
                          : Warp(ReliefOf(frames[i], request), tilt);
  });
  double covered = 0;
  double unseen = 0;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Warped& source = warped[choices[i].frame];
    baked.eye.push_back(choices[i].mirrored ? Mirrored(source.frame)
                                            : source.frame);
    baked.eye.back().heading = request.settings.eye_headings[i];
    covered += source.covered;
    unseen += source.unseen;
  }
  baked.facts.unseen = covered > 0 ? static_cast<float>(unseen / covered) : 0;
}

void Explain(DepthBasis basis, PoseFacts& facts) {
  if (basis == DepthBasis::kMended) {
    facts.notes.emplace_back(
        "part of the depth is missing or makes no sense, and is estimated");
  } else if (basis == DepthBasis::kNormals) {
    facts.notes.emplace_back(
        "with no usable depth, the normals give the shape");
  } else if (basis == DepthBasis::kOutline) {
    facts.warnings.emplace_back(
        "with no depth, the outline is rounded into a body, which is a guess; "
        "add `depth`");
  }
}

}  // namespace

PoseResult BakeRelief(std::span<const Frame> frames,
                      const PoseRequest& request) {
  const StageTimer timer("relief");
  const size_t facing = NearestFrame(frames, Degrees(180), ShowsSomething);
  Relief relief = ReliefOf(frames[facing], request);
  PoseResult result;
  PoseFacts& facts = result.baked.facts;
  facts.ground = relief.ground;
  facts.fit = MeasureFit(Warp(relief, request.calibration.tilt).frame,
                         relief.view.frame)
                  .iou;
  Explain(relief.basis, facts);
  if (request.want_frames)
    DrawFrames(frames, facing, relief, request, result.baked);
  if (request.want_model)
    result.model = MakeShell(std::move(relief), request.settings.voxel);
  return result;
}

}  // namespace eyebake
