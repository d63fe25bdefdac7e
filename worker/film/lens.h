// The perspective camera of one picture.

#ifndef EYEBAKE_WORKER_FILM_LENS_H_
#define EYEBAKE_WORKER_FILM_LENS_H_

#include <algorithm>
#include <optional>

#include "common/film/script.h"
#include "worker/film/lanes.h"

namespace eyebake {

// The pixels or rows [begin, end).
struct PixelRange {
  // Those of `size` that overlap the interval; none if it is not a number.
  static PixelRange Covering(float from, float to, int size) {
    const auto clamp = [size](float value) {
      return static_cast<int>(
          std::min(std::max(0.0f, value), static_cast<float>(size)));
    };
    return {clamp(from), clamp(to + 1)};
  }

  bool empty() const { return begin >= end; }
  // The least range that holds both.
  PixelRange With(PixelRange other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  int size() const { return end - begin; }
  bool Contains(int pixel) const { return pixel >= begin && pixel < end; }

  int begin = 0;
  int end = 0;
};

// Where a row of pixels meets a level plane. The camera never rolls, so that is
// a line at one depth, along which the pixels are evenly spaced.
struct PlaneRow {
  float depth = 0;
  // The point under the first pixel, and from each pixel to the next.
  glm::dvec2 start{0};
  glm::dvec2 step{0};
  // How much of the plane a pixel spans, for choosing a mip level.
  float footprint = 0;
};

// A pixel's true footprint is long and thin. This is sharper, and does not
// shimmer.
inline float Footprint(float across, float along) {
  return std::max(across, 0.3f * along);
}

class Lens {
 public:
  // Nothing nearer is drawn.
  static constexpr float kNear = 0.5f;

  Lens(const FilmCamera& camera, int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  glm::vec3 eye() const { return eye_; }
  glm::vec3 forward() const { return forward_; }
  glm::vec3 right() const { return right_; }
  glm::vec3 up() const { return up_; }
  // Pixels per unit of length, at a depth of 1.
  float focal() const { return focal_; }

  float Depth(glm::vec3 point) const {
    return glm::dot(point - eye_, forward_);
  }

  // x and y in pixels from the top left, and z the nearness, 1 / depth. All
  // are 0 for a point nearer than kNear.
  glm::vec3 Project(glm::vec3 point) const {
    const glm::vec3 offset = point - eye_;
    const float depth = glm::dot(offset, forward_);
    if (!(depth >= kNear)) return glm::vec3(0);
    const float nearness = 1 / depth;
    const float scale = focal_ * nearness;
    return {center_.x + glm::dot(offset, right_) * scale,
            center_.y - glm::dot(offset, up_) * scale, nearness};
  }

  // Whether any of the ball may be in the picture.
  bool Touches(glm::vec3 center, float radius) const;

  // How much the rays at `y` climb per unit of depth.
  float Rise(float y) const {
    return forward_.z + up_.z * (center_.y - y) / focal_;
  }
  // From the eye through a point of the picture, to a depth of 1.
  glm::vec3 Ray(float x, float y) const {
    return forward_ +
           ((x - center_.x) * right_ + (center_.y - y) * up_) / focal_;
  }

  // The plane is `above` the eye, or below it if that is negative.
  std::optional<PlaneRow> Meet(int row, float above) const;

 private:
  int width_;
  int height_;
  glm::vec2 center_;
  float focal_;
  glm::vec3 eye_;
  glm::vec3 forward_;
  glm::vec3 right_;
  glm::vec3 up_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_LENS_H_
