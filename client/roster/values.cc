#include "client/roster/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/str_replace.h"
#include "client/roster/roster.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

using Type = TomlValue::Type;

std::optional<double> NumberIn(const TomlValue& value, double min, double max) {
  const std::optional<double> number = value.type == Type::kNumber
                                           ? value.number
                                           : ParseNumber(Stripped(value.text));
  return number && *number >= min && *number <= max ? number : std::nullopt;
}

std::optional<int> IntegerIn(const TomlValue& value, int min, int max) {
  return WholeNumber(NumberIn(value, min, max), min, max);
}

bool IsListOf(const TomlValue& value, size_t count) {
  return value.type == Type::kList && value.items.size() == count;
}

bool AppendIndices(const TomlValue& value, std::vector<int>& indices) {
  const auto index = [](const TomlValue& part) {
    return IntegerIn(part, 0, kMaxPoses - 1);
  };
  std::optional<int> first = index(value);
  std::optional<int> last = first;
  if (const size_t dash = value.text.find('-'); dash != std::string::npos) {
    first = index({.type = Type::kText, .text = value.text.substr(0, dash)});
    last = index({.type = Type::kText, .text = value.text.substr(dash + 1)});
  }
  if (!first || !last) return false;
  const int step = *last < *first ? -1 : 1;
  for (int i = *first; i != *last + step; i += step) indices.push_back(i);
  return std::ssize(indices) <= kMaxPoses;
}

}  // namespace

absl::StatusOr<bool> AsBool(const TomlValue& value) {
  if (value.type == Type::kBool) return value.flag;
  const std::string word = FoldedName(value.text);
  if (word == "true" || word == "false") return word == "true";
  return InvalidArgument("must be true or false");
}

absl::StatusOr<double> AsNumber(const TomlValue& value, double min,
                                double max) {
  if (const auto number = NumberIn(value, min, max)) return *number;
  return InvalidArgument("must be a number from {} to {}", min, max);
}

absl::StatusOr<int> AsInteger(const TomlValue& value, int min, int max) {
  if (const auto number = IntegerIn(value, min, max)) return *number;
  return InvalidArgument("must be a whole number from {} to {}", min, max);
}

absl::StatusOr<std::string> AsText(const TomlValue& value) {
  constexpr size_t kMaxBytes = 4096;
  if (value.type != Type::kText || value.text.size() > kMaxBytes ||
      value.text.find('\0') != std::string::npos) {
    return InvalidArgument("must be text in quotes, of at most {} bytes",
                           kMaxBytes);
  }
  return std::string(Stripped(value.text));
}

absl::StatusOr<std::string> AsLabel(const TomlValue& value) {
  if (value.type == Type::kNumber) return value.ToString();
  return AsText(value);
}

absl::StatusOr<Degrees> AsHeading(const TomlValue& value) {
  if (const auto number = NumberIn(value, -360, 720)) {
    return Wrapped(Degrees(*number));
  }
  if (const auto heading = CompassHeading(value.text)) return *heading;
  return InvalidArgument(
      "must be degrees clockwise from north, or a name such as \"NE\"");
}

absl::StatusOr<Rgba> AsColor(const TomlValue& value) {
  std::string_view hex = Stripped(value.text);
  if (hex.starts_with('#')) hex.remove_prefix(1);
  uint32_t rgb = 0;
  bool ok = hex.size() == 6 &&
            std::from_chars(hex.begin(), hex.end(), rgb, 16).ptr == hex.end();
  if (IsListOf(value, 3)) {
    ok = true;
    for (const TomlValue& item : value.items) {
      const std::optional<int> level = IntegerIn(item, 0, 255);
      ok = ok && level;
      rgb = rgb << 8 | level.value_or(0);
    }
  }
  if (!ok) return InvalidArgument("must be like \"#ff00ff\" or [255, 0, 255]");
  return Rgba{static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8),
              static_cast<uint8_t>(rgb), 255};
}

absl::StatusOr<glm::ivec2> AsIntegerPair(const TomlValue& value, int min,
                                         int max) {
  const bool two = IsListOf(value, 2);
  const auto a = IntegerIn(two ? value.items[0] : value, min, max);
  const auto b = IntegerIn(two ? value.items[1] : value, min, max);
  if (a && b) return glm::ivec2(*a, *b);
  return InvalidArgument("must be two whole numbers in [ ], from {} to {}", min,
                         max);
}

absl::StatusOr<glm::vec2> AsPoint(const TomlValue& value) {
  constexpr int kReach = 4096;
  if (IsListOf(value, 2)) {
    const auto x = NumberIn(value.items[0], -kReach, kReach);
    const auto y = NumberIn(value.items[1], -kReach, kReach);
    if (x && y) return glm::vec2(*x, *y);
  }
  return InvalidArgument("must be [x, y] in pixels, within {} of the cell",
                         kReach);
}

absl::StatusOr<std::vector<int>> AsIndices(const TomlValue& value) {
  std::vector<int> indices;
  const auto append = [&](const TomlValue& item) {
    return AppendIndices(item, indices);
  };
  if (value.type == Type::kList ? std::ranges::all_of(value.items, append)
                                : append(value)) {
    return indices;
  }
  return InvalidArgument(
      "must be a list of numbers from 0 to {}, such as [0, 1] or [\"0-7\"]",
      kMaxPoses - 1);
}

absl::StatusOr<size_t> AsWord(const TomlValue& value,
                              const std::vector<std::string>& names) {
  const auto found =
      std::ranges::find(names, FoldedName(value.text), FoldedName);
  if (found != names.end()) return found - names.begin();
  return InvalidArgument("must be one of \"{}\"{}", fmt::join(names, "\", \""),
                         DidYouMean(value.text, names));
}

std::optional<Degrees> CompassHeading(std::string_view name) {
  constexpr std::array<std::string_view, 16> kPoints = {
      "n", "nne", "ne", "ene", "e", "ese", "se", "sse",
      "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  const std::string letters = absl::StrReplaceAll(
      FoldedName(name),
      {{"north", "n"}, {"east", "e"}, {"south", "s"}, {"west", "w"}});
  const auto* found = std::ranges::find(kPoints, letters);
  if (found == kPoints.end()) return std::nullopt;
  return Degrees(22.5 * static_cast<double>(found - kPoints.begin()));
}

}  // namespace eyebake
