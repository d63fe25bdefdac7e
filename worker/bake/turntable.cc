#include "worker/bake/turntable.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "common/stopwatch.h"
#include "worker/bake/draw/palette.h"
#include "worker/bake/draw/redraw.h"
#include "worker/bake/draw/skin.h"
#include "worker/bake/views/prepare.h"

namespace eyebake {
namespace {

constexpr float kFaithfulVoxel = 2;

// The heading that is drawn for an eye frame; the frame may be its mirror
// image.
struct Source {
  int drawing = 0;
  bool mirrored = false;
};

void DrawEyeFrames(const Skin& skin, const Palette& palette,
                   const PoseSettings& settings, BakedPose& baked) {
  std::vector<Degrees> headings;
  std::vector<Source> sources;
  for (const Degrees wanted : settings.eye_headings) {
    constexpr double kSame = 1e-3;
    const bool mirrored =
        settings.mirror && Wrapped(wanted).value() > 180 + kSame;
    const Degrees heading = mirrored ? -wanted : wanted;
    const auto known = std::ranges::find_if(headings, [&](Degrees other) {
      return std::abs(Turn(other, heading).value()) < kSame;
    });
    sources.push_back({static_cast<int>(known - headings.begin()), mirrored});
    if (known == headings.end()) headings.push_back(heading);
  }

  std::vector<Redrawn> drawings(headings.size());
  tbb::enumerable_thread_specific<Raster> rasters;
  tbb::parallel_for(size_t{0}, headings.size(), [&](size_t i) {
    drawings[i] = Redraw(skin, palette, Camera(headings[i], settings.eye_tilt),
                         rasters.local());
  });
  rasters.clear();

  baked.eye.resize(sources.size());
  tbb::parallel_for(size_t{0}, sources.size(), [&](size_t i) {
    const Frame& frame = drawings[sources[i].drawing].frame;
    baked.eye[i] = sources[i].mirrored ? Mirrored(frame) : frame;
    baked.eye[i].heading = settings.eye_headings[i];
  });
  Area area;
  for (const Source source : sources)
    area = area + drawings[source.drawing].area;
  baked.facts.unseen = area.covered > 0 ? area.unseen / area.covered : 0;
}

}  // namespace

PoseResult DrawTurntable(Solid solid, std::vector<View> views,
                         const PoseRequest& request) {
  std::optional<StageTimer> timer(std::in_place, "colour");
  const Skin& skin = solid.skin;
  PoseResult result;
  PoseFacts& facts = result.baked.facts;
  facts.fit = solid.fit.iou;
  facts.symmetry = solid.shape.symmetry;
  facts.ground = std::ranges::min(skin.points, {}, [](glm::vec3 point) {
                   return point.z;
                 }).z;

  // What a view shows must be judged by the shape itself where that may stray
  // from the depth: if the depth is a guess, or the voxels are large.
  if (solid.depth == DepthUse::kAll &&
      request.settings.voxel <= kFaithfulVoxel) {
    for (View& view : views) {
      view.depth = DecodeDepth(view.frame, request.calibration);
    }
  }
  const auto palette =
      std::make_shared<const Palette>(views, skin, solid.shape.mirror);
  views.clear();

  timer.emplace("redraw");
  if (request.want_frames)
    DrawEyeFrames(skin, *palette, request.settings, result.baked);
  if (request.want_model) {
    result.model = Model{std::move(solid.shape.volume),
                         [palette](glm::vec3 point, glm::vec3 normal) {
                           return palette->PaintAt(point, normal);
                         }};
  }
  return result;
}

}  // namespace eyebake
