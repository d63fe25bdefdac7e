#include "client/inspect/guess/draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/import/art/image_file.h"
#include "client/import/sheets/sheet_list.h"
#include "client/roster/toml.h"
#include "client/text/text.h"

namespace eyebake {

namespace fs = std::filesystem;

void Draft::Add(std::string key, std::string value, std::string comment) {
  lines.push_back({std::move(key), std::move(value), {}, std::move(comment)});
}

void Draft::AddPath(std::string key, std::filesystem::path path) {
  lines.push_back({.key = std::move(key), .path = std::move(path)});
}

void Draft::AddDoubt(Doubt::Rank rank, std::string text) {
  doubts.push_back({rank, std::move(text)});
}

void Draft::AddTurning(const Turning& turning) {
  if (!turning.headings.empty()) {
    Add("headings", TextList(turning.headings));
    AddDoubt(Doubt::Rank::kWorthALook,
             "outlines tell neither front from back nor west from east; check "
             "`headings` with `eyebake check --picture`");
    return;
  }
  if (turning.mirror) Add("mirror", "true", "half a circle is stored");
  Add("first", fmt::to_string(turning.first.value()));
  Add("turn", turning.clockwise ? "\"clockwise\"" : "\"counterclockwise\"");
  if (!turning.convincing()) {
    AddDoubt(Doubt::Rank::kMayBeWrong,
             "it seems to turn, but no camera fits well; check `turn`, or set "
             "`directions = 1`");
  }
  if (!turning.mirror || !turning.clockwise) {
    AddDoubt(
        Doubt::Rank::kWorthALook,
        "outlines do not tell front from back; check `first` with `eyebake "
        "check --picture`");
  }
}

void Draft::AddArrangement(const Arrangement& found, size_t cell_count) {
  const size_t poses = cell_count / found.directions;
  Add("directions", fmt::to_string(found.directions),
      fmt::format("which makes {} pose{}", poses, poses == 1 ? "" : "s"));
  if (found.directions > 1) Add("layout", TomlString(found.layout));
}

void Draft::AddLayers(const std::vector<fs::path>& files,
                      const fs::path& pattern, glm::ivec2 size,
                      SiblingFinder& finder) {
  for (const auto& [key, sibling] : finder.LayersOf(files.front())) {
    const auto& [word, path] = sibling;
    const absl::StatusOr<ImageFile> file = ImageFile::Open(path);
    const bool all_have_it =
        std::ranges::all_of(files, [&, &key = key](const fs::path& color) {
          return finder.LayersOf(color).contains(key);
        });
    if (file.ok() && file->size() == size && all_have_it) {
      AddPath(key, pattern == files.front() ? path : LayerPath(pattern, word));
    } else {
      AddDoubt(
          Doubt::Rank::kMayBeWrong,
          fmt::format("a file is named like its {} layer, but is left out: it "
                      "differs in size, or some frames lack one",
                      key));
    }
  }
}

const Draft::Line* Draft::Find(std::string_view key) const {
  const auto found = std::ranges::find(lines, key, &Line::key);
  return found == lines.end() ? nullptr : &*found;
}

void Draft::Remove(std::string_view key) {
  std::erase_if(lines, [&](const Line& line) { return line.key == key; });
}

std::string TextList(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  quoted.reserve(texts.size());
  for (const std::string& text : texts) quoted.push_back(TomlString(text));
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string PairText(glm::vec2 pair) {
  return fmt::format("[{}, {}]", pair.x, pair.y);
}

std::optional<std::string> ReadIndexWith(const std::filesystem::path& path,
                                         std::string_view key) {
  std::string text = ReadText(path, kMaxAtlasIndexBytes).value_or("");
  if (Lowercase(text).find(key) == std::string::npos) return std::nullopt;
  return text;
}

}  // namespace eyebake
