// What a film needs of the farm.

#ifndef EYEBAKE_CLIENT_REEL_STUDIO_H_
#define EYEBAKE_CLIENT_REEL_STUDIO_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/reel/stage/cast.h"
#include "common/film/scene.h"
#include "common/film/script.h"

namespace eyebake {

// InvalidArgument and NotFound mean that the roster is at fault, Aborted that
// jobs failed, and any other error that the farm is.
class Studio {
 public:
  using PictureSink = std::function<absl::Status(std::string_view png)>;

  virtual ~Studio() = default;

  // Bakes those of `types` that the roster has. Their turrets are members too.
  virtual absl::StatusOr<std::vector<CastMember>> Cast(
      std::span<const std::string> types) = 0;

  // Runs a job for each script, whose cast are members that Cast() returned,
  // and hands over the pictures in order. An error of the sink ends it.
  virtual absl::Status Render(const FilmScene& scene,
                              std::span<const FilmScript> scripts,
                              const PictureSink& on_picture) = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STUDIO_H_
