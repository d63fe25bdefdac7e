// Reads a battle log: CSV or JSON Lines, a row per unit per moment.

#ifndef EYEBAKE_CLIENT_REEL_LOG_BATTLE_LOG_H_
#define EYEBAKE_CLIENT_REEL_LOG_BATTLE_LOG_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/director/plan/battle.h"
#include "client/reel/log/rows.h"

namespace eyebake {

// The radius of a unit whose size the log never gives.
inline constexpr float kDefaultUnitSize = 40;

struct BattleLog {
  // Its tracks, types and players are in the order of their names, numbers by
  // their value, so the order of the rows makes no difference.
  Battle battle;
  // Whether any row gives one.
  bool has_size = false;
  bool has_z = false;
  std::vector<std::string> warnings;
};

// `text` is as DecodeText gives it. A bad row is InvalidArgument, "line N: ".
absl::StatusOr<BattleLog> ParseBattleLog(std::string_view text,
                                         const LogOptions& options = {});

// Errors and warnings name the file.
absl::StatusOr<BattleLog> ReadBattleLog(const std::filesystem::path& path,
                                        const LogOptions& options = {});

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_LOG_BATTLE_LOG_H_
