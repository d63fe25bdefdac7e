#include "client/roster/toml.h"

#include <toml++/toml.h>

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// toml++ recurses once per part of a dotted key, with no limit of its own.
constexpr int kMaxKeyParts = 16;

bool IsUnicodeEscape(std::string_view text) {
  const size_t length = text.starts_with("\\u")     ? 6
                        : text.starts_with("\\U00") ? 10
                                                    : 0;
  return length > 0 && text.size() >= length &&
         std::ranges::all_of(text.substr(2, length - 2), absl::ascii_isxdigit);
}

// Returns the index of the closing quote, or of the line's end.
size_t MendString(std::string& text, size_t open) {
  const size_t end = std::min(text.find('\n', open), text.size());
  for (size_t i = open + 1; i < end; ++i) {
    if (text[i] == text[open]) return i;
    if (text[i] != '\\' || text[open] == '\'') continue;
    const std::string_view rest = std::string_view(text).substr(i, end - i);
    const bool escapes_quote =
        rest.starts_with("\\\"") && rest.find('"', 2) != std::string::npos;
    if (escapes_quote || rest.starts_with("\\\\") || IsUnicodeEscape(rest)) {
      ++i;
    } else {
      text[i] = '/';
    }
  }
  return end - 1;
}

void MendBoolean(std::string& text, size_t at) {
  for (const std::string_view word : {"true", "false"}) {
    if (Lowercase(std::string_view(text).substr(at, word.size())) == word) {
      text.replace(at, word.size(), word);
    }
  }
}

// [[Unit]] and [[unit]] must be one list, or an override would join the wrong
// unit.
void MendHeader(std::string& text, size_t open) {
  constexpr std::string_view kUnit = "unit";
  const size_t word =
      std::min(text.find_first_not_of("[ \t", open), text.size());
  if (Lowercase(std::string_view(text).substr(word, kUnit.size())) == kUnit) {
    text.replace(word, kUnit.size(), kUnit);
  }
}

// Blanks the lines above the first header that set no key.
void BlankTitle(std::string& text) {
  std::vector<std::span<char>> title;
  for (size_t start = 0; start < text.size();) {
    const size_t size = std::min(text.find('\n', start), text.size()) - start;
    const std::string_view line =
        Stripped(std::string_view(text).substr(start, size));
    if (line.starts_with('[')) {
      for (const std::span<char> words : title) std::ranges::fill(words, ' ');
      return;
    }
    const bool is_comment = line.starts_with('#') || line.starts_with(';');
    if (!is_comment && line.find('=') != std::string_view::npos) return;
    if (!line.empty()) title.emplace_back(&text[start], size);
    start += size + 1;
  }
}

// Every character keeps its place, so positions hold for the original.
absl::Status MendTyping(std::string& text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  int line = 1;
  int key_parts = 1;
  char previous = '\n';
  for (size_t i = 0; i < text.size(); ++i) {
    if (std::string_view(text).substr(i).starts_with(kNoBreakSpace)) {
      text[i] = ' ';
      text[++i] = '\0';  // Erased below, all at once.
      continue;
    }
    if (text[i] == ' ' || text[i] == '\t') continue;
    if (text[i] == ';' && previous == '\n') text[i] = '#';
    if (text[i] == '[' && previous == '\n') MendHeader(text, i);
    if (previous == '=') MendBoolean(text, i);
    previous = text[i];
    if (previous == '#') i = std::min(text.find('\n', i), text.size()) - 1;
    if (previous == '"' || previous == '\'') i = MendString(text, i);
    if (previous == '\n') ++line;
    if (previous == '\n' || previous == ',') key_parts = 1;
    if (previous == '.' && ++key_parts > kMaxKeyParts) {
      return InvalidArgument("line {}: a key may have {} parts at most", line,
                             kMaxKeyParts);
    }
  }
  std::erase(text, '\0');
  return absl::OkStatus();
}

TomlValue::Position ToPosition(toml::source_position position) {
  return {static_cast<int>(position.line), static_cast<int>(position.column)};
}

TomlValue Convert(const toml::node& node) {
  using Type = TomlValue::Type;
  TomlValue value{.type = Type::kDate,
                  .begin = ToPosition(node.source().begin),
                  .end = ToPosition(node.source().end)};
  if (const toml::table* table = node.as_table()) {
    value.type = Type::kTable;
    value.has_header = !table->is_inline();
    for (const auto& [key, member] : *table) {
      value.items.push_back(Convert(member));
      value.items.back().key = key.str();
    }
    std::ranges::stable_sort(value.items, {}, &TomlValue::begin);
  } else if (const toml::array* list = node.as_array()) {
    value.type = Type::kList;
    for (const toml::node& item : *list) value.items.push_back(Convert(item));
  } else if (node.is_string()) {
    value.type = Type::kText;
    value.text = node.as_string()->get();
  } else if (node.is_boolean()) {
    value.type = Type::kBool;
    value.flag = node.as_boolean()->get();
  } else if (node.is_number()) {
    value.type = Type::kNumber;
    value.number = node.is_integer()
                       ? static_cast<double>(node.as_integer()->get())
                       : node.as_floating_point()->get();
  }
  return value;
}

std::string_view LineOf(std::string_view text, int line) {
  while (--line > 0 && text.find('\n') != std::string_view::npos) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return Stripped(text.substr(0, text.find('\n')));
}

// Names the usual slips, which the parser describes in its own terms.
std::string_view Advice(std::string_view line) {
  const auto holds = [&](std::string_view part) {
    return line.find(part) != std::string_view::npos;
  };
  if (holds("“") || holds("”") || holds("‘")) return "; use straight quotes";
  if (holds("\xC2\xA0")) return "; replace the no-break space by a plain one";
  if (Lowercase(line) == "[unit]") return "; write [[unit]]";
  if (line.starts_with('[')) return "";
  if (!holds("=")) return "; write key = value, or start a comment with #";
  if (holds("\"") || holds("[") || holds("{")) return "";
  if (holds(",")) return "; write decimals with a point, and lists in [ ]";
  return "; put text in quotes";
}

}  // namespace

std::string TomlValue::ToString() const {
  switch (type) {
    case Type::kText:
      return TomlString(text);
    case Type::kNumber:
      return fmt::format("{}", number);
    case Type::kBool:
      return flag ? "true" : "false";
    case Type::kDate:
      return "a date";
    case Type::kList:
    case Type::kTable:
      break;
  }
  std::string inside;
  for (const TomlValue& item : items) {
    if (!inside.empty()) inside += ", ";
    if (type == Type::kTable) inside += TomlString(item.key) + " = ";
    inside += item.ToString();
  }
  return type == Type::kList ? "[" + inside + "]" : "{" + inside + "}";
}

absl::StatusOr<TomlValue> ParseToml(std::string text) {
  BlankTitle(text);
  RETURN_IF_ERROR(MendTyping(text));
  try {
    return Convert(toml::parse(text));
  } catch (const toml::parse_error& error) {
    const int line = ToPosition(error.source().begin).line;
    return InvalidArgument("line {}: {} is not TOML ({}){}", line,
                           Quoted(LineOf(text, line)), error.description(),
                           Advice(LineOf(text, line)));
  }
}

std::string TomlString(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (absl::ascii_iscntrl(c)) {
      quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace eyebake
