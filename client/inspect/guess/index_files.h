// Tells the indexes of sprites from a game's other JSON.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_INDEX_FILES_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_INDEX_FILES_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "client/import/sheets/sheet_list.h"
#include "client/text/text.h"

namespace eyebake {

// The file's text, if it has `key` in quotes and an index's size. This spares
// parsing a game's maps, which can be large.
inline std::optional<std::string> ReadIndexWith(
    const std::filesystem::path& path, std::string_view key) {
  std::string text = ReadText(path, kMaxAtlasIndexBytes).value_or("");
  const std::string quoted = '"' + std::string(key) + '"';
  if (Lowercase(text).find(quoted) == std::string::npos) return std::nullopt;
  return text;
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_INDEX_FILES_H_
