// A worker trusts no script.

#ifndef EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_
#define EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_

#include <span>

#include "worker/film/render_film.h"

namespace eyebake {

// InvalidArgument unless every count and number is in range, and every index
// names something. The scene has so many `sprites`.
absl::Status CheckScript(const FilmScript& script,
                         std::span<const CastModels> cast, size_t sprites);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_CHECK_SCRIPT_H_
