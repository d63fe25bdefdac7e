// Turns TOML values into the roster's types. An error's message says what the
// value should have been, to follow "KEY is VALUE, but ".

#ifndef EYEBAKE_CLIENT_ROSTER_VALUES_H_
#define EYEBAKE_CLIENT_ROSTER_VALUES_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/roster/toml.h"
#include "common/geometry.h"
#include "common/image.h"
#include "common/status.h"

namespace eyebake {

absl::StatusOr<bool> AsBool(const TomlValue& value);
absl::StatusOr<double> AsNumber(const TomlValue& value, double min, double max);
absl::StatusOr<int> AsInteger(const TomlValue& value, int min, int max);
// Text, which may be empty to undo a default.
absl::StatusOr<std::string> AsText(const TomlValue& value);
// Text or a number, as it stands in a file's name.
absl::StatusOr<std::string> AsLabel(const TomlValue& value);
// Degrees, or a point of the compass.
absl::StatusOr<Degrees> AsHeading(const TomlValue& value);
// "#ff00ff" or [255, 0, 255].
absl::StatusOr<Rgba> AsColor(const TomlValue& value);
// [a, b], or one number for both.
absl::StatusOr<glm::ivec2> AsIntegerPair(const TomlValue& value, int min,
                                         int max);
absl::StatusOr<glm::vec2> AsPoint(const TomlValue& value);
// Numbers from 0 and ranges of them: 3, "0-7" or [0, "4-6"].
absl::StatusOr<std::vector<int>> AsIndices(const TomlValue& value);

// The position in `names` of the word, in any case.
absl::StatusOr<size_t> AsWord(const TomlValue& value,
                              const std::vector<std::string>& names);

// `names` are in the order of the enumeration.
template <typename Enum>
absl::StatusOr<Enum> AsChoice(const TomlValue& value,
                              const std::vector<std::string>& names) {
  ASSIGN_OR_RETURN(const size_t index, AsWord(value, names));
  return static_cast<Enum>(index);
}

template <typename Item>
absl::StatusOr<std::vector<Item>> AsList(
    const TomlValue& value, absl::StatusOr<Item> (*read)(const TomlValue&),
    size_t max_items) {
  if (value.type != TomlValue::Type::kList || value.items.size() > max_items) {
    return InvalidArgument("must be a list in [ ] of at most {} items",
                           max_items);
  }
  std::vector<Item> items;
  for (const TomlValue& item : value.items) {
    absl::StatusOr<Item> result = read(item);
    if (!result.ok()) {
      return InvalidArgument("item {} {}", items.size() + 1,
                             Message(result.status()));
    }
    items.push_back(*std::move(result));
  }
  return items;
}

// The heading of "N", "south-east", "WSW" and so on.
std::optional<Degrees> CompassHeading(std::string_view name);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_VALUES_H_
