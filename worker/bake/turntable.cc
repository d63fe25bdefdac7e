#include "worker/bake/turntable.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/bake/draw/palette.h"
#include "worker/bake/draw/redraw.h"
#include "worker/bake/draw/skin.h"

namespace eyebake {
namespace {

constexpr float kFinestVoxel = 0.25f;
constexpr float kCoarsestVoxel = 16;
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

ShapeOptions ShapeOptionsFor(const PoseRequest& request) {
  const PoseSettings& settings = request.settings;
  const bool floats =
      settings.kind == UnitKind::kFlyer || settings.kind == UnitKind::kHover;
  return {.voxel = settings.voxel,
          .underside = settings.underside.value_or(floats ? Underside::kRound
                                                          : Underside::kCut),
          .seat = request.seat,
          .depth_is_estimated = !request.calibration.depth_code ||
                                settings.method == Method::kHull};
}

absl::StatusOr<PoseResult> BakeTurntable(std::vector<View> views,
                                         const PoseRequest& request) {
  const float voxel = request.settings.voxel;
  const bool in_range = voxel >= kFinestVoxel && voxel <= kCoarsestVoxel;
  if (!in_range) {
    return InvalidArgument("`voxel` is {}; it must be from {} to {}", voxel,
                           kFinestVoxel, kCoarsestVoxel);
  }
  const ShapeOptions options = ShapeOptionsFor(request);
  ASSIGN_OR_RETURN(Shape shape, BuildShape(views, options));

  std::optional<StageTimer> timer(std::in_place, "skin");
  const Skin skin = BuildSkin(shape.volume);
  PoseResult result;
  result.baked.facts.symmetry = shape.symmetry;
  if (!skin.points.empty()) {
    result.baked.facts.ground =
        std::ranges::min(skin.points, {}, [](glm::vec3 point) {
          return point.z;
        }).z;
  }

  timer.emplace("colour");
  // What a view shows must be judged by the shape itself where that may stray
  // from the depth: if the depth is a guess, or the voxels are large.
  if (options.depth_is_estimated || voxel > kFaithfulVoxel) {
    for (View& view : views) view.depth = {};
  }
  const auto palette =
      std::make_shared<const Palette>(views, skin, shape.mirror);
  views.clear();

  timer.emplace("redraw");
  if (request.want_frames)
    DrawEyeFrames(skin, *palette, request.settings, result.baked);
  if (request.want_model) {
    result.model = Model{std::move(shape.volume),
                         [palette](glm::vec3 point, glm::vec3 normal) {
                           return palette->PaintAt(point, normal);
                         }};
  }
  return result;
}

}  // namespace eyebake
