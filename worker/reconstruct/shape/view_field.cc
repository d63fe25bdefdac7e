#include "worker/reconstruct/shape/view_field.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "worker/model/pixels.h"
#include "worker/model/view.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/shape/outline.h"

namespace eyebake {
namespace {

// The carve takes the worst of many noisy views, which shrinks a shape. These
// margins, in pixels, give that back.
constexpr float kSoftOutlineSlack = 0.04f;
constexpr float kHardOutlineSlack = 0.17f;
constexpr float kLeastDepthSlack = 0.1f;
constexpr float kMostDepthSlack = 1.6f;
// Between those two, it is a share of the overshoot that most points suffer.
constexpr float kMarginPerOvershoot = 0.6f;
constexpr float kTypicalOvershoot = 0.75f;

// Neighbours whose depths differ by more lie on different surfaces.
constexpr float kDepthJump = 3.0f;
// Three depths in a line that bend less than this differ only by noise.
constexpr float kDepthNoise = 2.2f;

// Slopes are too noisy to be believed past this cosine.
constexpr float kLeastFacing = 0.25f;
// Depth is carried this far past the outline, so that it carves up to it.
constexpr float kDepthBleed = 1.5f;

// A pixel's depth and those of its neighbours on one axis. A comparison with an
// unknown depth is false, which the tests below rely on.
struct DepthLine {
  float before;
  float here;
  float after;

  bool IsStraight() const {
    return std::abs(before + after - 2 * here) < kDepthNoise &&
           std::abs(after - before) < 2 * kDepthJump;
  }
  // A pixel that two surfaces share has a depth between them, in empty space.
  bool IsOnASurface() const {
    if (std::abs(before - here) < kDepthNoise ||
        std::abs(after - here) < kDepthNoise || IsStraight()) {
      return true;
    }
    const bool has_nearer = before < here || after < here;
    return !has_nearer;
  }
  float Slope() const {
    if (IsStraight()) return (after - before) / 2;
    const float entering = here - before;
    const float leaving = after - here;
    const float gentler =
        std::isnan(leaving) || std::abs(entering) < std::abs(leaving) ? entering
                                                                      : leaving;
    return std::isnan(gentler) ? 0
                               : glm::clamp(gentler, -kDepthJump, kDepthJump);
  }
  float Smoothed() const {
    return IsStraight() ? (before + here + after) * (1.0f / 3) : here;
  }
};

float NearestAround(const Image<float>& depth, int x, int y) {
  float nearest = std::numeric_limits<float>::infinity();
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column) {
      nearest = depth(column, row) < nearest ? depth(column, row) : nearest;
    }
  }
  return nearest;
}

void ReadPixel(const Image<float>& depth, int x, int y, ViewField& field) {
  const DepthLine across{depth(x - 1, y), depth(x, y), depth(x + 1, y)};
  const DepthLine down{depth(x, y - 1), depth(x, y), depth(x, y + 1)};
  const float w = (across.Smoothed() + down.Smoothed()) / 2;
  const glm::vec3 normal =
      glm::normalize(glm::vec3(across.Slope(), down.Slope(), -1));
  const bool is_even = across.IsStraight() && down.IsStraight();
  if (field.outline(x, y) < 0 &&
      (is_even || (across.IsOnASurface() && down.IsOnASurface()))) {
    field.measured.push_back(
        {field.camera.UnitFromFrame({FromPivot(x, y, field.pivot), w}),
         field.camera.UnitDirection(normal)});
  }
  field.facing(x, y) = std::max(-normal.z, kLeastFacing);
  field.clear(x, y) = w;
  if (is_even) return;
  // At a step, the nearer surface may cover a part of this pixel too.
  const float nearest = NearestAround(depth, x, y);
  if (w - nearest > kDepthJump) field.clear(x, y) = nearest;
}

// `depth` is laid out as the field's outline.
void ReadDepth(const Image<float>& depth, ViewField& field) {
  field.clear =
      Image<float>(depth.width(), depth.height(), ViewField::kNowhere);
  field.facing = Image<float>(depth.width(), depth.height(), kLeastFacing);
  field.measured.reserve(std::ranges::count_if(
      field.outline.pixels(), [](float distance) { return distance < 0; }));
  for (int y = 1; y + 1 < depth.height(); ++y) {
    for (int x = 1; x + 1 < depth.width(); ++x) {
      const float outline = field.outline(x, y);
      if (outline > kDepthBleed) continue;
      if (!std::isnan(depth(x, y))) {
        ReadPixel(depth, x, y, field);
      } else if (outline >= 0) {
        const float nearest = NearestAround(depth, x, y);
        if (std::isfinite(nearest)) field.clear(x, y) = nearest;
      }
    }
  }
}

