#include "worker/reconstruct/one_view/one_view.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/one_view/evidence.h"
#include "worker/reconstruct/one_view/fit_blocks.h"
#include "worker/reconstruct/one_view/grounded.h"
#include "worker/reconstruct/one_view/hidden_paint.h"
#include "worker/reconstruct/one_view/massing.h"
#include "worker/reconstruct/one_view/sharpen.h"
#include "worker/reconstruct/prior/network.h"
#include "worker/reconstruct/relief/relief.h"
#include "worker/reconstruct/relief/relief_models.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/texture.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr float kLeastQuality = 0.7F;
// Of a cell that the prior is not asked about.
constexpr float kLeastLogit = -12;
// In cells: how far the solid may grow to fill the outline.
constexpr float kMostGrowth = 8;
// The same if the artist has shaped it.
constexpr float kSteeredGrowth = 1;

// A picture with its depth mended, and the height of its ground if that tells
// it.
struct PlacedFrame {
  View view;
  std::optional<float> ground;
};

PlacedFrame Place(const Frame& frame, const ShapeRequest& request) {
  View view = PlaceView(frame, request.calibration);
  view.camera = Camera(Degrees(180), view.camera.tilt);
  if (view.depth.empty() && frame.normal.empty()) return {std::move(view)};
  Relief relief = MakeRelief(view, request.settings.kind);
  if (relief.basis != DepthBasis::kOutline)
    return {std::move(relief.view), relief.ground};
  view.depth = {};
  return {std::move(view)};
}

struct Guess {
  Distance solid;
  float doubt = 0;
};

// What is built is made of blocks, and anything else is as the prior has it.
std::optional<Guess> GuessSolid(const View& view, const Site& site,
                                const SiteGrid& grid, bool is_built) {
  std::optional<StageTimer> timer(std::in_place, "prior");
  const Evidence evidence = GatherEvidence(view, site, grid, is_built);
  if (evidence.voxels.empty()) return std::nullopt;
  const std::vector<float> logits = PredictOccupancy(evidence, Prior::kOneView);
  const float doubt = Uncertainty(evidence.voxels, logits);
  Field field(grid, kLeastLogit);
  for (size_t i = 0; i < logits.size(); ++i)
    field[evidence.voxels[i]] = std::max(logits[i], kLeastLogit);
  timer.emplace("blocks");
  const std::vector<Block> blocks =
      is_built ? FitBlocks(view, grid, field) : std::vector<Block>();
  if (blocks.empty())
    return Guess{[field](glm::vec3 point) {
                   return -field.Sample(point) / kLogitsPerPixel;
                 },
                 doubt};
  return Guess{[blocks](glm::vec3 point) { return DistanceTo(blocks, point); },
               doubt};
}

// From all round. The factors are least-squares fits, on drawn buildings.
float ExpectedIou(float doubt, float fit) {
  return glm::clamp(1 - 0.3F * doubt - 2 * (1 - fit), 0.0F, 0.98F);
}

bool operator==(const Massing& a, const Massing& b) {
  return a.wall_height == b.wall_height && a.footprint == b.footprint &&
         a.roof == b.roof;
}

}  // namespace

std::optional<Reconstruction> ReconstructOneView(const Frame& frame,
                                                 const ShapeRequest& request) {
  // Past these, a picture says too little of depth or of height.
  constexpr Degrees kLeastTilt(10);
  constexpr Degrees kMostTilt(75);
  const ShapeSettings& settings = request.settings;
  const bool is_building = settings.kind == UnitKind::kBuilding;
  const Degrees tilt = request.calibration.tilt;
  if (tilt < kLeastTilt || tilt > kMostTilt) return std::nullopt;

  const PlacedFrame own = Place(frame, request);
  const CleanArt other =
      request.shared ? Clean({{*request.shared}}) : CleanArt();
  const PlacedFrame shared =
      other.distinct.empty() ? own : Place(other.frames[0], request);
  Site site = request.calibration.site.value_or(Site());
  if (site.moves_pivot) site.centre = {0, 0};
  const float ground = shared.ground.value_or(request.ground.value_or(0));
  const SiteGrid grid(shared.view, site, ground);
  std::optional<Guess> guess =
      GuessSolid(shared.view, site, grid, is_building || !shared.ground);
  if (!guess) return std::nullopt;

  const StageTimer timer("one view");
  const Massing guessed = MeasureMassing(grid, guess->solid);
  Massing massing = Overruled(guessed, settings);
  // A guess that has merely been pinned changes nothing.
  const bool is_steered = !(massing == guessed);
  if (is_steered)
    guess->solid = Reshaped(grid, massing, std::move(guess->solid));
  Model model{.volume = Sharpen(own.view, grid, guess->solid,
                                is_steered ? kSteeredGrowth : kMostGrowth,
                                settings.voxel),
              .heading = frame.heading,
              .has_back = is_building};
  model.volume = Grounded(model.volume, ground);
  if (model.volume.empty()) return std::nullopt;
  const Surface surface = ExtractSurface(model.volume);
  model.textures = {MakeTexture(own.view, surface)};
  std::ranges::move(PaintHiddenSides(model.textures[0], grid, surface),
                    std::back_inserter(model.textures));
  Reconstruction result;
  auto& [facts, pose] = result;
  if (own.ground) {
    pose = MakeReliefModels({&frame, 1}, request, facts);
    pose.models.erase(pose.models.begin(),
                      pose.models.begin() + pose.first_drawn);
    pose.first_drawn = is_building ? 0 : 1;
  }
  pose.models.insert(pose.models.begin(), std::move(model));
  facts.fit = MeasureFit(surface, {&own.view, 1}).iou;
  facts.quality = ExpectedIou(guess->doubt, facts.fit);
  if (facts.quality < kLeastQuality && !is_building && !own.ground)
    return std::nullopt;
  if (facts.quality < kLeastQuality && is_building) {
    facts.warnings.emplace_back(
        "its `quality` is low, because one picture leaves much of its shape "
        "open; check `pivot` and `tilt`, or set `wall_height`, `footprint` and "
        "`roof`");
  }
  facts.ground = ground;
  facts.has_back = is_building;
  massing.pixels =
      std::ranges::count_if(shared.view.frame.color.pixels(), &Rgba::a);
  if (is_building) facts.massing = massing;
  return result;
}

}  // namespace eyebake
