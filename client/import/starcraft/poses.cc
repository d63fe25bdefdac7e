#include "client/import/starcraft/poses.h"

#include <algorithm>
#include <map>

namespace eyebake {
namespace {

// At the game's "fastest" speed, which is the one that people play.
constexpr int kMsPerTick = 42;

// By frame: whether it is ever played with the image free to turn.
std::map<int, bool> PlayedFrames(const Script& script) {
  std::map<int, bool> played;
  const auto add = [&](const std::vector<PlayedFrame>& frames) {
    for (const PlayedFrame& frame : frames) {
      played[frame.frame] |= !frame.faces_north;
    }
  };
  add(script.other_frames);
  for (const ScriptAnimation& animation : script.animations) {
    add(animation.frames);
  }
  return played;
}

// `room` is the count of frames up to the next that is played.
bool StartsSet(const std::map<int, bool>& played, int frame, int room,
               int directions) {
  if (!played.contains(frame)) return room >= directions;
  // A script may also show one direction of a set by its own number, but a run
  // of frames is an animation of single ones.
  if (played.at(frame)) return room > 1;
  // Some deaths show one direction only, and are stored in sets all the same.
  return room >= directions && !played.contains(frame - 1);
}

}  // namespace

std::vector<Art::Pose> CutIntoPoses(int frame_count, int directions,
                                    const Script& script) {
  const std::map<int, bool> played = PlayedFrames(script);
  std::vector<Art::Pose> poses;
  for (int frame = 0; frame < frame_count;) {
    const auto next = played.upper_bound(frame);
    const int room = (next == played.end() ? frame_count : next->first) - frame;
    const bool turns = StartsSet(played, frame, room, directions) &&
                       frame + directions <= frame_count;
    poses.push_back({frame, turns});
    frame += turns ? directions : 1;
  }
  return poses;
}

std::vector<Animation> ScriptAnimations(const Script& script,
                                        const std::vector<Art::Pose>& poses,
                                        int frame_count) {
  std::vector<Animation> animations;
  for (const ScriptAnimation& source : script.animations) {
    Animation animation{
        .name = source.name, .loop = source.loops, .next = source.next};
    for (const PlayedFrame& played : source.frames) {
      // The game draws between ticks, so it never shows a frame that is
      // replaced at once. The last one stays.
      const bool stays = &played == &source.frames.back() &&
                         (!source.loops || animation.poses.empty());
      if (played.frame >= frame_count || (played.ticks == 0 && !stays))
        continue;
      const auto after = std::ranges::upper_bound(poses, played.frame, {},
                                                  &Art::Pose::source_frame);
      animation.poses.push_back(static_cast<int>(after - poses.begin()) - 1);
      animation.ms.push_back(std::max(played.ticks, 1) * kMsPerTick);
    }
    if (!animation.poses.empty()) animations.push_back(std::move(animation));
  }
  return animations;
}

}  // namespace eyebake
