// Cuts a row of pixels into runs that each see a nearly straight line of the
// ground, so that hills are painted as quickly as a plain.

#ifndef EYEBAKE_WORKER_FILM_GROUND_RUNS_H_
#define EYEBAKE_WORKER_FILM_GROUND_RUNS_H_

#include <span>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

struct GroundRun {
  PixelRange columns;
  // It starts at the run's first pixel.
  PlaneRow plane;
  // That of its last pixel.
  float last_depth = 0;

  std::span<Color> Of(std::span<Color> row) const {
    return row.subspan(columns.begin, columns.size());
  }
};

// Replaces `runs` with those of row `y`. Pixels of the sky, whose nearness is
// 0, are in none.
void FindRuns(const Lens& lens, const Image<float>& nearness, int y,
              std::vector<GroundRun>& runs);

// Whether some pixel of the row is far nearer than the one above it.
bool HasCrest(const Image<float>& nearness, int y);

// Blends the crests of such a row with the row `above`, so that their steps do
// not show. This is Reshetov's morphological antialiasing, for level edges
// alone.
void SmoothCrests(const Image<float>& nearness, int y,
                  std::span<const Color> above, std::span<Color> pixels);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_GROUND_RUNS_H_
