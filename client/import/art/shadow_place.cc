#include "client/import/art/shadow_place.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace eyebake {
namespace {

// Some of a frame's pixels, measured from its pivot.
struct Patch {
  void Add(glm::dvec2 at) {
    ++area;
    sum += at;
    low = glm::min(low, at);
    high = glm::max(high, at);
  }
  glm::dvec2 centre() const { return sum / area; }

  double area = 0;
  glm::dvec2 sum{0};
  glm::dvec2 low{std::numeric_limits<double>::max()};
  glm::dvec2 high{std::numeric_limits<double>::lowest()};
};

struct Direction {
  const Frame* frame = nullptr;
  Patch shade;
  Patch body;
};

bool HasOpposites(std::span<const Direction> directions) {
  constexpr double kOpposite = 150;
  return std::ranges::any_of(directions, [&](const Direction& a) {
    return std::ranges::any_of(directions, [&](const Direction& b) {
      return Apart(a.frame->heading, b.frame->heading) >= kOpposite;
    });
  });
}

// A part of the unit changes sides between opposite directions.
bool KeepsItsSide(std::span<const Direction> directions) {
  // Of the side of a square as large as the body.
  constexpr double kLeastOffset = 0.08;
  const auto all_toward = [&](int side) {
    return std::ranges::all_of(directions, [&](const Direction& seen) {
      return seen.shade.area > 0 &&
             side * (seen.shade.centre().x - seen.body.centre().x) >=
                 kLeastOffset * std::sqrt(seen.body.area);
    });
  };
  return HasOpposites(directions) && (all_toward(1) || all_toward(-1));
}

// The share of one direction's shade that lies on the background of another.
double Uncovered(const Frame& from, const Frame& onto,
                 const std::function<bool(Rgba)>& is_shade) {
  const glm::ivec2 shift = glm::round(onto.pivot - from.pivot);
  double area = 0;
  double bare = 0;
  for (int y = 0; y < from.color.height(); ++y) {
    for (int x = 0; x < from.color.width(); ++x) {
      if (!is_shade(from.color(x, y))) continue;
      ++area;
      bare += !onto.color.Contains(x + shift.x, y + shift.y) ||
              onto.color(x + shift.x, y + shift.y).a == 0;
    }
  }
  return bare / area;
}

// Each direction shows a part of one blob, and hides the rest with its body.
// Boots and wheels move to where other directions have nothing.
bool IsBlob(std::span<const Direction> directions,
            const std::function<bool(Rgba)>& is_shade) {
  constexpr double kMostUncovered = 0.02;
  constexpr double kLeastWidth = 0.5;
  const auto is_underfoot = [](const Direction& seen) {
    return seen.shade.area > 0 &&
           seen.shade.centre().y > seen.body.centre().y &&
           seen.shade.high.x - seen.shade.low.x >=
               kLeastWidth * std::sqrt(seen.body.area);
  };
  if (!HasOpposites(directions) ||
      !std::ranges::all_of(directions, is_underfoot)) {
    return false;
  }
  // About an eighth of a turn on, so that a square's corners have moved.
  const size_t step = directions.size() / 8 + (directions.size() % 8 != 0);
  double uncovered = 0;
  for (size_t i = 0; i < directions.size(); ++i) {
    const Frame& next = *directions[(i + step) % directions.size()].frame;
    if (next.color == directions[i].frame->color) return false;
    uncovered += Uncovered(*directions[i].frame, next, is_shade);
  }
  return uncovered <= kMostUncovered * static_cast<double>(directions.size());
}

}  // namespace

bool LiesOnGround(std::span<const Frame> frames,
                  const std::function<bool(Rgba)>& is_shade) {
  std::vector<Direction> directions;
  for (const Frame& frame : frames) {
    Direction seen{&frame};
    for (int y = 0; y < frame.color.height(); ++y) {
      for (int x = 0; x < frame.color.width(); ++x) {
        const glm::dvec2 at = glm::vec2(x, y) - frame.pivot;
        if (is_shade(frame.color(x, y))) {
          seen.shade.Add(at);
        } else if (frame.color(x, y).a >= 128) {
          seen.body.Add(at);
        }
      }
    }
    if (seen.body.area > 0) directions.push_back(seen);
  }
  if (KeepsItsSide(directions) || IsBlob(directions, is_shade)) return true;
  // A sheet's western half may be its eastern one flipped, shadow and all.
  std::erase_if(directions, [](const Direction& seen) {
    return Wrapped(seen.frame->heading) > Degrees(180);
  });
  return KeepsItsSide(directions);
}

}  // namespace eyebake
