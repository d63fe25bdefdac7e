// A TOML document as a plain tree that remembers where each value stood.

#ifndef EYEBAKE_CLIENT_ROSTER_TOML_H_
#define EYEBAKE_CLIENT_ROSTER_TOML_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

struct TomlValue {
  enum class Type { kText, kNumber, kBool, kList, kTable, kDate };
  // Both count from 1, and columns count characters.
  struct Position {
    int line = 0;
    int column = 0;

    friend auto operator<=>(Position, Position) = default;
  };

  // As TOML, on one line.
  std::string ToString() const;

  Type type = Type::kTable;
  // Its name, in a table.
  std::string key;
  std::string text;
  double number = 0;
  bool flag = false;
  // A list's items or a table's members, in the file's order.
  std::vector<TomlValue> items;
  // A table that stands under a [header], not in braces, spans that header.
  bool has_header = false;
  Position begin;
  Position end;
};

// Forgives what people type: a lone backslash in a string is a path's slash,
// True and FALSE are booleans, `;` may start a comment line, and a title may
// stand above the first header. `text` is as DecodeText gives it. Errors start
// with "line N: ".
absl::StatusOr<TomlValue> ParseToml(std::string text);

// `text` as a TOML string, in quotes.
std::string TomlString(std::string_view text);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_TOML_H_
