// Cuts a film into render jobs.

#ifndef EYEBAKE_CLIENT_REEL_SCRIPTS_H_
#define EYEBAKE_CLIENT_REEL_SCRIPTS_H_

#include <span>
#include <vector>

#include "client/director/plan/film.h"
#include "client/reel/studio.h"

namespace eyebake {

// A job's pictures come back as one blob, so this bounds its size.
inline constexpr int kPicturesPerScript = 48;

// The jobs of one shot, in order. They leave out what cannot be seen, so that a
// change elsewhere in the battle or the roster leaves their results cached.
std::vector<FilmScript> WriteScripts(const Battle& battle,
                                     std::span<const CastMember> cast,
                                     const Film& film, const Shot& shot,
                                     glm::ivec2 size);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SCRIPTS_H_
