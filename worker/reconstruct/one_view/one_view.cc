#include "worker/reconstruct/one_view/one_view.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/cameras/ground_lines.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/one_view/evidence.h"
#include "worker/reconstruct/one_view/hidden_paint.h"
#include "worker/reconstruct/one_view/massing.h"
#include "worker/reconstruct/one_view/sharpen.h"
#include "worker/reconstruct/one_view/straighten.h"
#include "worker/reconstruct/prior/network.h"
#include "worker/reconstruct/quality.h"
#include "worker/reconstruct/relief/relief.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/texture.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// The prior's distances are kept within these, in cells.
constexpr float kDeepest = -1.5F;
constexpr float kFarthest = 4;
// How far the solid may grow to fill the outline, if the artist has shaped it.
constexpr float kSteeredGrowth = 1;

// A picture with its depth mended, and the height of its ground if that tells
// it.
struct Picture {
  View view;
  std::optional<float> ground;
};

Picture Place(const Frame& frame, const ShapeRequest& request) {
  View view = PlaceView(frame, request.calibration);
  view.camera = Camera(Degrees(180), view.camera.tilt);
  if (view.depth.empty() && frame.normal.empty()) return {std::move(view)};
  Relief relief = MakeRelief(view, request.settings.kind);
  if (relief.basis != DepthBasis::kOutline)
    return {std::move(relief.view), relief.ground};
  view.depth = {};
  return {std::move(view)};
}

// Smoke and glow are mostly translucent, and stand on nothing.
bool IsMatter(const Image<Rgba>& color) {
  constexpr double kLeastSolid = 0.7;
  return SolidArea(color) >=
         kLeastSolid * std::ranges::count_if(color.pixels(), [](Rgba pixel) {
           return pixel.a >= 32;
         });
}

Site SiteOf(const View& view, const ShapeRequest& request) {
  if (std::optional<Site> site = request.calibration.site) {
    if (site->moves_pivot) site->centre = {0, 0};
    return *site;
  }
  return FindSite(view.frame, view.camera.tilt, {.pivot_stated = true},
                  !view.depth.empty());
}

// With nothing to go by, the footprint's middle is put on the turning axis.
float GroundOf(const Picture& picture, const Site& site,
               const ShapeRequest& request) {
  if (picture.ground) return *picture.ground;
  if (request.settings.kind == UnitKind::kBuilding) return 0;
  return request.ground.value_or(
      -site.centre.y / std::max<float>(Cos(picture.view.camera.tilt), 0.1F));
}

struct Guess {
  Field distances;
  float doubt = 0;
};

std::optional<Guess> AskPrior(const View& view, const Site& site,
                              const Grid& grid, bool is_building) {
  const StageTimer timer("prior");
  const Evidence evidence = GatherEvidence(view, site, grid, is_building);
  if (evidence.voxels.empty()) return std::nullopt;
  const std::vector<float> logits = PredictOccupancy(evidence, Prior::kOneView);
  Guess guess{Field(grid, kFarthest), Doubt(evidence.voxels, logits)};
  for (size_t i = 0; i < logits.size(); ++i)
    guess.distances[evidence.voxels[i]] =
        glm::clamp(-logits[i] / kLogitsPerPixel, kDeepest, kFarthest);
  if (is_building) Straighten(grid, guess.distances);
  return guess;
}

bool operator==(const Massing& a, const Massing& b) {
  return a.wall_height == b.wall_height && a.footprint == b.footprint &&
         a.roof == b.roof;
}

}  // namespace

std::optional<Model> ReconstructOneView(const Frame& frame,
                                        const ShapeRequest& request,
                                        PoseFacts& facts) {
  // Past these, a picture says too little of depth or of height.
  constexpr Degrees kLeastTilt(10);
  constexpr Degrees kMostTilt(75);
  const ShapeSettings& settings = request.settings;
  const bool is_building = settings.kind == UnitKind::kBuilding;
  const Degrees tilt = request.calibration.tilt;
  if (tilt < kLeastTilt || tilt > kMostTilt ||
      (!is_building && !IsMatter(frame.color)))
    return std::nullopt;

  const Picture own = Place(frame, request);
  const CleanArt other =
      request.shared ? Clean({{*request.shared}}) : CleanArt();
  const Picture shared =
      other.distinct.empty() ? own : Place(other.frames[0], request);
  const Site site = SiteOf(shared.view, request);
  const float ground = GroundOf(shared, site, request);
  const Grid grid(shared.view, site, ground);
  // What never turns is more like a building than like a corpse.
  std::optional<Guess> guess =
      AskPrior(shared.view, site, grid, request.calibration.site.has_value());
  if (!guess) return std::nullopt;

  const StageTimer timer("one view");
  const Massing guessed = MeasureMassing(grid, guess->distances);
  Massing massing = Overruled(guessed, settings);
  Reshape(grid, massing, guess->distances);
  Model model{
      .volume = Sharpen(own.view, grid, guess->distances,
                        massing == guessed ? 2 * kFarthest : kSteeredGrowth,
                        settings.voxel),
      .heading = frame.heading,
      .has_back = request.calibration.site.has_value()};
  if (model.volume.empty()) return std::nullopt;
  const Surface surface = ExtractSurface(model.volume);
  model.textures = {MakeTexture(own.view, surface)};
  std::ranges::move(PaintHiddenSides(model.textures[0], grid, surface),
                    std::back_inserter(model.textures));
  facts.fit = MeasureFit(surface, {&own.view, 1}).iou;
  facts.quality =
      ExpectedIouOfOneView(guess->doubt, facts.fit, own.ground.has_value());
  facts.ground = ground;
  massing.pixels =
      std::ranges::count_if(shared.view.frame.color.pixels(), &Rgba::a);
  if (is_building) facts.massing = massing;
  return model;
}

}  // namespace eyebake
