// `eyebake reel`: a battle log in, a film out.

#ifndef EYEBAKE_CLIENT_REEL_REEL_H_
#define EYEBAKE_CLIENT_REEL_REEL_H_

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "client/console/console.h"
#include "client/director/plan/film.h"
#include "client/reel/log/rows.h"
#include "client/reel/studio.h"

namespace eyebake {

// RunReel checks every value.
struct ReelOptions {
  std::filesystem::path battle;
  LogOptions log;
  std::filesystem::path out;

  DirectorKind director = DirectorKind::kPlanned;
  uint64_t seed = 1;
  // Each is FEATURE=NUMBER, such as "targets=2".
  std::vector<std::string> weights;
  // An artist's shot file, or empty.
  std::filesystem::path shots;
  // Either may be empty. The music takes the place of the scene's.
  std::filesystem::path scene;
  std::filesystem::path music;
  bool silent = false;
  bool no_rings = false;

  // WIDTHxHEIGHT.
  std::string size = "1280x720";
  double fps = 30;
  // In seconds of the battle's own time; by default its start and its end.
  std::optional<double> from;
  std::optional<double> to;
  // The seconds of a trailer of that part's best moments.
  std::optional<double> length;
  // Numbered PNG frames are written even if ffmpeg is there.
  bool frames = false;

  // Replace files in `out` that eyebake did not write, or that were edited.
  bool force = false;
  // Files besides those above that must never be replaced.
  std::vector<std::filesystem::path> other_inputs;
};

// Without a `studio` it writes the camera and the storyboard alone. The studio
// is first called once all other input has proved sound. What was written goes
// to `out`; progress, warnings and errors to `err`.
ExitCode RunReel(const ReelOptions& options, Studio* studio,
                 std::ostream& out = std::cout, std::ostream& err = std::cerr);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_REEL_H_
