#include "client/text/text.h"

#include <unicase.h>
#include <unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kMinusSign = "\xE2\x88\x92";

void UnifyLineEnds(std::string& text) {
  size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

// Insertions, deletions, changes and swaps of neighbours (Damerau, 1964).
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1,
                         old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

absl::StatusOr<std::string> DecodeText(std::string bytes) {
  const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
  const uint8_t* fault = u8_check(start, bytes.size());
  const size_t end = std::min<size_t>(
      fault != nullptr ? fault - start : bytes.npos, bytes.find('\0'));
  if (end != bytes.npos) {
    return InvalidArgument(
        "line {}: this is not UTF-8 text; save the file as UTF-8",
        1 + std::count(start, start + end, '\n'));
  }
  while (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  UnifyLineEnds(bytes);
  return bytes;
}

absl::StatusOr<std::string> ReadText(const std::filesystem::path& path,
                                     int64_t max_bytes) {
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, max_bytes));
  absl::StatusOr<std::string> text = DecodeText(std::move(bytes));
  if (!text.ok()) return Annotate(text.status(), path.native());
  return text;
}

std::string_view Stripped(std::string_view text) {
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  absl::AsciiStrToLower(&lower);
  return lower;
}

std::string CaselessName(std::string_view name) {
  // Whole folders are searched by it, so ASCII skips Unicode's folding.
  if (std::ranges::all_of(name, absl::ascii_isascii)) return Lowercase(name);
  size_t size = 0;
  const std::unique_ptr<uint8_t, decltype(&std::free)> folded(
      u8_casefold(reinterpret_cast<const uint8_t*>(name.data()), name.size(),
                  nullptr, UNINORM_NFC, nullptr, &size),
      std::free);
  return {folded.get(), folded.get() + size};
}

std::string FoldedName(std::string_view name) {
  std::string folded = Lowercase(Stripped(name));
  std::erase_if(folded,
                [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return folded;
}

std::vector<Word> WordsOf(std::string_view name) {
  std::vector<Word> words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    if (i == 0 || !absl::ascii_isalpha(name[i - 1]) ||
        (absl::ascii_isupper(name[i]) && absl::ascii_islower(name[i - 1]))) {
      words.push_back({.offset = i});
    }
    words.back().text += absl::ascii_tolower(name[i]);
  }
  return words;
}

std::optional<double> ParseNumber(std::string_view text) {
  double sign = 1;
  if (text.starts_with(kMinusSign)) {
    sign = -1;
    text.remove_prefix(kMinusSign.size());
  } else if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) {
    return std::nullopt;
  }
  return sign * value;
}

std::optional<int> WholeNumber(std::optional<double> number, int min, int max) {
  if (!number || *number != std::floor(*number) || *number < min ||
      *number > max) {
    return std::nullopt;
  }
  return static_cast<int>(*number);
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMaxBytes = 80;
  size_t end = std::min(text.size(), kMaxBytes);
  // Cut between characters, not within one.
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, absl::ascii_iscntrl, '?');
  return fmt::format("\"{}{}\"", shown, end < text.size() ? "..." : "");
}

std::optional<std::string> NearestName(
    std::string_view name, std::span<const std::string> candidates) {
  constexpr size_t kMaxNameBytes = 256;
  constexpr size_t kLettersPerSlip = 3;
  if (name.size() > kMaxNameBytes) return std::nullopt;
  const std::string folded = FoldedName(name);
  size_t least = std::max<size_t>(folded.size() / kLettersPerSlip, 1) + 1;
  std::optional<std::string> nearest;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kMaxNameBytes) continue;
    const size_t distance = EditDistance(folded, FoldedName(candidate));
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view name,
                       std::span<const std::string> candidates) {
  const std::optional<std::string> nearest = NearestName(name, candidates);
  return nearest ? "; did you mean " + Quoted(*nearest) + "?" : "";
}

}  // namespace eyebake
