#include "worker/reconstruct/parts/billboard.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <utility>

#include "worker/reconstruct/parts/ray_votes.h"
#include "worker/reconstruct/relief/relief_models.h"
#include "worker/views/mask.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

Mask Covered(const Frame& frame) {
  return MapPixels(frame.color,
                   [](Rgba pixel) -> uint8_t { return pixel.a > 0; });
}

// Each model costs a pass of the renderer, so sparks go with the largest puff.
std::vector<Frame> SplitPuffs(const Frame& frame) {
  constexpr size_t kMostPuffs = 4;
  constexpr size_t kSparksToAPuff = 8;
  std::vector<Blob> blobs = FindBlobs(Dilated(Covered(frame), 1));
  std::ranges::stable_sort(blobs, std::greater(), &Blob::size);
  Mask rest = Covered(frame);
  std::vector<Frame> puffs;
  for (size_t i = 1; i < std::min(blobs.size(), kMostPuffs); ++i) {
    if (kSparksToAPuff * blobs[i].size() < blobs[0].size()) break;
    Mask own(rest.width(), rest.height());
    for (const glm::ivec2 at : blobs[i])
      std::swap(own(at.x, at.y), rest(at.x, at.y));
    puffs.push_back(CutOut(frame, own));
  }
  if (!blobs.empty()) puffs.push_back(CutOut(frame, rest));
  return puffs;
}

// On the image.
glm::vec2 Centroid(const Image<Rgba>& color) {
  glm::dvec3 sum(0);
  ForEachPixel(color, [&](int x, int y) {
    sum += glm::dvec3(x + 0.5, y + 0.5, 1) * static_cast<double>(color(x, y).a);
  });
  return glm::dvec2(sum) / sum.z;
}

std::vector<Model> StandUp(Frame puff, const RayVotes& votes,
                           const Calibration& calibration,
                           std::optional<float> ground) {
  const Degrees heading = puff.heading;
  const glm::vec2 centre = Centroid(puff.color);
  const std::optional<float> w = votes.MostMarked(puff, centre);
  puff.depth = {};
  puff.normal = {};
  View view = PlaceView(std::move(puff), calibration);
  const glm::vec2 offset = centre - view.frame.pivot;
  // As for a relief, its picture faces +y. With nothing to go by, it is on the
  // upright plane through the axis.
  const Camera seen(Degrees(180), view.camera.tilt, 1, view.camera.convergence);
  const auto slope = static_cast<float>(Sin(seen.tilt) / Cos(seen.tilt));
  glm::vec3 place = seen.UnitFromFrame({offset, w.value_or(offset.y * slope)});
  const Rect bounds = CoveredBounds(view.frame.color);
  const float below = static_cast<float>(bounds.y + bounds.height) - centre.y;
  if (ground) place.z = std::max(place.z, *ground + below);

  view.camera = Camera(Degrees(180), Degrees(0));
  const glm::vec3 level = view.camera.FrameFromUnit(place);
  // Whole pixels keep it sharp.
  view.frame.pivot = glm::round(centre - glm::vec2(level));
  const Image<float> depth = MapPixels(view.frame.color, [&](Rgba pixel) {
    return pixel.a > 0 ? std::round(level.z) : kNoDepth;
  });
  view.depth = depth;
  return ModelsOfRelief({.view = std::move(view),
                         .back = depth,
                         .hidden = {depth.width(), depth.height(), kNoDepth},
                         .ground = std::numeric_limits<float>::lowest()},
                        /*voxel=*/1, heading);
}

}  // namespace

std::vector<Model> MakeBillboards(std::span<const Frame> frames,
                                  const Calibration& calibration,
                                  std::optional<float> ground) {
  RayVotes votes(calibration);
  // A small puff is never drawn in quite the same place twice.
  constexpr int kSlack = 2;
  for (const Frame& frame : frames) {
    const Frame padded{.heading = frame.heading,
                       .pivot = frame.pivot + float{kSlack},
                       .color = frame.color.Crop(
                           {-kSlack, -kSlack, frame.color.width() + 2 * kSlack,
                            frame.color.height() + 2 * kSlack})};
    if (!frame.color.empty())
      votes.Add(padded, Dilated(Covered(padded), kSlack));
  }
  std::vector<std::vector<Model>> of_frame(frames.size());
  tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
    for (Frame& puff : SplitPuffs(frames[i])) {
      std::ranges::move(StandUp(std::move(puff), votes, calibration, ground),
                        std::back_inserter(of_frame[i]));
    }
    if (of_frame[i].empty())
      of_frame[i].push_back({.heading = frames[i].heading});
  });
  std::vector<Model> models;
  for (std::vector<Model>& some : of_frame)
    std::ranges::move(some, std::back_inserter(models));
  return models;
}

}  // namespace eyebake
