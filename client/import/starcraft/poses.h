// Cuts an image's frames into poses.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_POSES_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_POSES_H_

#include <vector>

#include "client/import/art/art.h"
#include "client/import/starcraft/iscript.h"

namespace eyebake {

// Every frame lands in one pose. The script says where sets start; frames that
// it does not play are cut into sets as far as they go, and the rest are
// single.
std::vector<Art::Pose> CutIntoPoses(int frame_count, int directions,
                                    const Script& script);

std::vector<Animation> ScriptAnimations(const Script& script,
                                        const std::vector<Art::Pose>& poses,
                                        int frame_count);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_POSES_H_
