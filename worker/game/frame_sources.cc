#include "worker/game/frame_sources.h"

#include <fmt/format.h>

#include <vector>

#include "formats/frame_sets.h"

namespace eyebake {

void AddSources(const BakedUnit& unit, FrameSources& sources) {
  for (size_t pose = 0; pose < unit.poses.size(); ++pose) {
    if (!unit.poses[pose]) continue;
    const PoseSpec& spec = unit.spec.poses[pose];
    for (int i = 0; i < (spec.settings.shape.mirror ? kSetDirections : 1);
         ++i) {
      sources.emplace(spec.source_frame + i,
                      FrameSource{&unit, pose, SetHeading(i)});
    }
  }
}

std::string FramesWithout(const FrameSources& sources, int count) {
  std::vector<std::string> ranges;
  for (int first = 0; first < count; ++first) {
    if (sources.contains(first)) continue;
    int last = first;
    while (last + 1 < count && !sources.contains(last + 1)) ++last;
    ranges.push_back(first == last ? fmt::to_string(first)
                                   : fmt::format("{}-{}", first, last));
    first = last;
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

}  // namespace eyebake
