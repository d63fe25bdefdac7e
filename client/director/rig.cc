#include "client/director/rig.h"

#include <algorithm>

namespace eyebake {
namespace {

// A unit turns in an instant, and a camera that did so would be unwatchable.
constexpr float kMaxTurnRate = glm::radians(40.0f);
constexpr float kTurnGain = 1.5f;
constexpr float kTurnLagSeconds = 0.2f;

// How far off centre the subject may be, as a share of the way to the edges.
constexpr glm::vec2 kMaxOffCenter = {0.68f, 0.45f};

constexpr float kMaxRise = 0.4f;

Keyframe KeyAt(std::span<const Keyframe> keys, float time) {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Keyframe::time);
  if (next == keys.begin()) return keys.front();
  if (next == keys.end()) return keys.back();
  const Keyframe& b = next[-1];
  const Keyframe& c = next[0];
  const Keyframe& a = &b == &keys.front() ? b : next[-2];
  const Keyframe& d = &c == &keys.back() ? c : next[1];
  const float length = c.time - b.time;
  const float t = (time - b.time) / length;
  const auto curve = [&](Vec3 Keyframe::*point) {
    return FromGlm(Spline(ToGlm(a.*point), ToGlm(b.*point), ToGlm(c.*point),
                          ToGlm(d.*point), (b.time - a.time) / length,
                          (d.time - c.time) / length, t));
  };
  return {.time = time,
          .position = curve(&Keyframe::position),
          .along = glm::mix(b.along, c.along, t),
          .look = curve(&Keyframe::look),
          .aim = glm::mix(b.aim, c.aim, t),
          .fov = glm::mix(b.fov, c.fov, t)};
}

// `local` has y along `forward`.
glm::vec2 Turned(glm::vec2 local, glm::vec2 forward) {
  return local.x * RightOf(forward) + local.y * forward;
}

// Where a point is on the plane one unit before the eye. One that is beside or
// behind the eye lands far out on its side.
glm::vec2 OnPicturePlane(const Frustum& view, glm::vec3 point) {
  const glm::vec3 to = DirectionOr(point - view.eye, view.forward);
  return glm::vec2(glm::dot(to, view.right), glm::dot(to, view.up)) /
         std::max(glm::dot(to, view.forward), 0.3f);
}

}  // namespace

float ShotSeconds(const ShotStyle& style) {
  return std::clamp(style.keys.back().time, kShortestShotSeconds,
                    kLongestShotSeconds);
}

std::vector<int> Playable(std::span<const ShotStyle> styles, bool has_target) {
  std::vector<int> playable;
  for (int i = 0; i < std::ssize(styles); ++i) {
    if (has_target || !styles[i].needs_target) playable.push_back(i);
  }
  if (playable.empty()) playable.push_back(0);
  return playable;
}

Variation RandomVariation(const ShotStyle& style, Random& random) {
  const float far = random.Between(0, 1);
  const float high = style.reach > 1 ? random.Between(0, 1) : 0;
  return {.mirrored = style.swing > 0 && random.Chance(0.5f),
          .swing = random.Between(-style.swing, style.swing),
          .distance = glm::mix(1.0f, style.reach, far * far),
          .rise = kMaxRise * high * high};
}

Rig::Rig(const ShotStyle& style, const Variation& variation, float aspect,
         const Blocking& start, const HeightField& ground)
    : style_(&style),
      ground_(&ground),
      variation_(variation),
      aspect_(aspect),
      start_(start),
      swing_(Facing(variation.swing)),
      forward_(WantedForward(start)) {}

CameraPose Rig::Advance(float seconds, const Blocking& now) {
  time_ += seconds;
  const bool moves = style_->space != Space::kWorld || style_->follows;
  if (moves) TurnToward(WantedForward(now), seconds);

  Keyframe key = KeyAt(style_->keys, time_ / variation_.zoom);
  if (variation_.zoom != 1) {
    key.fov = 2 * glm::degrees(std::atan(std::tan(glm::radians(key.fov) / 2) /
                                         variation_.zoom));
  }
  const glm::vec3 eye = Eye(key, moves ? now : start_);
  const glm::vec3 look = now.subject.center + WorldOffset(ToGlm(key.look));
  const Frustum view({FromGlm(eye), FromGlm(look), key.fov}, aspect_);

  const glm::vec2 limit = kMaxOffCenter * view.half;
  glm::vec2 shift = variation_.pan * limit;
  if (now.target) shift += key.aim * OnPicturePlane(view, *now.target);
  shift = glm::clamp(shift, -limit, limit);
  const glm::vec3 forward =
      view.forward + shift.x * view.right + shift.y * view.up;
  const float depth = std::max(glm::distance(eye, look), now.subject.radius);
  return {FromGlm(eye), FromGlm(eye + depth * forward), key.fov};
}

glm::vec2 Rig::WantedForward(const Blocking& blocking) const {
  if (style_->space == Space::kUnrotated) return {0, 1};
  if (style_->space == Space::kWorld && style_->needs_target &&
      blocking.target) {
    return DirectionOr(glm::vec2(*blocking.target - blocking.subject.center),
                       blocking.facing);
  }
  return blocking.facing;
}

void Rig::TurnToward(glm::vec2 wanted, float seconds) {
  const float side = glm::dot(wanted, RightOf(forward_));
  const float error =
      glm::dot(wanted, forward_) > 0 ? side : std::copysign(1.0f, side);
  const float rate = std::clamp(kTurnGain * error, -kMaxTurnRate, kMaxTurnRate);
  turn_rate_ += (rate - turn_rate_) * seconds / (seconds + kTurnLagSeconds);
  forward_ = glm::normalize(Turned({turn_rate_ * seconds, 1}, forward_));
}

glm::vec3 Rig::WorldOffset(glm::vec3 offset) const {
  const glm::vec2 flat(variation_.mirrored ? -offset.x : offset.x, offset.y);
  return start_.subject.radius *
         glm::vec3(Turned(Turned(flat, swing_), forward_), offset.z);
}

glm::vec3 Rig::Eye(const Keyframe& key, const Blocking& anchor) const {
  glm::vec3 offset =
      ToGlm(key.position) * (variation_.distance * variation_.zoom *
                             (1 + variation_.retreat * time_));
  offset.z += variation_.rise * glm::length(glm::vec2(offset));
  const glm::vec3 center = anchor.subject.center;
  glm::vec3 eye = glm::mix(center, anchor.target.value_or(center), key.along) +
                  WorldOffset(offset);
  eye.z =
      std::max(eye.z, ground_->At(eye) + kLowestEye * start_.subject.radius);
  return eye;
}

}  // namespace eyebake
