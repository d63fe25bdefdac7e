#include "client/reel/animation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/text/text.h"

namespace eyebake {
namespace {

constexpr std::pair<std::string_view, Activity> kWords[] = {
    {"attack", Activity::kAttack}, {"attk", Activity::kAttack},
    {"fire", Activity::kAttack},   {"firing", Activity::kAttack},
    {"shoot", Activity::kAttack},  {"fight", Activity::kAttack},
    {"death", Activity::kDie},     {"die", Activity::kDie},
    {"dying", Activity::kDie},     {"walk", Activity::kMove},
    {"run", Activity::kMove},      {"mov", Activity::kMove},
    {"driv", Activity::kMove},     {"fly", Activity::kMove},
    {"idle", Activity::kIdle},     {"stand", Activity::kIdle}};

}  // namespace

std::optional<Activity> ActivityNamed(std::string_view name) {
  const std::string folded = FoldedName(name);
  for (const auto& [word, activity] : kWords) {
    if (folded.find(word) != std::string::npos) return activity;
  }
  return std::nullopt;
}

const Animation* FindAnimation(const UnitSpec& unit, std::string_view action,
                               Activity activity) {
  const auto first = [&](auto holds) -> const Animation* {
    const auto found =
        std::ranges::find_if(unit.animations, holds, &Animation::name);
    return found == unit.animations.end() || found->poses.empty() ? nullptr
                                                                  : &*found;
  };
  const Animation* found = first([&](const std::string& name) {
    return FoldedName(name) == FoldedName(action);
  });
  if (found == nullptr) {
    found = first([&](const std::string& name) {
      return ActivityNamed(name) == activity;
    });
  }
  if (found != nullptr || activity == Activity::kDie) return found;
  return first([](const std::string& name) { return !ActivityNamed(name); });
}

int PoseAt(const Animation& animation, double seconds, bool repeats) {
  const double length =
      std::accumulate(animation.ms.begin(), animation.ms.end(), 0.0);
  double ms = std::max(seconds, 0.0) * 1000;
  if (repeats && length > 0) ms = std::fmod(ms, length);
  for (size_t i = 0; i < std::min(animation.poses.size(), animation.ms.size());
       ++i) {
    ms -= animation.ms[i];
    if (ms < 0) return animation.poses[i];
  }
  return animation.poses.back();
}

}  // namespace eyebake
