// Cuts a film into render jobs.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_SCRIPTS_H_
#define EYEBAKE_CLIENT_REEL_STAGE_SCRIPTS_H_

#include <vector>

#include "client/reel/stage/stage.h"

namespace eyebake {

// A job's pictures come back as one blob, so this bounds its size.
inline constexpr int kPicturesPerScript = 48;

struct PictureOptions {
  glm::ivec2 size{0};
  // Teams' rings are drawn, except in close shots.
  bool rings = true;
};

// The jobs of one shot, in order. They leave out what cannot be seen, so that a
// change elsewhere in the battle or the roster leaves their results cached.
std::vector<FilmScript> WriteScripts(const Stage& stage, const Film& film,
                                     const Shot& shot,
                                     const PictureOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_SCRIPTS_H_
