// The film renderer's entry: a script, a scene and baked models in, pictures
// out.

#ifndef EYEBAKE_WORKER_FILM_RENDER_FILM_H_
#define EYEBAKE_WORKER_FILM_RENDER_FILM_H_

#include <functional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common/film/scene.h"
#include "common/film/script.h"
#include "common/image.h"
#include "worker/model/mesh.h"

namespace eyebake {

struct CastPose {
  // Empty if the pose failed. A sound pose, or a marker, then stands in.
  Mesh mesh;
  // It was baked as a relief, so its front is turned to the camera.
  bool relief = false;
};

struct CastModels {
  std::vector<CastPose> poses;
};

// Draws the pictures in order on the calling thread; they are opaque, and the
// same on every machine. `cast` has one entry per name in `script.cast`.
// Nothing is trusted: InvalidArgument if they are inconsistent or past the
// limits in common/film. An error of `on_picture` ends it.
absl::Status RenderFilm(
    const FilmScript& script, const FilmScene& scene,
    std::span<const CastModels> cast,
    const std::function<absl::Status(const Image<Rgba>&)>& on_picture);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_RENDER_FILM_H_
