// Compares views by their convex outlines alone.
//
// Two orthographic views of one solid agree on how far it reaches along the one
// direction that is square to both their rays. Each pair of views thus gives
// two tests of a camera, one at each end, and none needs any carving.

#ifndef EYEBAKE_WORKER_VIEWS_OUTLINE_H_
#define EYEBAKE_WORKER_VIEWS_OUTLINE_H_

#include <optional>
#include <span>
#include <vector>

#include "common/sprite.h"

namespace eyebake {

struct Outline {
  struct Corner {
    // From the pivot.
    glm::vec2 at;
    // It lies on the frame's edge, so the unit may reach farther.
    bool cut = false;
  };

  // The corner that lies farthest in a direction.
  const Corner& Farthest(glm::vec2 direction) const;

  Degrees heading;
  // The convex hull of its edge, to a fraction of a pixel.
  std::vector<Corner> corners;
};

// The frame must have a solid pixel.
Outline TraceOutline(const Frame& frame);

// Where two views touch the solid at the same point.
struct Tangency {
  // Indices of the outlines, and the point in each.
  int first = 0;
  int second = 0;
  glm::vec2 in_first;
  glm::vec2 in_second;
  // How much farther the first view reaches than the second, in pixels, and how
  // fast that falls as the axis moves right of the pivots.
  float gap = 0;
  float gap_per_offset = 0;

  float Gap(float axis_offset) const {
    return gap - gap_per_offset * axis_offset;
  }
};

// Of every pair of outlines, as seen from `tilt`. A negative tilt is the same
// as headings that run the other way round.
std::vector<Tangency> FindTangencies(std::span<const Outline> outlines,
                                     Degrees tilt);

// Gaps beyond this many pixels count in proportion, not squared (Huber's loss).
inline constexpr double kOutlineNoise = 0.2;

// How far the outlines disagree, in pixels. A few wild pairs add little.
float Residual(std::span<const Tangency> tangencies, float axis_offset);

// The residual that rounding and thin parts can explain.
float Tolerance(std::span<const Outline> outlines);

// Past this many times the tolerance, the outlines are not those of one solid.
inline constexpr float kRoughFactor = 2;

// The w, in its first view, of the point that both views touch, from its two
// columns. Nothing if the views are too nearly in line to tell.
std::optional<float> Triangulate(const Tangency& touch,
                                 std::span<const Outline> outlines,
                                 Degrees tilt, float axis_offset);

// The index of the outline that disagrees most with the others.
int OddestOutline(std::span<const Outline> outlines, Degrees tilt,
                  float axis_offset);

// How many of a pose's views may be wrong before the pose itself is in doubt.
int MostStrayViews(size_t views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_OUTLINE_H_
