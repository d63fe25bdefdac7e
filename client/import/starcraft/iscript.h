// Follows the scripts of scripts/iscript.bin, to learn which frames they play.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_ISCRIPT_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_ISCRIPT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

struct PlayedFrame {
  // The start of a set, or a single frame.
  int frame = 0;
  int ticks = 0;
  // The script had turned the image to direction 0, so only this frame shows.
  bool faces_north = false;
};

struct ScriptAnimation {
  // "Init", "Walking" and so on; or "WalkingLeadIn" for what plays once before
  // the loop of that name.
  std::string name;
  // In order, with no branch taken.
  std::vector<PlayedFrame> frames;
  bool loops = false;
  // The looping animation, or its lead-in, that this one runs on into.
  std::string next;
};

struct Script {
  // Those that play a frame.
  std::vector<ScriptAnimation> animations;
  // What only a branch leads to.
  std::vector<PlayedFrame> other_frames;
  // The images that it lays over or under this one as it is made or completed.
  std::vector<int> attached_images;
  // Its image removes itself, as a puff of dust does.
  bool is_transient = false;
};

// NotFound if the file has no script of that id.
absl::StatusOr<Script> ReadScript(std::string_view iscript, int id);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_ISCRIPT_H_
