#include "common/unit_spec.h"

namespace eyebake {

std::set<int> ShownPoses(const UnitSpec& spec) {
  std::set<int> shown;
  for (const Animation& animation : spec.animations)
    shown.insert(animation.poses.begin(), animation.poses.end());
  if (!shown.empty()) return shown;
  for (int i = 0; i < std::ssize(spec.poses); ++i) shown.insert(i);
  return shown;
}

}  // namespace eyebake
