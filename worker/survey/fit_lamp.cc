// Photometric stereo with the shape known and the light unknown (after
// Hayakawa, 1994). A point has one colour in every frame, so the right lamp is
// the one whose light is in proportion to what the frames show of it. Points
// of one hue are taken to share their paint too. That tells the light which is
// the same in every frame, and it is all that one picture has.

#include "worker/survey/fit_lamp.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/surface.h"
#include "worker/shading/occlusion.h"
#include "worker/shading/projection.h"

namespace eyebake {
namespace {

constexpr size_t kMostPoints = 3000;
constexpr size_t kMostViews = 12;

// What one frame shows of one point.
struct Sighting {
  glm::vec3 point;
  glm::vec3 normal;
  glm::vec3 color;
  int view = 0;
  Incidence incidence;
};

// Sightings that show the same paint.
using Group = std::vector<Sighting>;

bool IsLone(const Group& group) { return group.size() < 2; }

// Darker pixels are mostly rounding, and brighter ones are clipped.
bool IsTelling(Rgba pixel) {
  const int brightest = std::max({pixel.r, pixel.g, pixel.b});
  return pixel.a != 0 && brightest >= 16 && brightest < 250;
}

// Each holds a few points of one hue, from all over the surface. Hues are told
// apart in so many `steps`.
std::vector<Group> GroupByHue(std::span<const Group> points, float steps) {
  constexpr size_t kGroupSize = 8;
  std::map<std::pair<int, int>, Group> by_hue;
  for (const Group& point : points) {
    const glm::vec3 color = point[0].color;
    const glm::ivec3 hue =
        color * (steps / (color.r + color.g + color.b)) + 0.5F;
    by_hue[{hue.r, hue.b}].push_back(point[0]);
  }
  std::vector<Group> groups;
  for (const auto& [hue, alike] : by_hue) {
    const size_t first = groups.size();
    const size_t count = StrideFor(alike.size(), kGroupSize);
    groups.resize(first + count);
    for (size_t i = 0; i < alike.size(); ++i)
      groups[first + i % count].push_back(alike[i]);
  }
  return groups;
}

// The numbers that are searched, in whole steps.
struct Parameter {
  double step;
  int least;
  int most;
};
enum {
  kAzimuth,
  kElevation,
  kAmbient,
  kTint,
  kSky,
  kShadow,
  kOcclusion,
  kCount
};
constexpr std::array<Parameter, kCount> kParameters = {{{5, -72, 72},
                                                        {5, 1, 17},
                                                        {0.025, 6, 40},
                                                        {0.025, -8, 8},
                                                        {0.05, 0, 8},
                                                        {0.25, 0, 4},
                                                        {0.1, 0, 7}}};
using Steps = std::array<int, kCount>;

Lamp LampAt(const Steps& steps) {
  const auto value = [&](int i) {
    return static_cast<float>(steps[i] * kParameters[i].step);
  };
  // A warm lamp under a blue sky, or the reverse.
  const glm::vec3 ambient = glm::min(
      value(kAmbient) * (1.0F + glm::vec3(-1, 0, 1) * value(kTint)), 1.0F);
  return {Degrees(value(kAzimuth)),
          Degrees(value(kElevation)),
          1.0F - ambient,
          ambient,
          value(kSky),
          value(kShadow),
          value(kOcclusion)};
}

class LampFit {
 public:
  explicit LampFit(const Model& model)
      : surface_(ExtractSurface(model.volume)) {
    std::vector<const ProjectedTexture*> views;
    for (const ProjectedTexture& texture : model.textures) {
      if (!texture.guessed) views.push_back(&texture);
    }
    for (size_t i = 0; i < views.size();
         i += StrideFor(views.size(), kMostViews))
      views_.push_back(views[i]);
    Observe(AmbientOcclusion(model.volume));
  }

  Lamp Solve() {
    constexpr int kCoarse = 6;
    Steps best = {0, 9, 40, 0, 0, 0, 0};
    if (groups_.empty()) return {};
    double least = Cost(best);
    const auto offer = [&](Steps steps) {
      const double cost = Cost(steps);
      if (cost >= least) return false;
      least = cost;
      best = steps;
      return true;
    };
    for (int azimuth = -36; azimuth < 36; azimuth += kCoarse) {
      for (const int elevation : {5, 11})
        offer({azimuth, elevation, 18, 0, 0, 0, 0});
    }
    // Shadows cost a picture for each view, so they lag behind the direction.
    for (int round = 0; round < 3; ++round) {
      if (round > 0) CastShadows(LampAt(best));
      least = Cost(best);
      for (bool moved = true; std::exchange(moved, false);) {
        for (int i = 0; i < kCount; ++i) {
          for (const int step : {1, -1}) {
            for (Steps next = best;
                 IsWithin(i, next[i] += step) && offer(next);)
              moved = true;
          }
        }
      }
    }
    return LampAt(best);
  }

