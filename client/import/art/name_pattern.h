// Names with blanks in them, such as "walk_{direction}/{pose:03}.png".

#ifndef EYEBAKE_CLIENT_IMPORT_ART_NAME_PATTERN_H_
#define EYEBAKE_CLIENT_IMPORT_ART_NAME_PATTERN_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

enum class Blank { kDirection, kPose, kAnimation, kSheet };

// What fills the blanks.
using Labels = std::map<Blank, std::string>;

class NamePattern {
 public:
  // `{pose:03}` pads a number with zeros. Braces around anything but a word
  // are plain text.
  static absl::StatusOr<NamePattern> Parse(std::string_view text);

  std::set<Blank> blanks() const;
  bool Has(Blank blank) const { return blanks().contains(blank); }

  // A blank without a label is left out.
  std::string Fill(const Labels& labels) const;

  // The labels that would give `name`, ignoring case. A blank takes one of its
  // `choices`; with none, a direction or pose takes digits and others any text.
  std::optional<Labels> Match(
      std::string_view name,
      const std::map<Blank, std::vector<std::string>>& choices) const;

 private:
  struct Part {
    std::string text;
    // Follows the text.
    std::optional<Blank> blank;
    size_t digits = 0;
  };

  bool MatchFrom(size_t part, std::string_view rest,
                 const std::map<Blank, std::vector<std::string>>& choices,
                 Labels& labels) const;

  std::vector<Part> parts_;
};

// The value of a label that is nothing but digits.
std::optional<int> LabelNumber(std::string_view label);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_NAME_PATTERN_H_
