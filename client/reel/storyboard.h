// The page that says why each shot of a film was chosen.

#ifndef EYEBAKE_CLIENT_REEL_STORYBOARD_H_
#define EYEBAKE_CLIENT_REEL_STORYBOARD_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/director/plan/film.h"

namespace eyebake {

// The frame that stands for a shot.
inline int StillFrame(const Shot& shot) {
  return shot.first_frame + shot.frame_count / 2;
}

// A picture of the film, made small enough for the page. Both are PNG.
absl::StatusOr<std::string> MakeStill(std::string_view picture);

// One page with a map of each shot. It plays `video`, a file beside it, unless
// that is empty, and needs nothing else.
// `stills` has an entry per shot, which is empty where there is no picture.
std::string StoryboardPage(std::string_view title, const Film& film,
                           const Battle& battle,
                           std::span<const std::string> stills,
                           std::string_view video);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STORYBOARD_H_
