// Decides whether a render job is safe to draw.

#ifndef EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_
#define EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_

#include <span>

#include "worker/film/render_film.h"

namespace eyebake {

// InvalidArgument unless every count and number is in range, and every index
// names something.
absl::Status CheckScript(const FilmScript& script,
                         std::span<const CastModels> cast);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_
