#include "common/json/json.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Copying or printing a value recurses as deep as it nests.
constexpr int kMaxDepth = 64;
// Each new member is compared with all before it.
constexpr int kMaxMembers = 50'000;

// Parses it and keeps nothing. It throws as the parser does.
absl::Status CheckLimits(std::string_view text) {
  std::array<int, kMaxDepth + 1> members{};
  absl::Status status;
  const auto count = [&](int depth, Json::parse_event_t event, Json&) {
    if (!status.ok()) return false;
    if (depth > kMaxDepth) {
      status = InvalidArgument("the JSON nests over {} deep", kMaxDepth);
    } else if (event == Json::parse_event_t::object_start &&
               depth < kMaxDepth) {
      members[depth + 1] = 0;
    } else if (event == Json::parse_event_t::key &&
               ++members[depth] > kMaxMembers) {
      status = InvalidArgument(
          "an object has over {} members; write them as an array", kMaxMembers);
    }
    return false;
  };
  std::ignore = Json::parse(text, count, /*allow_exceptions=*/true,
                            /*ignore_comments=*/true);
  return status;
}

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  try {
    RETURN_IF_ERROR(CheckLimits(text));
    return Json::parse(text, nullptr, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const std::string_view read = text.substr(0, error.byte);
    const auto line = 1 + std::ranges::count(read, '\n');
    if (error.byte > text.size())
      return InvalidArgument("line {}: the JSON is cut short", line);
    constexpr size_t kShown = 40;
    const size_t start = std::max(read.rfind('\n') + 1,
                                  read.size() - std::min(read.size(), kShown));
    return InvalidArgument("line {}: the JSON is malformed at the end of `{}`",
                           line, Printable(read.substr(start)));
  } catch (const Json::out_of_range&) {
    return InvalidArgument("the JSON has a number that is too large");
  }
}

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace);
}

const Json& Member(const Json& object, std::string_view name) {
  static const Json& missing = *new Json;
  if (!object.is_object()) return missing;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (absl::EqualsIgnoreCase(key, {name.data(), name.size()})) return value;
  }
  return missing;
}

std::string TextOf(const Json& object, std::string_view name) {
  const Json& text = Member(object, name);
  return text.is_string() ? text.get<std::string>() : "";
}

}  // namespace eyebake
