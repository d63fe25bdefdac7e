// The keys of [[unit]], and how each is read.

#ifndef EYEBAKE_CLIENT_ROSTER_KEYS_H_
#define EYEBAKE_CLIENT_ROSTER_KEYS_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/roster/roster.h"
#include "client/roster/toml.h"

namespace eyebake {

struct RosterKey {
  std::string_view name;
  // An error's message follows "KEY is VALUE, but ".
  std::function<absl::Status(const TomlValue& value, RosterUnit& unit)> read;
};

// Gives a key's field what was read, or passes on the fault.
template <typename Field, typename Value>
absl::Status Set(Field& field, absl::StatusOr<Value> value) {
  if (!value.ok()) return value.status();
  field = Field(*std::move(value));
  return absl::OkStatus();
}

// Those that say where the frames are. The art cannot be read if one is wrong.
std::span<const RosterKey> ArtKeys();
// The rest.
std::span<const RosterKey> BakeKeys();

// Whether a [[unit.sheet]] may have this key of its unit's.
bool IsSheetKey(std::string_view name);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_KEYS_H_
