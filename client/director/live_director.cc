// Pick a subject, construct a shot, play it, fall back: slide 5 of BattleCam.

#include <algorithm>
#include <optional>
#include <utility>

#include "client/director/crowd.h"
#include "client/director/director.h"
#include "client/director/pick.h"
#include "client/director/rig.h"

namespace eyebake {
namespace {

// How long the subject may be behind another unit before the camera cuts.
constexpr float kPatienceSeconds = 0.4f;
// The camera trails its reference objects by this, to smooth their jolts.
constexpr float kLagSeconds = 0.15f;
// Shots that are tried for a clear first frame.
constexpr int kTries = 8;
// In radii of any other unit, and in skins of a wall.
constexpr float kElbowRoom = 2;

int Find(std::span<const Unit> units, UnitId id) {
  const auto found = std::ranges::find(units, id, &Unit::id);
  return id == kNoUnit || found == units.end()
             ? Crowd::kNobody
             : static_cast<int>(found - units.begin());
}

// Null unless the unit is listed, visible and alive.
const Unit* FindOnStage(std::span<const Unit> units, UnitId id) {
  const int index = Find(units, id);
  return index != Crowd::kNobody && OnStage(units[index]) ? &units[index]
                                                          : nullptr;
}

struct RunningShot {
  Rig rig;
  Blocking blocking;
  UnitId target = kNoUnit;
  float length = 0;
  // Seconds since it began, since its subject died, and since that was in view.
  float age = 0;
  float mourned = 0;
  float blocked = 0;
};

}  // namespace

class LiveDirector::State {
 public:
  explicit State(DirectorSettings settings)
      : settings_(std::move(settings)),
        surroundings_(std::exchange(settings_.world, {})),
        random_(settings_.seed) {}

  Direction Step(float seconds, std::span<const Unit> units) {
    const Crowd crowd(units, surroundings_);
    direction_.cut = false;
    if (shot_) Play(std::max(seconds, 0.0f), units, crowd);
    if (!shot_ || IsOver(units, seconds)) Cut(units, crowd);
    Vec3& eye = direction_.camera.position;
    const float radius = subject_ ? BallOf(*subject_).radius : 1;
    eye = FromGlm(crowd.Outside(ToGlm(eye), kLowestEye / 2 * radius));
    return direction_;
  }

 private:
  // A dead reference object is held where it fell.
  void Play(float seconds, std::span<const Unit> units, const Crowd& crowd) {
    Blocking& blocking = shot_->blocking;
    const float catch_up = seconds / (seconds + kLagSeconds);
    if (const Unit* subject = FindOnStage(units, subject_->id)) {
      subject_ = *subject;
      blocking.subject.center =
          glm::mix(blocking.subject.center, BallOf(*subject).center, catch_up);
      blocking.facing = Facing(subject->heading);
    } else {
      shot_->mourned += seconds;
    }
    if (const Unit* target = FindOnStage(units, shot_->target)) {
      blocking.target =
          glm::mix(*blocking.target, BallOf(*target).center, catch_up);
    }
    shot_->age += seconds;
    direction_.camera = shot_->rig.Advance(seconds, blocking);
    const bool blocked =
        crowd.Blocks(ToGlm(direction_.camera.position),
                     BallOf(*subject_).center, Find(units, subject_->id));
    shot_->blocked = blocked ? shot_->blocked + seconds : 0;
  }

  bool IsOver(std::span<const Unit> units, float frame_seconds) const {
    const int index = Find(units, subject_->id);
    if (index != Crowd::kNobody && units[index].health > 0 &&
        !units[index].visible) {
      return true;
    }
    if (shot_->age < kShortestShotSeconds) return false;
    if (shot_->age + frame_seconds > kLongestShotSeconds) return true;
    if (shot_->mourned > 0) return shot_->mourned >= kDeathHoldSeconds;
    const bool selection_moved =
        !subject_->selected && std::ranges::any_of(units, [](const Unit& unit) {
          return unit.selected && OnStage(unit);
        });
    return selection_moved || shot_->age >= shot_->length ||
           shot_->blocked > kPatienceSeconds;
  }

  void Cut(std::span<const Unit> units, const Crowd& crowd) {
    const std::optional<Pick> pick =
        PickSubject(units, subject_, settings_.weights, random_);
    direction_.cut = pick || shot_;
    direction_.subject = pick ? units[pick->index].id : kNoUnit;
    if (!pick) {
      shot_.reset();
      return;
    }
    subject_ = units[pick->index];
    direction_.reason = pick->reason;

    const Unit* target = FindOnStage(units, subject_->target);
    std::vector<int> styles = Playable(settings_.shots, target != nullptr);
    if (styles.size() > 1 && shot_) std::erase(styles, direction_.shot);
    for (int i = 0; i < kTries; ++i) {
      Begin(random_.OneOf(styles), target, /*rise=*/i >= kTries / 2);
      const glm::vec3 eye = ToGlm(direction_.camera.position);
      if (!crowd.AnyNear(eye, kElbowRoom, pick->index) &&
          !crowd.AnyWallNear(eye, kElbowRoom) &&
          !crowd.Blocks(eye, shot_->blocking.subject.center, pick->index)) {
        break;
      }
    }
  }

  void Begin(int style_index, const Unit* target, bool rise) {
    const ShotStyle& style = settings_.shots[style_index];
    Blocking blocking{BallOf(*subject_), Facing(subject_->heading)};
    if (target != nullptr) blocking.target = BallOf(*target).center;
    Variation variation = RandomVariation(style, random_);
    variation.distance = 1;
    if (!rise) variation.rise = 0;
    shot_ = {.rig = Rig(style, variation, settings_.aspect, blocking,
                        surroundings_.ground()),
             .blocking = blocking,
             .target = target != nullptr ? target->id : kNoUnit,
             .length = ShotSeconds(style)};
    direction_.shot = style_index;
    direction_.camera = shot_->rig.Advance(0, blocking);
  }

  DirectorSettings settings_;
  Surroundings surroundings_;
  Random random_;
  Direction direction_;
  // The current or last subject, as it was last seen alive.
  std::optional<Unit> subject_;
  std::optional<RunningShot> shot_;
};

LiveDirector::LiveDirector(DirectorSettings settings)
    : state_(std::make_unique<State>(std::move(settings))) {}
LiveDirector::LiveDirector(LiveDirector&&) noexcept = default;
LiveDirector& LiveDirector::operator=(LiveDirector&&) noexcept = default;
LiveDirector::~LiveDirector() = default;

Direction LiveDirector::Step(float seconds, std::span<const Unit> units) {
  return state_->Step(seconds, units);
}

}  // namespace eyebake
