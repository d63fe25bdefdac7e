// Finds the name that was probably meant.

#ifndef EYEBAKE_CLIENT_TEXT_SUGGEST_H_
#define EYEBAKE_CLIENT_TEXT_SUGGEST_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace eyebake {

// The candidate fewest slips of the hand away from `name`, if any is near.
std::optional<std::string> NearestName(std::string_view name,
                                       std::span<const std::string> candidates);

// `; did you mean "x"?` to end a message with, or nothing.
std::string DidYouMean(std::string_view name,
                       std::span<const std::string> candidates);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_TEXT_SUGGEST_H_