void BuildViewField(const View& view, CutSides cut, float reach,
                    ViewField& field) {
  const Image<Rgba>& color = view.frame.color;
  const Canvas canvas =
      Extend(Coverage(color), cut, static_cast<int>(reach) + 2);
  field.pivot = view.frame.pivot + glm::vec2(canvas.origin);
  field.outline = OutlineDistance(canvas.coverage, reach);
  const float slack =
      HasSoftEdges(color) ? kSoftOutlineSlack : kHardOutlineSlack;
  for (float& distance : field.outline.pixels()) distance -= slack;
  if (view.depth.empty()) return;

  Image<float> depth(field.outline.width(), field.outline.height(), kNoDepth);
  depth.Paste(view.depth, canvas.origin.x, canvas.origin.y);
  ReadDepth(depth, field);
}

// Interpolates images of one size at one place.
class Bilinear {
 public:
  // `at` has pixel centres on whole numbers, and is clamped to the image.
  Bilinear(const Image<float>& image, glm::vec2 at) {
    const glm::vec2 inside = glm::clamp(
        at, glm::vec2(0), glm::vec2(image.width(), image.height()) - 1.01f);
    const glm::ivec2 pixel = inside;
    share_ = inside - glm::vec2(pixel);
    width_ = image.width();
    first_ = pixel.y * width_ + pixel.x;
  }

  float Of(const Image<float>& image) const {
    const float* upper = &image.pixels()[first_];
    const float* lower = upper + width_;
    return glm::mix(glm::mix(upper[0], upper[1], share_.x),
                    glm::mix(lower[0], lower[1], share_.x), share_.y);
  }

 private:
  glm::vec2 share_;
  size_t width_;
  size_t first_;
};

// An overshoot is how far the other views would carve past a measured point.
// Exact depth leaves a fifth of a pixel, and block compression more than one.
float DepthSlack(std::span<const ViewField> fields) {
  constexpr int kTrials = 500;
  std::vector<glm::vec3> points;
  for (const ViewField& field : fields) {
    const size_t step = field.measured.size() * fields.size() / kTrials + 1;
    for (size_t i = 0; i < field.measured.size(); i += step) {
      points.push_back(field.measured[i].point);
    }
  }
  std::vector<float> overshoots(points.size());
  tbb::parallel_for(size_t{0}, points.size(), [&](size_t i) {
    for (const ViewField& field : fields) {
      overshoots[i] = std::max(overshoots[i], field.Clearance(points[i]));
    }
  });
  if (overshoots.empty()) return 0;
  return std::min(
      kLeastDepthSlack +
          kMarginPerOvershoot * Quantile(overshoots, kTypicalOvershoot),
      kMostDepthSlack);
}

}  // namespace

float ViewField::OutlineClearance(glm::vec3 point) const {
  return Bilinear(outline,
                  glm::vec2(camera.FrameFromUnit(point)) + pivot - 0.5f)
      .Of(outline);
}

float ViewField::Clearance(glm::vec3 point) const {
  const glm::vec3 seen = camera.FrameFromUnit(point);
  const glm::vec2 at = glm::vec2(seen) + pivot - 0.5f;
  const Bilinear taps(outline, at);
  const float beside = taps.Of(outline);
  if (clear.empty()) return beside;
  const float before = taps.Of(clear) - seen.z;
  return std::max(beside, before > 0 ? before * taps.Of(facing) : before);
}

std::vector<View> OutlinesOf(std::span<const View> views) {
  std::vector<View> outlines;
  for (const View& view : views)
    outlines.push_back(
        {view.camera, {.pivot = view.frame.pivot, .color = view.frame.color}});
  return outlines;
}

std::vector<ViewField> BuildViewFields(std::span<const View> views,
                                       float voxel) {
  std::vector<ViewField> fields;
  for (const View& view : views) {
    fields.push_back(
        {.camera = view.camera, .lacks_twin = LacksTwin(view, views)});
  }
  const std::vector<CutSides> cut = FindCutSides(views);
  const float reach = Volume::kBand * std::max(voxel, 1.0f) + 1;
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    BuildViewField(views[i], cut[i], reach, fields[i]);
  });
  const float slack = DepthSlack(fields);
  tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) {
    const std::span<float> clear = fields[i].clear.pixels();
    CombineInto(clear, clear, fields[i].facing.pixels(),
                [&](float w, float facing) { return w - slack / facing; });
  });
  return fields;
}

}  // namespace eyebake
