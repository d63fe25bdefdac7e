#include "worker/reconstruct/prior/refine.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/reconstruct/prior/network.h"
#include "worker/reconstruct/prior/voxel_set.h"
#include "worker/reconstruct/shape/components.h"
#include "worker/reconstruct/shape/outline.h"

namespace eyebake {
namespace {

// About 130 px tall for a figure, and 100 px long for a van.
constexpr size_t kMostVoxels = 300'000;
// In pixels: how far the shape may pass the hull, whose outlines are rounded.
constexpr float kTrespass = 0.3F;
// The distance at a voxel that must be inside, which makes a line of them most
// of a pixel wide.
constexpr float kThinPart = -0.3F;

// A signed distance in pixels for each voxel.
using Distances = std::vector<float>;

// Each pixel of the art shows something. Where its ray meets nothing, its
// likeliest voxel is let in (after Kolev and Cremers, 2008).
void FillOutlines(std::span<const View> views, const Evidence& evidence,
                  Distances& distances) {
  // A voxel this near the surface is a rounding away from filling the pixel.
  constexpr float kNearlyFilled = 0.35F;
  constexpr float kJustInside = -0.1F;
  for (const View& view : views) {
    const Image<float> coverage = Coverage(view.frame.color);
    const std::span<const float> art = coverage.pixels();
    const std::vector<int> pixels = PixelsOf(evidence.voxels, view);
    std::vector<int> likeliest(art.size(), -1);
    for (int i = 0; i < std::ssize(pixels); ++i) {
      int& best = likeliest[pixels[i]];
      if (best < 0 || distances[i] < distances[best]) best = i;
    }
    for (size_t pixel = 0; pixel < art.size(); ++pixel) {
      const int best = likeliest[pixel];
      if (best < 0 || art[pixel] < 0.5F ||
          evidence.clearances[best] >= kTrespass)
        continue;
      distances[best] =
          distances[best] > kNearlyFilled
              ? kThinPart
              : std::min(distances[best],
                         std::max(evidence.clearances[best], kJustInside));
    }
  }
}

// Those that share a face or an edge, which the mesher joins.
void ForEachNeighbour(const VoxelSet& voxels, int number, auto visit) {
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 step = glm::ivec3(i / 9, i / 3 % 3, i % 3) - 1;
    if (i == 13 || step.x * step.y * step.z != 0) continue;
    if (const int other = voxels.Find(voxels[number] + step); other >= 0)
      visit(other);
  }
}

// Each voxel's piece. One that is outside is alone in its own.
std::vector<int> FindPieces(const VoxelSet& voxels,
                            const Distances& distances) {
  std::vector<std::pair<int, int>> links;
  for (int i = 0; i < std::ssize(distances); ++i) {
    if (distances[i] >= 0) continue;
    // Most of a body is joined through the voxel below alone.
    const int below = voxels.Find(voxels[i] - glm::ivec3(0, 0, 1));
    if (below >= 0 && distances[below] < -1) {
      links.emplace_back(below, i);
      continue;
    }
    ForEachNeighbour(voxels, i, [&](int other) {
      if (distances[other] < 0) links.emplace_back(other, i);
    });
  }
  return FindComponents(distances.size(), links, [](int, int) { return true; });
}

// A unit is nearly always one piece. Each loose one is tied to the largest by
// the likeliest path (Dijkstra's), and dropped if it is a speck and none is
// likely.
void JoinPieces(const VoxelSet& voxels, Distances& distances) {
  // A path costs its distances outside the shape, and this much a step.
  constexpr float kPerStep = 0.1F;
  constexpr float kDearestPath = 6;
  constexpr float kDearestWhisker = 0.25F;
  constexpr int kLargestSpeck = 8;
  const std::vector<int> piece = FindPieces(voxels, distances);
  std::vector<int> sizes(piece.size());
  for (size_t i = 0; i < piece.size(); ++i)
    sizes[piece[i]] += distances[i] < 0 ? 1 : 0;
  const auto largest = std::ranges::max_element(sizes) - sizes.begin();

  std::vector<std::vector<int>> members(piece.size());
  for (int i = 0; i < std::ssize(piece); ++i) {
    if (distances[i] < 0) members[piece[i]].push_back(i);
  }
  std::vector<float> costs(piece.size(), kDearestPath);
  std::vector<int> previous(piece.size(), -1);
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto expand = [&](int from) {
    ForEachNeighbour(voxels, from, [&](int to) {
      const float cost = costs[from] + kPerStep + std::max(distances[to], 0.0F);
      if (cost >= costs[to]) return;
      costs[to] = cost;
      previous[to] = from;
      open.emplace(cost, to);
    });
  };
  const auto join = [&](int which) {
    for (const int i : members[which]) costs[i] = 0;
    for (const int i : std::exchange(members[which], {})) {
      if (distances[i] > -Volume::kBand) expand(i);
    }
  };
  auto loose = std::ranges::count_if(sizes, std::identity()) - 1;
  if (loose <= 0) return;
  for (join(largest); loose > 0 && !open.empty();) {
    const auto [cost, reached] = open.top();
    open.pop();
    if (cost > costs[reached]) continue;
    if (members[piece[reached]].empty()) {
      expand(reached);
      continue;
    }
    // A stray pixel of the art would hang under the unit on a whisker.
    int root = reached;
    while (costs[root] > 0) root = previous[root];
    if (members[piece[reached]].size() <= kLargestSpeck &&
        cost > kDearestWhisker && voxels[reached].z < voxels[root].z - 1)
      continue;
    for (int i = reached; costs[i] > 0; i = previous[i])
      distances[i] = std::min(distances[i], kThinPart);
    join(piece[reached]);
    --loose;
  }
  for (const std::vector<int>& rest : members) {
    if (rest.size() > kLargestSpeck) continue;
    for (const int i : rest) distances[i] = 1;
  }
}

}  // namespace

std::optional<RefinedShape> Refine(std::span<const View> views,
                                   const Estimates& estimates,
                                   const ShapeOptions& options) {
  const Volume& rough = estimates.shape.volume;
  if (options.voxel > 1 || options.underside == Underside::kKeep ||
      rough.BandVoxels() * options.voxel * options.voxel > kMostVoxels)
    return std::nullopt;
  const StageTimer timer("prior");
  const Evidence evidence = GatherEvidence(views, estimates, kMostVoxels);
  if (evidence.voxels.empty()) return std::nullopt;

  const std::vector<float> logits =
      PredictOccupancy(evidence, Prior::kTurntable);
  Distances distances(logits.size());
  for (size_t i = 0; i < logits.size(); ++i)
    distances[i] = std::max(-logits[i] / kLogitsPerPixel,
                            evidence.clearances[i] - kTrespass);
  const VoxelSet voxels(evidence.voxels);
  FillOutlines(views, evidence, distances);
  JoinPieces(voxels, distances);
  for (size_t i = 0; options.seat && i < distances.size(); ++i)
    distances[i] = std::max(distances[i], *options.seat - voxels[i].z - 0.5F);
  const Volume volume = voxels.ToVolume(distances);
  return RefinedShape{
      options.voxel == 1
          ? volume
          : Volume::FromDistance(
                options.voxel, voxels.low(), voxels.high(),
                [&](glm::vec3 point) { return volume.Sample(point); }),
      Uncertainty(evidence.voxels, logits)};
}

}  // namespace eyebake
