// A JSON document as a plain tree that keeps the order of members.

#ifndef EYEBAKE_CLIENT_TEXT_JSON_H_
#define EYEBAKE_CLIENT_TEXT_JSON_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

struct JsonValue {
  enum class Type { kNull, kBool, kNumber, kText, kList, kObject };

  bool is_null() const { return type == Type::kNull; }
  // The member of that name, in any letter case; null if there is none.
  const JsonValue& operator[](std::string_view name) const;
  // Of a number, or of text that spells one.
  std::optional<double> Number() const;
  std::optional<int> Integer(int min, int max) const;

  Type type = Type::kNull;
  // Its name, in an object.
  std::string key;
  bool flag = false;
  double number = 0;
  std::string text;
  // A list's items or an object's members.
  std::vector<JsonValue> items;
};

// Comments are allowed. Errors start with "line N: " where there is one.
absl::StatusOr<JsonValue> ParseJson(std::string_view text);

// `text` as a JSON string, in quotes.
std::string JsonString(std::string_view text);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_TEXT_JSON_H_
