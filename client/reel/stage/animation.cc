#include "client/reel/stage/animation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/text/text.h"

namespace eyebake {
namespace {

// The first that a name holds wins: "WalkingToIdle" is a move.
constexpr std::pair<std::string_view, Activity> kStems[] = {
    {"attack", Activity::kAttack}, {"attk", Activity::kAttack},
    {"fire", Activity::kAttack},   {"firing", Activity::kAttack},
    {"shoot", Activity::kAttack},  {"fight", Activity::kAttack},
    {"death", Activity::kDie},     {"die", Activity::kDie},
    {"dying", Activity::kDie},     {"walk", Activity::kMove},
    {"run", Activity::kMove},      {"mov", Activity::kMove},
    {"driv", Activity::kMove},     {"fly", Activity::kMove},
    {"idle", Activity::kIdle},     {"stand", Activity::kIdle}};

bool StartsWith(std::string_view word, std::string_view stem) {
  return word.starts_with(stem);
}

bool IsFormOf(std::string_view word, std::string_view stem) {
  constexpr std::string_view kEndings[] = {"", "e", "s", "es", "ing", "ning"};
  return word.starts_with(stem) &&
         std::ranges::count(kEndings, word.substr(stem.size())) > 0;
}

}  // namespace

// Whole words come first, since "firebat_walk" holds a unit's name too.
std::optional<Activity> ActivityNamed(std::string_view name) {
  const std::vector<Word> words = WordsOf(name);
  for (const auto matches : {IsFormOf, StartsWith}) {
    for (const auto& [stem, activity] : kStems) {
      for (const Word& word : words) {
        if (matches(word.text, stem)) return activity;
      }
    }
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

const Animation* DeathAnimation(const UnitSpec& unit) {
  return FindAnimation(unit, "death", Activity::kDie);
}

double SecondsOf(const Animation& animation) {
  return std::accumulate(animation.ms.begin(), animation.ms.end(), 0.0) / 1000;
}

int PoseAt(const Animation& animation, double seconds, bool repeats) {
  const double length = 1000 * SecondsOf(animation);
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
