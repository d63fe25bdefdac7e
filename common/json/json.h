// JSON as eyebake reads and writes it.

#ifndef EYEBAKE_COMMON_JSON_JSON_H_
#define EYEBAKE_COMMON_JSON_JSON_H_

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

// Keys stay in the order in which they were added.
using Json = nlohmann::ordered_json;

// Comments are allowed. Errors start with "line N: " where there is one.
absl::StatusOr<Json> ParseJson(std::string_view text);
// On one line, unless it is given an `indent`. Bytes that are not UTF-8 are
// replaced.
std::string JsonText(const Json& json, int indent = -1);

// The member of that name, in any letter case; null if there is none.
const Json& Member(const Json& object, std::string_view name);
// The same, as text; empty if it is anything else.
std::string TextOf(const Json& object, std::string_view name);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_JSON_JSON_H_
