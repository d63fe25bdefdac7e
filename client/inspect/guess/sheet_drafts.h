// What `init` makes of one image, or of a series of them.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_

#include <filesystem>
#include <optional>
#include <vector>

#include "client/inspect/guess/arrangement.h"
#include "client/inspect/guess/draft.h"

namespace eyebake {

struct SheetDraft {
  // A cell of a file, in reading order.
  struct Place {
    std::filesystem::path file;
    int cell = 0;
  };

  // Its lines start with `color`.
  Draft draft;
  // The first of its files.
  std::filesystem::path file;
  glm::ivec2 grid{1};
  glm::ivec2 cell{0};
  int poses = 1;
  // One of each for every direction of the first pose. A single view has the
  // place of its last pose too.
  std::vector<Degrees> headings;
  std::vector<Place> places;
  // How it turns, if only its pixels say so. The draft does not have this yet,
  // since other sheets may tell better.
  std::optional<Turning> turning;
  // Its directions are named in degrees.
  bool in_degrees = false;

  // No background shows, as in a tile or a portrait.
  bool fills_cell = false;
  // All that it shows is black, as a shadow or a scorch mark is.
  bool is_black = false;
  // It holds many sprites, in no even grid.
  bool is_packed = false;
  // Its files are grids of different sizes, which no `frame` describes.
  bool cells_differ = false;
  // It does not turn, and most of it never moves.
  bool stands_still = false;
  // Its second and last pose looks like a turret for the first.
  bool has_turret = false;
};

// Files that are directions or poses of one another make one draft.
std::vector<SheetDraft> DraftSheets(
    const std::vector<std::filesystem::path>& images, Problems& problems);

// The frames at the sheet's places; empty ones where a file cannot be read.
Cells LoadPlaces(const SheetDraft& sheet);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_
