#include "client/import/art/name_pattern.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kMaxDigits = 9;
constexpr size_t kMaxBlanks = 8;
// Matching backtracks, which takes longer with every byte.
constexpr size_t kMaxMatchedBytes = 256;

bool Accepts(Blank blank, std::string_view label,
             const std::map<Blank, std::vector<std::string>>& choices) {
  const auto listed = choices.find(blank);
  if (listed != choices.end() && !listed->second.empty()) {
    return std::ranges::count(listed->second, Lowercase(label), Lowercase) > 0;
  }
  return blank == Blank::kAnimation || blank == Blank::kSheet ||
         LabelNumber(label);
}

}  // namespace

absl::StatusOr<NamePattern> NamePattern::Parse(std::string_view text) {
  const std::vector<std::string> names = {"direction", "pose", "animation",
                                          "sheet"};
  NamePattern pattern;
  pattern.parts_.emplace_back();
  while (!text.empty()) {
    const size_t close = text.starts_with('{') ? text.find('}') : text.npos;
    const std::string_view inside =
        close == text.npos ? "" : text.substr(1, close - 1);
    const std::string name = Lowercase(inside.substr(0, inside.find(':')));
    if (name.empty() || !std::ranges::all_of(name, absl::ascii_isalpha)) {
      pattern.parts_.back().text += text.front();
      text.remove_prefix(1);
      continue;
    }
    const auto found = std::ranges::find(names, name);
    std::string_view width = inside.substr(name.size());
    if (width.ends_with('d')) width.remove_suffix(1);
    const auto digits = width.empty() ? 0 : LabelNumber(width.substr(1));
    if (found == names.end() || !digits || *digits > kMaxDigits) {
      return InvalidArgument(
          "{} is not {{direction}}, {{pose}}, {{animation}} or {{sheet}}, with "
          "a width such as {{pose:03}} or none",
          Quoted(text.substr(0, close + 1)));
    }
    if (pattern.parts_.size() > kMaxBlanks) {
      return InvalidArgument("a name may have {} blanks at most", kMaxBlanks);
    }
    pattern.parts_.back().blank = static_cast<Blank>(found - names.begin());
    pattern.parts_.back().digits = *digits;
    pattern.parts_.emplace_back();
    text.remove_prefix(close + 1);
  }
  return pattern;
}

std::set<Blank> NamePattern::blanks() const {
  std::set<Blank> blanks;
  for (const Part& part : parts_) {
    if (part.blank) blanks.insert(*part.blank);
  }
  return blanks;
}

std::string NamePattern::Fill(const Labels& labels) const {
  std::string name;
  for (const Part& part : parts_) {
    name += part.text;
    if (!part.blank || !labels.contains(*part.blank)) continue;
    const std::string& label = labels.at(*part.blank);
    if (LabelNumber(label) && label.size() < part.digits) {
      name.append(part.digits - label.size(), '0');
    }
    name += label;
  }
  return name;
}

std::optional<Labels> NamePattern::Match(
    std::string_view name,
    const std::map<Blank, std::vector<std::string>>& choices) const {
  Labels labels;
  if (name.size() > kMaxMatchedBytes || !MatchFrom(0, name, choices, labels)) {
    return std::nullopt;
  }
  return labels;
}

bool NamePattern::MatchFrom(
    size_t part, std::string_view rest,
    const std::map<Blank, std::vector<std::string>>& choices,
    Labels& labels) const {
  const auto& [text, blank, digits] = parts_[part];
  if (Lowercase(rest.substr(0, text.size())) != Lowercase(text)) return false;
  rest.remove_prefix(text.size());
  if (!blank) return rest.empty();
  const bool repeated = labels.contains(*blank);
  for (size_t size = std::max<size_t>(digits, 1); size <= rest.size(); ++size) {
    const std::string_view label = rest.substr(0, size);
    if (repeated ? labels[*blank] != label : !Accepts(*blank, label, choices)) {
      continue;
    }
    labels[*blank] = label;
    if (MatchFrom(part + 1, rest.substr(size), choices, labels)) return true;
  }
  if (!repeated) labels.erase(*blank);
  return false;
}

std::optional<int> LabelNumber(std::string_view label) {
  if (!std::ranges::all_of(label, absl::ascii_isdigit)) return std::nullopt;
  return WholeNumber(ParseNumber(label), 0, 999'999'999);
}

}  // namespace eyebake
