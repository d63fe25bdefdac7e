#include "worker/reconstruct/prior/evidence.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "worker/model/column_sampler.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/carve.h"
#include "worker/reconstruct/shape/outline.h"
#include "worker/reconstruct/stereo/descriptors.h"

namespace eyebake {
namespace {

enum Feature {
  // By the outlines.
  kClearance,
  kSecondClearance,
  kMeanClearance,
  kDepthInHull,
  kMirrorClearance,
  // By the rays through the voxel: how few others could fill their pixels, and
  // how much of the hull lies before it.
  kMostNeed,
  kMeanNeed,
  kNeedOverShape,
  kLeastCover,
  kMeanCover,
  // By the colours.
  kLeastMismatch,
  kMeanMismatch,
  kExcessMismatch,
  kEdges,
  kBrightness,
  kLeastAlpha,
  // By the engine's rules.
  kShape,
  kMirrorShape,
  kVote,
  kMirrorVote,
  kNearGround,
  kHeight,
  kNearMirror,
  // The same for every voxel.
  kHasVotes,
  kTilt,
  kStep,
  kWidestGap,
  kFloats,
  kSoftEdges,
  kSymmetry,
  kSize,
  kFewViews,
};
static_assert(kFewViews + 1 == Evidence::kFeatures);

// In pixels. The surface needs voxels on both its sides.
constexpr float kMargin = 0.7F;
// More views than this tell nothing new of colours and rays.
constexpr size_t kMostViews = 12;

glm::vec3 Centre(glm::ivec3 voxel) { return glm::vec3(voxel) + 0.5F; }

void ListVoxels(const Volume& hull, size_t most, Evidence& evidence) {
  std::vector<float> column;
  for (int y = hull.low().y; y < hull.high().y; ++y) {
    for (int x = hull.low().x; x < hull.high().x; ++x) {
      const Volume::Extent extent = hull.ColumnExtent(x, y);
      column.resize(extent.size());
      hull.ReadColumn(x, y, extent.low, column);
      for (int i = 0; i < extent.size(); ++i) {
        if (column[i] >= kMargin) continue;
        evidence.voxels.emplace_back(x, y, extent.low + i);
        evidence.clearances.push_back(column[i]);
      }
    }
    if (evidence.voxels.size() > most) return void(evidence = {});
  }
}

void AddOutlines(std::span<const ViewField> fields, glm::vec3 point,
                 glm::vec3 mirrored, std::span<float> row) {
  constexpr float kFar = 3;
  TwoLargest largest;
  float in_mirror = ViewField::kNowhere;
  float sum = 0;
  for (const ViewField& field : fields) {
    const float clearance = field.OutlineClearance(point);
    largest.Add(clearance);
    sum += std::max(clearance, -kFar);
    if (field.lacks_twin)
      in_mirror = std::max(in_mirror, field.OutlineClearance(mirrored));
  }
  row[kClearance] = std::max(largest.first, -1.5F);
  row[kSecondClearance] = std::max(largest.second, -kFar) / 2;
  row[kMeanClearance] = 2 * sum / (kFar * fields.size()) + 1;
  row[kDepthInHull] = std::max(largest.first, -2 * kFar) / kFar;
  row[kMirrorClearance] = glm::clamp(in_mirror, -kFar, kFar) / 2;
}

// Sets a feature to the volume's distance at each voxel, or at its image in
// `mirror`.
void AddDistances(const Volume& volume, const Mirror* mirror, Feature feature,
                  Evidence& evidence) {
  const std::span voxels = evidence.voxels;
  for (size_t i = 0; i < voxels.size();) {
    const glm::vec3 foot = Centre(voxels[i]);
    const ColumnSampler line(volume, mirror ? mirror->Point(foot) : foot);
    for (const glm::ivec2 column = voxels[i];
         i < voxels.size() && glm::ivec2(voxels[i]) == column; ++i)
      evidence.features(feature, i) =
          line.At(Centre(voxels[i]).z) / Volume::kBand;
  }
}

void AddPlace(const Volume& shape, glm::vec3 point, std::span<float> row) {
  const float height = point.z - shape.low().z * shape.voxel();
  row[kNearGround] = glm::clamp(1 - height / 4, -1.0F, 1.5F);
  row[kHeight] = glm::clamp(
      2 * height / ((shape.high().z - shape.low().z + 1) * shape.voxel()) - 1,
      -1.5F, 1.5F);
  row[kNearMirror] = 1 - Squashed(std::abs(point.x), 4);
}

// What one view shows of each voxel.
struct Projection {
  Projection(const View& view, const Evidence& evidence)
      : view(&view),
        pixels(PixelsOf(evidence.voxels, view)),
        rays(view.frame.color.pixels().size()) {
    const DescriptorMap map(view, /*cell=*/1);
    for (size_t i = 0; i < pixels.size(); ++i) {
      const glm::vec3 point = Centre(evidence.voxels[i]);
      descriptors.push_back(map.At(point));
      depths.push_back(view.camera.FrameDirection(point).z);
      if (evidence.clearances[i] > 0) continue;
      Ray& ray = rays[pixels[i]];
      ray.front = std::min(ray.front, depths[i]);
      ++ray.in_hull;
      if (evidence.features.row(i)[kShape] < 0) ++ray.in_shape;
    }
  }

