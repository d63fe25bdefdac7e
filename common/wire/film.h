// Film scripts as blobs.

#ifndef EYEBAKE_COMMON_WIRE_FILM_H_
#define EYEBAKE_COMMON_WIRE_FILM_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/film_script.h"

namespace eyebake {

std::string EncodeScript(const FilmScript& script);

// Checks the encoding alone; the renderer checks the values.
absl::StatusOr<FilmScript> DecodeScript(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_FILM_H_
