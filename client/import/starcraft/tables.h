// StarCraft's data tables, classic and `Dat+`: as much of them as leads from a
// unit to its art.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_TABLES_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_TABLES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/unit_spec.h"

namespace eyebake {

struct UnitRecord {
  int flingy = 0;
  std::optional<int> turret;
  UnitKind kind = UnitKind::kGround;
  // Organic, and not mechanical too.
  bool flesh = false;
  // As only the Zerg do.
  bool regenerates = false;
};

struct ImageRecord {
  // Not a shadow, a glow or another effect.
  bool DrawsPlainly() const { return draw_function <= 1; }

  // Names are indices into images.tbl from 1, and 0 is none.
  int grp_name = 0;
  int turret_offsets_name = 0;
  bool turns = false;
  int draw_function = 0;
  int script = 0;
};

struct ImageRelation {
  // It has no HD file, and uses this image's.
  std::optional<int> file_of;
  bool is_shadow_or_glow = false;
};

// Each is indexed by id.
absl::StatusOr<std::vector<UnitRecord>> ParseUnitsDat(std::string_view bytes);
// The sprite of each flingy.
absl::StatusOr<std::vector<int>> ParseFlingyDat(std::string_view bytes);
// The image of each sprite.
absl::StatusOr<std::vector<int>> ParseSpritesDat(std::string_view bytes);
absl::StatusOr<std::vector<ImageRecord>> ParseImagesDat(std::string_view bytes);
absl::StatusOr<std::vector<ImageRelation>> ParseImagesRel(
    std::string_view bytes);

// The strings from index 1 on.
absl::StatusOr<std::vector<std::string>> ParseTbl(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_TABLES_H_