  // How much of the hull lies before the voxel, in pixels.
  float Cover(size_t i) const {
    return std::max(depths[i] - rays[pixels[i]].front, 0.0F);
  }

  struct Ray {
    float front = std::numeric_limits<float>::max();
    float in_hull = 0;
    float in_shape = 0;
  };

  const View* view;
  std::vector<int> pixels;
  std::vector<float> depths;
  std::vector<Descriptor> descriptors;
  std::vector<Ray> rays;
};

// How much each pixel differs from its neighbours, from 0 to 1.
Image<float> Edges(const Image<Rgba>& color) {
  Image<float> edges(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    float sum = 0;
    ForEachAround(color, x, y, 1, [&](int u, int v) {
      const glm::vec3 step =
          glm::abs(Channels(color(u, v)) - Channels(color(x, y)));
      if (IsSolid(color(u, v))) sum += step.r + step.g + step.b;
    });
    edges(x, y) = Squashed(sum, 300);
  });
  return edges;
}

void AddRays(std::span<const Projection> projections, Activations& features) {
  const float share = 1.0F / projections.size();
  for (const Projection& seen : projections) {
    const Image<Rgba>& color = seen.view->frame.color;
    const Image<float> edges = Edges(color);
    for (int i = 0; i < features.height(); ++i) {
      const std::span<float> row = features.row(i);
      const Rgba pixel = color.pixels()[seen.pixels[i]];
      const Projection::Ray& ray = seen.rays[seen.pixels[i]];
      const float alpha = pixel.a / 255.0F;
      const float need = 2 * alpha * (1 - Squashed(ray.in_hull, 4));
      const float bare = 1 - Squashed(seen.Cover(i), 4);
      row[kMostNeed] = std::max(row[kMostNeed], need);
      row[kMeanNeed] += share * need;
      row[kNeedOverShape] = std::max(
          row[kNeedOverShape], 2 * alpha * (1 - Squashed(ray.in_shape, 1)));
      row[kLeastCover] = std::max(row[kLeastCover], bare);
      row[kMeanCover] += 2 * share * bare;
      row[kEdges] += 2 * share * edges.pixels()[seen.pixels[i]];
      row[kBrightness] += share * (pixel.r + pixel.g + pixel.b) / 384;
      row[kLeastAlpha] = std::max(row[kLeastAlpha], 1 - alpha);
    }
  }
}

// Each view is compared with the next one round. A pair counts as far as
// nothing may hide the voxel from it.
void AddMatches(std::span<const Projection> projections,
                Activations& features) {
  constexpr double kWidestTurn = 125;
  constexpr float kUnlike = 50;
  std::vector<float> weights(features.height(), 1e-3F);
  std::vector<float> mismatches(features.height());
  for (size_t k = 0; k < projections.size(); ++k) {
    const Projection& a = projections[k];
    const Projection& b = projections[(k + 1) % projections.size()];
    if (Apart(a.view->camera.heading, b.view->camera.heading) > kWidestTurn)
      continue;
    std::vector<float> best_of_a(a.rays.size(), 1);
    std::vector<float> best_of_b(b.rays.size(), 1);
    for (size_t i = 0; i < mismatches.size(); ++i) {
      mismatches[i] =
          Squashed(Difference(a.descriptors[i], b.descriptors[i]), kUnlike);
      for (float* best : {&best_of_a[a.pixels[i]], &best_of_b[b.pixels[i]]})
        *best = std::min(*best, mismatches[i]);
    }
    for (int i = 0; i < features.height(); ++i) {
      const std::span<float> row = features.row(i);
      const float bare = 1 - Squashed(a.Cover(i) + b.Cover(i), 12);
      const float weight = bare * bare;
      weights[i] += weight;
      row[kLeastMismatch] =
          std::max(row[kLeastMismatch], 1 - 2 * mismatches[i]);
      row[kMeanMismatch] += weight * (4 * mismatches[i] - 2);
      row[kExcessMismatch] +=
          2 * weight *
          (2 * mismatches[i] - best_of_a[a.pixels[i]] - best_of_b[b.pixels[i]]);
    }
  }
  for (int i = 0; i < features.height(); ++i) {
    for (const Feature mean : {kMeanMismatch, kExcessMismatch})
      features.row(i)[mean] /= weights[i];
  }
}

// `views` rise in heading.
void AddConstants(std::span<const View* const> views,
                  const Estimates& estimates, Activations& features) {
  std::vector<float> gaps;
  for (size_t i = 0; i < views.size(); ++i) {
    gaps.push_back(Wrapped(views[(i + 1) % views.size()]->camera.heading -
                           views[i]->camera.heading)
                       .value());
  }
  std::array<float, Evidence::kFeatures> all{};
  all[kHasVotes] = estimates.votes.empty() ? -1 : 0;
  all[kTilt] =
      glm::clamp<float>((views[0]->camera.tilt.value() - 40) / 15, -2, 2);
  all[kStep] = std::min(Quantile(gaps, 0.5) / 45 - 1, 1.5F);
  all[kWidestGap] = std::min(std::ranges::max(gaps) / 180, 1.0F);
  all[kFloats] = estimates.floats ? 1 : 0;
  all[kSoftEdges] = HasSoftEdges(views[0]->frame.color) ? 0.5F : -0.5F;
  all[kSymmetry] = std::max(10 * estimates.shape.symmetry - 9, -1.0F);
  all[kSize] = 2 * Squashed(std::min(features.height(), 70'000), 15'000) - 1;
  all[kFewViews] = 4.0F / views.size();
  for (int i = 0; i < features.height(); ++i)
    std::copy(all.begin() + kHasVotes, all.end(), &features(kHasVotes, i));
}

}  // namespace

std::vector<int> PixelsOf(std::span<const glm::ivec3> voxels,
                          const View& view) {
  const glm::vec2 last(view.frame.color.width() - 1,
                       view.frame.color.height() - 1);
  std::vector<int> pixels(voxels.size());
  std::ranges::transform(voxels, pixels.begin(), [&](glm::ivec3 voxel) {
    const glm::vec2 seen = view.camera.FrameFromUnit(Centre(voxel));
    const glm::ivec2 pixel =
        glm::clamp(seen + view.frame.pivot, glm::vec2(0), last);
    return pixel.y * view.frame.color.width() + pixel.x;
  });
  return pixels;
}

Evidence GatherEvidence(std::span<const View> views, const Estimates& estimates,
                        size_t most_voxels) {
  // As for voxels of this size, the outlines' distances reach farther.
  constexpr float kReach = 2.5F;
  const std::vector<ViewField> fields =
      BuildViewFields(OutlinesOf(views), kReach);
  Evidence evidence;
  ListVoxels(Carve(fields, {}).value_or(Volume()), most_voxels, evidence);
  if (evidence.voxels.empty()) return evidence;

  Activations& features = evidence.features = {
      Evidence::kFeatures, static_cast<int>(evidence.voxels.size())};
  const Mirror mirror = estimates.shape.mirror.value_or(Mirror());
  tbb::parallel_for(0, features.height(), [&](int i) {
    const glm::vec3 point = Centre(evidence.voxels[i]);
    AddOutlines(fields, point, mirror.Point(point), features.row(i));
    AddPlace(estimates.shape.volume, point, features.row(i));
  });
  AddDistances(estimates.shape.volume, nullptr, kShape, evidence);
  AddDistances(estimates.shape.volume, &mirror, kMirrorShape, evidence);
  if (!estimates.votes.empty()) {
    AddDistances(estimates.votes, nullptr, kVote, evidence);
    AddDistances(estimates.votes, &mirror, kMirrorVote, evidence);
  }

  std::vector<const View*> ring;
  for (const View& view : views) ring.push_back(&view);
  std::ranges::stable_sort(
      ring, {}, [](const View* view) { return Wrapped(view->camera.heading); });
  std::vector<Projection> projections;
  for (size_t i = 0; i < ring.size(); i += StrideFor(ring.size(), kMostViews))
    projections.emplace_back(*ring[i], evidence);
  AddRays(projections, features);
  AddMatches(projections, features);
  AddConstants(ring, estimates, features);
  return evidence;
}

}  // namespace eyebake
