#include "worker/bake/relief/bake_relief.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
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

void DrawFrames(std::span<const Frame> frames, const PoseRequest& request,
                BakedPose& baked) {
  const std::vector<Choice> choices = ChooseFrames(frames, request.settings);
  std::vector<Warped> warped(frames.size());
  tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
    if (!ShowsSomething(frames[i]) ||
        std::ranges::count(choices, i, &Choice::frame) == 0)
      return;
    warped[i] = Warp(MakeRelief(PlaceView(frames[i], request.calibration)),
                     request.settings.eye_tilt);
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

}  // namespace

PoseResult BakeRelief(std::span<const Frame> frames,
                      const PoseRequest& request) {
  const StageTimer timer("relief");
  PoseResult result;
  if (request.want_frames) DrawFrames(frames, request, result.baked);
  const Frame& facing =
      frames[NearestFrame(frames, Degrees(180), ShowsSomething)];
  Relief relief = MakeRelief(PlaceView(facing, request.calibration));
  result.baked.facts.ground = relief.ground;
  if (request.want_model)
    result.model = MakeShell(std::move(relief), request.settings.voxel);
  return result;
}

}  // namespace eyebake