 private:
  static bool IsWithin(int i, int steps) {
    return steps >= kParameters[i].least && steps <= kParameters[i].most;
  }

  void Observe(const AmbientOcclusion& occlusion) {
    const std::vector<PackedNormal> normals = SmoothNormals(surface_);
    const size_t count = surface_.points.size();
    std::vector<Group> points;
    for (size_t i = 0; i < count; i += StrideFor(count, kMostPoints)) {
      const glm::vec3 point = surface_.points[i];
      const glm::vec3 normal = Unpack(normals[i]);
      const Incidence incidence{.up = normal.z,
                                .occluded = occlusion.At(point, normal)};
      Group group;
      for (int view = 0; view < std::ssize(views_); ++view) {
        const auto at = PixelShowing(*views_[view], point, normal);
        if (!at) continue;
        const Rgba pixel = views_[view]->frame.color(at->x, at->y);
        if (IsTelling(pixel))
          group.push_back({point, normal, Channels(pixel), view, incidence});
      }
      if (!group.empty()) points.push_back(std::move(group));
    }
    // One picture must compare sun with shade, which differ a little in hue.
    groups_ = GroupByHue(points, views_.size() == 1 ? 7 : 12);
    std::erase_if(groups_, IsLone);
    hue_groups_ = groups_.size();
    std::ranges::move(points, std::back_inserter(groups_));
    std::erase_if(groups_, IsLone);
  }

  void CastShadows(Lamp lamp) {
    lamp.shadow = 1;
    for (int view = 0; view < std::ssize(views_); ++view) {
      const ShadowMap map(surface_, lamp, views_[view]->camera.heading);
      for (Group& group : groups_) {
        for (Sighting& one : group) {
          if (one.view == view)
            one.incidence.shadowed = map.At(one.point, one.normal).shadowed;
        }
      }
    }
  }

  double Cost(const Steps& steps) const {
    // A group that fits this badly counts half as much as the worst, so that
    // glints and lamps do not pull the fit. Paint of one hue varies far more
    // than one point does, and has fewer groups.
    constexpr float kPointOutlier = 0.02F;
    constexpr float kHueOutlier = 0.15F;
    constexpr float kHueWeight = 4;
    // Of each effect at its fullest, so that what explains nothing stays out.
    constexpr double kPrice = 0.002;
    const Lamp lamp = LampAt(steps);
    std::vector<glm::vec3> rays;
    for (const ProjectedTexture* view : views_)
      rays.push_back(lamp.CameraAt(view->camera.heading).Ray());
    double sum = 0;
    for (const Group& group : groups_) {
      glm::vec3 both(0);
      glm::vec3 lights(0);
      float colors = 0;
      for (const Sighting& one : group) {
        Incidence incidence = one.incidence;
        incidence.facing =
            std::max(-glm::dot(one.normal, rays[one.view]), 0.0F);
        const glm::vec3 light = lamp.LightOn(incidence);
        both += light * one.color;
        lights += light * light;
        colors += glm::dot(one.color, one.color);
      }
      const float unexplained =
          std::max(1 - glm::dot(both, both / lights) / colors, 0.0F);
      sum += &group < groups_.data() + hue_groups_
                 ? kHueWeight * Squashed(unexplained, kHueOutlier)
                 : Squashed(unexplained, kPointOutlier);
    }
    return sum / static_cast<double>(groups_.size()) +
           kPrice * (lamp.sky + lamp.occlusion + lamp.direct.g);
  }

  Surface surface_;
  std::vector<const ProjectedTexture*> views_;
  // Those of one hue come first, and then those of one point.
  std::vector<Group> groups_;
  size_t hue_groups_ = 0;
};

glm::vec3 MeanLightOnBall(const Lamp& lamp, Degrees tilt) {
  constexpr int kRadius = 16;
  const Camera camera(Degrees(), tilt);
  const glm::vec3 ray = lamp.CameraAt(Degrees()).Ray();
  glm::vec4 sum(0);
  for (int i = 0; i < 4 * kRadius * kRadius; ++i) {
    const glm::vec2 at =
        (glm::vec2(i % (2 * kRadius), i / (2 * kRadius)) + 0.5F) /
            float{kRadius} -
        1.0F;
    if (glm::dot(at, at) > 1) continue;
    const glm::vec3 normal =
        camera.UnitDirection({at, -std::sqrt(1 - glm::dot(at, at))});
    sum += glm::vec4(
        lamp.LightOn({normal.z, std::max(-glm::dot(normal, ray), 0.0F)}), 1);
  }
  return glm::vec3(sum) / sum.w;
}

}  // namespace

Lamp FitLamp(const Model& model) {
  if (model.volume.empty()) return {};
  const StageTimer timer("lamp");
  Lamp lamp = LampFit(model).Solve();
  const glm::vec3 mean = MeanLightOnBall(lamp, model.textures[0].camera.tilt);
  lamp.direct /= mean;
  lamp.ambient /= mean;
  return lamp;
}

}  // namespace eyebake
