#include "client/import/unused_keys.h"

#include <fmt/format.h>

namespace eyebake {

void WarnOfUnusedKeys(ImportLog& log) {
  const RosterUnit& unit = log.unit();
  const auto warn = [&](std::string_view reason,
                        std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (!unit.own_keys.contains(key)) continue;
      log.Warn(fmt::format("`{}` is not used, since {}", key, reason));
    }
  };
  if (unit.starcraft.used()) {
    constexpr std::string_view kOwnLayers =
        "StarCraft's files hold their own frames and layers";
    if (!unit.sheets.depth.empty()) warn(kOwnLayers, {"depth"});
    if (!unit.sheets.normal.empty()) warn(kOwnLayers, {"normal"});
    if (!unit.sheets.team.empty()) warn(kOwnLayers, {"team"});
    warn(kOwnLayers, {"extras", "team_indices", "frame", "layout", "margin",
                      "spacing", "pose_count"});
  } else if (unit.sheets.atlas.empty()) {
    warn("no `atlas` is named", {"frame_names"});
  } else {
    warn("the `atlas` says where the frames are",
         {"frame", "margin", "spacing", "pose_count"});
  }
  if (!unit.directions.headings.empty()) {
    warn("`headings` lists them all", {"first", "turn"});
  }
  if (unit.turret.empty() && !unit.turret_offsets.empty()) {
    warn("no `turret` is named", {"turret_offsets"});
  }
}

}  // namespace eyebake
