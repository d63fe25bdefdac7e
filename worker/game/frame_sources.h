// Which baked pose gives each frame of one of the game's images.

#ifndef EYEBAKE_WORKER_GAME_FRAME_SOURCES_H_
#define EYEBAKE_WORKER_GAME_FRAME_SOURCES_H_

#include <map>
#include <string>

#include "worker/io/baked_unit.h"

namespace eyebake {

struct FrameSource {
  const PoseSpec& spec() const { return unit->spec.poses[pose]; }

  const BakedUnit* unit;
  size_t pose;
  Degrees heading;
};

// By frame number.
using FrameSources = std::map<int, FrameSource>;

// Adds the frames that `unit` baked, but for those that have a source.
void AddSources(const BakedUnit& unit, FrameSources& sources);

// Those of `count` frames that have no source, as in "0-16, 34".
std::string FramesWithout(const FrameSources& sources, int count);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_GAME_FRAME_SOURCES_H_
