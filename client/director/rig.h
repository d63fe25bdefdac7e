// Plays a shot's keyframes on a subject.

#ifndef EYEBAKE_CLIENT_DIRECTOR_RIG_H_
#define EYEBAKE_CLIENT_DIRECTOR_RIG_H_

#include <optional>

#include "client/director/director.h"
#include "client/director/random.h"
#include "client/director/surroundings.h"

namespace eyebake {

// Both directors keep to these, and hold on a death no longer than this.
inline constexpr float kShortestShotSeconds = 1.5f;
inline constexpr float kLongestShotSeconds = 8;
inline constexpr float kDeathHoldSeconds = 1.2f;

// The camera's least height above the ground, in radii of the subject.
inline constexpr float kLowestEye = 0.4f;

// The time of its last keyframe, within those limits.
float ShotSeconds(const ShotStyle& style);

// The indices of the styles that suit a subject; the first if none does.
std::vector<int> Playable(std::span<const ShotStyle> styles, bool has_target);

// The reference objects of a shot, at one moment.
struct Blocking {
  Ball subject;
  glm::vec2 facing{0, 1};
  std::optional<glm::vec3> target;
};

// How a director departs from a shot as it was written.
struct Variation {
  bool mirrored = false;
  // Degrees about the subject.
  float swing = 0;
  // Multiplies the distance from the subject.
  float distance = 1;
  // Extra height, per unit of that distance.
  float rise = 0;
  // Turns the view right and up; at 1 the subject is near the picture's edge.
  glm::vec2 pan{0};
  // Narrows the lens and steps back alike, so that the subject keeps its size
  // and what is behind it grows. The move slows alike too.
  float zoom = 1;
  // The share by which the distance grows each second.
  float retreat = 0;
};

// Any variation of place that the style allows, or none if it allows none.
Variation RandomVariation(const ShotStyle& style, Random& random);

class Rig {
 public:
  // `style` and `ground` must outlive the rig.
  Rig(const ShotStyle& style, const Variation& variation, float aspect,
      const Blocking& start,
      const HeightField& ground = Surroundings::Bare().ground());

  // The camera `seconds` after the last call. It stays above the ground, and
  // eases after a subject that spins round.
  CameraPose Advance(float seconds, const Blocking& now);

 private:
  glm::vec2 WantedForward(const Blocking& blocking) const;
  void TurnToward(glm::vec2 wanted, float seconds);
  glm::vec3 WorldOffset(glm::vec3 offset) const;
  glm::vec3 Eye(const Keyframe& key, const Blocking& anchor) const;

  const ShotStyle* style_;
  const HeightField* ground_;
  Variation variation_;
  float aspect_;
  Blocking start_;
  glm::vec2 swing_;
  // The y axis of the shot's space, and its radians a second, clockwise.
  glm::vec2 forward_;
  float turn_rate_ = 0;
  float time_ = 0;
};

// The Catmull-Rom spline from b, at t = 0, to c. The neighbours a and d lie
// `before` and `after` such intervals away; at 0 there is none.
template <typename Value>
Value Spline(Value a, Value b, Value c, Value d, float before, float after,
             float t) {
  const Value leave = (c - a) / (1 + before);
  const Value arrive = (d - b) / (1 + after);
  const Value chord = c - b;
  return b + t * (leave + t * (3.0f * chord - 2.0f * leave - arrive +
                               t * (leave + arrive - 2.0f * chord)));
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_RIG_H_
