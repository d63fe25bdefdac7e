// The keys of [[unit]], and how each is read.

#ifndef EYEBAKE_CLIENT_ROSTER_KEYS_H_
#define EYEBAKE_CLIENT_ROSTER_KEYS_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "client/roster/roster.h"
#include "client/roster/toml.h"

namespace eyebake {

struct RosterKey {
  std::string_view name;
  // An error's message follows "KEY is VALUE, but ".
  absl::Status (*read)(const TomlValue& value, RosterUnit& unit);
};

// Those that say where the frames are. The art cannot be read if one is wrong.
std::span<const RosterKey> ArtKeys();
// The rest.
std::span<const RosterKey> BakeKeys();

// The roster's words, which unit.json uses too.
std::string KindName(UnitKind kind);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_KEYS_H_
