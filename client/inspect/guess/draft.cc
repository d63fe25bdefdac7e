#include "client/inspect/guess/draft.h"

#include <fmt/format.h>

#include "client/import/sheets/sheet_list.h"
#include "client/roster/toml.h"
#include "client/text/text.h"

namespace eyebake {

void Draft::Add(std::string key, std::string value, std::string comment) {
  lines.push_back({std::move(key), std::move(value), {}, std::move(comment)});
}

void Draft::AddPath(std::string key, std::filesystem::path path) {
  lines.push_back({.key = std::move(key), .path = std::move(path)});
}

void Draft::AddTurning(const Turning& turning) {
  if (!turning.headings.empty()) {
    Add("headings", TextList(turning.headings));
    doubts.emplace_back(
        "outlines tell neither front from back nor west from east; check "
        "`headings` with `eyebake check --picture`");
    return;
  }
  if (turning.mirror) Add("mirror", "true", "half a circle is stored");
  Add("first", fmt::to_string(turning.first.value()),
      "degrees clockwise from north, which faces up the screen");
  Add("turn", turning.clockwise ? "\"clockwise\"" : "\"counterclockwise\"");
  if (!turning.convincing()) {
    doubts.emplace_back(
        "the outlines do not settle how it turns; if it does not, set "
        "`directions = 1`");
  }
  if (!turning.mirror || !turning.clockwise) {
    doubts.emplace_back(
        "outlines do not tell front from back; check `first` with `eyebake "
        "check --picture`");
  }
}

std::string TextList(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  quoted.reserve(texts.size());
  for (const std::string& text : texts) quoted.push_back(TomlString(text));
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::optional<std::string> ReadIndexWith(const std::filesystem::path& path,
                                         std::string_view key) {
  std::string text = ReadText(path, kMaxAtlasIndexBytes).value_or("");
  const std::string quoted = '"' + std::string(key) + '"';
  if (Lowercase(text).find(quoted) == std::string::npos) return std::nullopt;
  return text;
}

}  // namespace eyebake
