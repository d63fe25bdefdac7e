// Chooses the pose that shows what a unit is doing.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_ANIMATION_H_
#define EYEBAKE_CLIENT_REEL_STAGE_ANIMATION_H_

#include <optional>
#include <string_view>

#include "common/unit_spec.h"

namespace eyebake {

enum class Activity { kIdle, kMove, kAttack, kDie };

// What an action or an animation of this name is, by the words that games use.
std::optional<Activity> ActivityNamed(std::string_view name);

// The unit's animation of that name, else one for the activity, else one that
// could be anything. Null if it should stand still.
const Animation* FindAnimation(const UnitSpec& unit, std::string_view action,
                               Activity activity);

// Null if it has none.
const Animation* DeathAnimation(const UnitSpec& unit);

double SecondsOf(const Animation& animation);

// The pose `seconds` into the animation. Unless it repeats, the last is held.
int PoseAt(const Animation& animation, double seconds, bool repeats);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_ANIMATION_H_
