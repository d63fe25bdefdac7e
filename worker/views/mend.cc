#include "worker/views/mend.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/depth_layer.h"
#include "worker/views/depth_map.h"
#include "worker/views/integrate.h"
#include "worker/views/outliers.h"

namespace eyebake {
namespace {

// As shares of the opaque pixels. A sound layer may seem this uneven, in its
// finest detail, and lack that much. Less depth than the last is what chance
// leaves of a meaningless one.
constexpr float kFewUneven = 0.15F;
constexpr float kFewHoles = 0.02F;
constexpr float kLeastKept = 0.15F;
// With more, the faults that go unfound cost more than the rest gives.
constexpr float kMostUneven = 0.25F;

// Spreads depth to the covered pixels that have none, ring by ring. It crosses
// clear pixels too, to reach parts that stand apart.
void FillHoles(const Image<Rgba>& color, Image<float>& depth) {
  int holes = 0;
  ForEachPixel(depth, [&](int x, int y) {
    holes += color(x, y).a > 0 && std::isnan(depth(x, y));
  });
  std::vector<glm::ivec2> queue;
  for (const bool solid : {true, false}) {
    ForEachPixel(depth, [&](int x, int y) {
      if (!std::isnan(depth(x, y)) && IsSolid(color(x, y)) == solid)
        queue.emplace_back(x, y);
    });
  }
  for (size_t next = 0; holes > 0 && next < queue.size(); ++next) {
    const glm::ivec2 from = queue[next];
    for (const glm::ivec2 step : kSideSteps) {
      const glm::ivec2 to = from + step;
      if (!depth.Contains(to.x, to.y) || !std::isnan(depth(to.x, to.y)))
        continue;
      depth(to.x, to.y) = depth(from.x, from.y);
      holes -= color(to.x, to.y).a > 0;
      queue.push_back(to);
    }
  }
  ForEachPixel(depth, [&](int x, int y) {
    if (color(x, y).a == 0) depth(x, y) = kNoDepth;
  });
}

// Of the opaque pixels, or if there are none, of the solid ones.
template <typename Predicate>
float ShareOf(const Image<Rgba>& color, Predicate holds) {
  const auto counts =
      std::ranges::any_of(color.pixels(), IsOpaque) ? IsOpaque : IsSolid;
  float all = 0;
  float some = 0;
  ForEachPixel(color, [&](int x, int y) {
    if (!counts(color(x, y))) return;
    ++all;
    if (holds(x, y)) ++some;
  });
  return some / all;
}

// A clipped pixel lies beyond the last level that was measured on its side.
void BoundClippedPixels(const View& view, DepthPrior& prior) {
  const Image<uint16_t>& levels = view.frame.depth;
  std::vector<std::pair<uint16_t, float>> measured;
  ForEachPixel(levels, [&](int x, int y) {
    if (IsMeasured(levels(x, y)))
      measured.emplace_back(levels(x, y), view.depth(x, y));
  });
  const auto [lowest, highest] = std::ranges::minmax(measured);
  ForEachPixel(levels, [&](int x, int y) {
    if (levels(x, y) == 0 || IsMeasured(levels(x, y)) ||
        std::isnan(prior.guess(x, y)))
      return;
    const bool high = levels(x, y) == kClippedHigh;
    prior.guess(x, y) = high ? highest.second : lowest.second;
    prior.side(x, y) = high == (highest.second < lowest.second)
                           ? DepthPrior::kNearer
                           : DepthPrior::kFarther;
  });
}

// An estimate that stands out from both sides would be drawn as a hair.
void LevelHairs(const Image<float>& known, Image<float>& depth) {
  const Image<float> rough = depth;
  ForEachPixel(depth, [&](int x, int y) {
    const auto [near, far] = std::minmax(
        {DepthOrNone(rough, {x - 1, y}), DepthOrNone(rough, {x + 1, y})});
    if (std::isnan(known(x, y)) && near < far)
      depth(x, y) = std::clamp(rough(x, y), near, far);
  });
}

// The normals give the detail, and the noisy depth the large shapes.
void FuseWithNormals(const Image<Rgba>& normals, View& view) {
  constexpr double kDepthWeight = 0.01;
  const Image<Rgba>& color = view.frame.color;
  DepthPrior prior{view.depth, {color.width(), color.height()}, kDepthWeight};
  FillHoles(color, prior.guess);
  std::ranges::fill(view.depth.pixels(), kNoDepth);
  IntegrateNormals(normals, prior, view.depth);
  FillHoles(color, view.depth);
}

// Nothing if too little of the depth is of use.
std::optional<DepthBasis> MendLayer(const Image<Rgba>& normals, View& view) {
  if (!normals.empty() && !SlopesAsNormals(view.depth, normals))
    return std::nullopt;
  const bool is_noisy = Roughness(view.depth) > kMostRoughness;
  if (is_noisy) Denoise(/*level_size=*/1, view.depth);
  if (is_noisy && !normals.empty()) {
    FuseWithNormals(normals, view);
    return DepthBasis::kMended;
  }
  const Image<Rgba>& color = view.frame.color;
  const Image<uint8_t> uneven = FindUnevenPatches(view.depth, normals);
  const auto lacks = [](const Image<float>& depth) {
    return [&depth](int x, int y) { return std::isnan(depth(x, y)); };
  };
  const float missing = ShareOf(color, lacks(view.depth));
  const float lost = ShareOf(color, [&](int x, int y) {
    return lacks(view.depth)(x, y) || uneven(x, y) != 0;
  });
  if (!normals.empty() && lost - missing > kMostUneven) return std::nullopt;
  Image<float> known = WithoutFlyingPixels(view, normals);
  if (lost - missing > kFewUneven) {
    ForEachPixel(known, [&](int x, int y) {
      if (uneven(x, y) != 0) known(x, y) = kNoDepth;
    });
  }
  const float holes = ShareOf(color, lacks(known));
  if (!(holes <= 1 - kLeastKept)) return std::nullopt;

  Image<float> depth = known;
  if (holes > kFewHoles) {
    DepthPrior prior{known, {known.width(), known.height()}};
    FillHoles(color, prior.guess);
    BoundClippedPixels(view, prior);
    IntegrateNormals(normals.empty() ? NormalsOf(Inflate(view).front) : normals,
                     prior, depth);
    ForEachPixel(depth, [&](int x, int y) {
      if (!IsSolid(color(x, y))) depth(x, y) = known(x, y);
    });
  }
  FillHoles(color, depth);
  if (holes > kFewHoles) LevelHairs(known, depth);
  view.depth = std::move(depth);
  const bool is_sound = missing <= kFewHoles && lost - missing <= kFewUneven;
  return is_sound ? DepthBasis::kMeasured : DepthBasis::kMended;
}

}  // namespace

DepthBasis MendDepth(View& view) {
  const Frame& frame = view.frame;
  const Image<Rgba> no_normals;
  const Image<Rgba>& normals =
      HasSoundNormals(frame) ? frame.normal : no_normals;
  if (!view.depth.empty()) {
    if (const auto basis = MendLayer(normals, view)) return *basis;
  }
  view.depth = {};
  if (normals.empty()) return DepthBasis::kOutline;
  view.depth = Image<float>(normals.width(), normals.height(), kNoDepth);
  IntegrateNormals(normals,
                   {Inflate(view).front, {normals.width(), normals.height()}},
                   view.depth);
  FillHoles(frame.color, view.depth);
  return DepthBasis::kNormals;
}

float StandingShift(const View& view, UnitKind kind) {
  // The lower outline touches the ground wherever it is this near its lowest.
  constexpr float kContact = 3;
  // From nearly level or straight above, depth says nothing of height or reach.
  const Camera camera(Degrees(0),
                      std::clamp(view.camera.tilt, Degrees(10), Degrees(80)));
  const glm::vec3 down = camera.UnitDirection({0, 1, 0});
  const glm::vec3 ray = camera.Ray();
  const Frame& frame = view.frame;
  const auto is_solid = [&](int x, int y) {
    return frame.color.Contains(x, y) && IsSolid(frame.color(x, y));
  };
  // The shift that would put a pixel at 0 along an axis of unit space.
  const auto shift_for = [&](int x, int y, int axis) {
    return -view.depth(x, y) -
           FromPivot(x, y, frame.pivot).y * down[axis] / ray[axis];
  };
  // A wall goes on for half a pixel below its last pixel's centre.
  const float to_foot = 0.5F / (down.z * ray.z);
  std::vector<float> shifts;
  ForEachPixel(view.depth, [&](int x, int y) {
    if (!is_solid(x, y)) return;
    if (kind == UnitKind::kFlyer) {
      shifts.push_back(shift_for(x, y, 1));
    } else if (!is_solid(x, y + 1)) {
      shifts.push_back(shift_for(x, y, 2) - to_foot);
    }
  });
  if (kind != UnitKind::kFlyer) {
    const float highest = Quantile(shifts, 0.05) - kContact / ray.z;
    std::erase_if(shifts, [&](float shift) { return shift > highest; });
  }
  return Quantile(shifts, 0.5);
}

}  // namespace eyebake
