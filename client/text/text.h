// Reads text as people save and type it.

#ifndef EYEBAKE_CLIENT_TEXT_TEXT_H_
#define EYEBAKE_CLIENT_TEXT_TEXT_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

// UTF-8, given "\n" line ends and no byte-order mark. Anything else is
// InvalidArgument, "line N: ".
absl::StatusOr<std::string> DecodeText(std::string bytes);

// ReadFile and DecodeText. Errors name the path.
absl::StatusOr<std::string> ReadText(const std::filesystem::path& path,
                                     int64_t max_bytes = int64_t{1} << 30);

// Without the spaces, tabs and no-break spaces at either end.
std::string_view Stripped(std::string_view text);

// With A to Z in lower case.
std::string Lowercase(std::string_view text);

// The same for names that a file system may take for one: in any alphabet's
// letter case, and however their accents are encoded.
std::string CaselessName(std::string_view name);

// What is left of a name once case, spaces, hyphens and underscores are
// ignored: "Max Health" and "max_health" both give "maxhealth".
std::string FoldedName(std::string_view name);

// The runs of letters, in lower case. A capital after a small letter starts
// one.
struct Word {
  std::string text;
  size_t offset = 0;
};
std::vector<Word> WordsOf(std::string_view name);

// A finite decimal number that fills the whole of `text`.
std::optional<double> ParseNumber(std::string_view text);

// `number`, if it is whole and from `min` to `max`.
std::optional<int> WholeNumber(std::optional<double> number, int min, int max);

// For a message: in quotes, cut short if long, control characters replaced.
std::string Quoted(std::string_view text);

// The candidate fewest slips of the hand away from `name`, if any is near.
std::optional<std::string> NearestName(std::string_view name,
                                       std::span<const std::string> candidates);

// `; did you mean "x"?` to end a message with, or nothing.
std::string DidYouMean(std::string_view name,
                       std::span<const std::string> candidates);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_TEXT_TEXT_H_
