// The height of the ground. It is a header alone, since the director's library
// links nothing.

#ifndef EYEBAKE_COMMON_FILM_HEIGHT_FIELD_H_
#define EYEBAKE_COMMON_FILM_HEIGHT_FIELD_H_

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <utility>
#include <vector>

#include "common/image.h"

namespace eyebake {

// A rectangle of the world: its south-west and north-east corners.
struct Area {
  glm::vec2 low{0};
  glm::vec2 high{1};

  glm::vec2 size() const { return high - low; }
};

// A picture of heights that covers an area, north up. Each height is that of
// its pixel's centre. The ground is bilinear between them, and keeps the edge's
// height beyond them.
class HeightField {
 public:
  // Level at 0.
  HeightField() : HeightField(Image<float>(1, 1), {}) {}
  // Neither may be empty.
  HeightField(Image<float> heights, const Area& area)
      : heights_(std::move(heights)),
        cell_(area.size() / glm::vec2(heights_.width(), heights_.height())),
        per_length_(1 / cell_.x, -1 / cell_.y),
        first_(area.low.x + cell_.x / 2, area.high.y - cell_.y / 2),
        lowest_(std::ranges::min(heights_.pixels())),
        highest_(std::ranges::max(heights_.pixels())) {}

  const Image<float>& heights() const { return heights_; }
  // From one height to the next.
  glm::vec2 cell() const { return cell_; }
  float lowest() const { return lowest_; }
  float highest() const { return highest_; }
  bool level() const { return lowest_ == highest_; }

  // Between the world and the grid, in which the heights are at whole numbers.
  glm::vec2 GridFromWorld(glm::vec2 point) const {
    return (point - first_) * per_length_;
  }
  glm::vec2 WorldFromGrid(glm::vec2 place) const {
    return first_ + place * glm::vec2(cell_.x, -cell_.y);
  }

  float At(glm::vec2 point) const {
    return level() ? lowest_ : AtGrid(GridFromWorld(point));
  }

  float AtGrid(glm::vec2 place) const {
    const glm::ivec2 last(heights_.width() - 1, heights_.height() - 1);
    // In this order, NaN gives 0.
    const float x = std::min(std::max(0.0f, place.x), 1.0f * last.x);
    const float y = std::min(std::max(0.0f, place.y), 1.0f * last.y);
    const glm::ivec2 a(x, y);
    const glm::ivec2 b = glm::min(a + 1, last);
    const glm::vec2 t = glm::vec2(x, y) - glm::vec2(a);
    return glm::mix(glm::mix(heights_(a.x, a.y), heights_(b.x, a.y), t.x),
                    glm::mix(heights_(a.x, b.y), heights_(b.x, b.y), t.x), t.y);
  }

  // The rise per unit of length along a unit vector, over `reach` each way.
  float Slope(glm::vec2 point, glm::vec2 way, float reach) const {
    return (At(point + reach * way) - At(point - reach * way)) / (2 * reach);
  }

 private:
  Image<float> heights_;
  glm::vec2 cell_;
  glm::vec2 per_length_;
  glm::vec2 first_;
  float lowest_;
  float highest_;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_HEIGHT_FIELD_H_
