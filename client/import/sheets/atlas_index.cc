// Finds an atlas's index files, and tells their formats apart.

#include <algorithm>
#include <map>

#include "absl/strings/str_replace.h"
#include "client/import/art/image_file.h"
#include "client/import/sheets/atlas_formats.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxPacks = 256;
constexpr std::string_view kDigits = "0123456789";

// With every number padded to one width.
std::string NaturalKey(std::string_view name) {
  constexpr size_t kWidth = 10;
  std::string key;
  while (!name.empty()) {
    const size_t digits =
        std::min(name.find_first_not_of(kDigits), name.size());
    if (digits > 0 && digits < kWidth) key.append(kWidth - digits, '0');
    key += name.substr(0, digits + 1);
    name.remove_prefix(std::min(digits + 1, name.size()));
  }
  return key;
}

// Exporters often write the image's path on the artist's own disk.
fs::path ImagePath(const fs::path& index, const std::string& image) {
  const fs::path folder = index.parent_path();
  if (image.empty()) return FindPath(folder, index.stem().native() + ".png");
  const fs::path as_written = FindPath(folder, image);
  return IsFile(as_written) ? as_written
                            : FindPath(folder, as_written.filename().native());
}

void FindImages(const fs::path& index, AtlasIndex& atlas) {
  std::map<std::string, std::string> found;
  for (std::vector<AtlasFrame>* frames : {&atlas.frames, &atlas.pieces}) {
    for (AtlasFrame& frame : *frames) {
      const auto [path, is_new] = found.emplace(frame.image, "");
      if (is_new) path->second = ImagePath(index, frame.image);
      frame.image = path->second;
    }
  }
}

AtlasIndex Parse(const fs::path& path, std::string_view text,
                 Problems& problems) {
  const std::string ending = Lowercase(path.extension().native());
  const size_t start = std::min(text.find_first_not_of(" \t\n"), text.size());
  const std::string_view body = text.substr(start);
  absl::StatusOr<AtlasIndex> atlas;
  if (body.starts_with('{') || ending == ".json") {
    atlas = ParseAtlasJson(text);
  } else if (body.starts_with('<') || ending == ".xml") {
    atlas = ParseAtlasXml(text);
  } else if (ending == ".atlas" ||
             IsImagePath(Stripped(body.substr(0, body.find('\n'))))) {
    atlas = ParseAtlasGdx(text);
  } else {
    return ParseAtlasCsv(text, path, problems);
  }
  if (atlas.ok()) return *std::move(atlas);
  problems.push_back(ProblemIn(path, atlas.status()));
  return {};
}

std::optional<AtlasIndex> LoadPack(const fs::path& path, ImportLog& log) {
  const absl::StatusOr<std::string> text =
      IsFile(log.Use(path)) ? ReadText(path, kMaxAtlasIndexBytes)
                            : NoSuchFile(path);
  if (!text.ok()) {
    return log.Refuse("atlas",
                      IsImagePath(path) && IsFile(path)
                          ? "`atlas` names the index, and `color` the image"
                          : Message(text.status()));
  }
  Problems problems;
  AtlasIndex atlas = Parse(path, *text, problems);
  for (const Problem& problem : problems) log.Refuse(problem);
  if (!problems.empty()) return std::nullopt;
  FindImages(path, atlas);
  return atlas;
}

// {sheet} counts the files of a multipack, from 0 or 1.
std::vector<fs::path> NamedPacks(ImportLog& log) {
  const std::string& pattern = log.unit().sheets.atlas;
  if (pattern.find("{sheet}") == pattern.npos)
    return {log.unit().Find(pattern)};
  const auto numbered = [&](size_t number) {
    return log.Use(log.unit().Find(
        absl::StrReplaceAll(pattern, {{"{sheet}", std::to_string(number)}})));
  };
  const size_t first = IsFile(numbered(0)) ? 0 : 1;
  std::vector<fs::path> paths = {numbered(first)};
  while (paths.size() <= kMaxPacks && IsFile(numbered(first + paths.size()))) {
    paths.push_back(numbered(first + paths.size()));
  }
  return paths;
}

absl::Status LookUpTaggedFrames(AtlasIndex& atlas) {
  std::map<std::string_view, int> by_name;
  for (int i = 0; i < std::ssize(atlas.frames); ++i) {
    by_name.emplace(atlas.frames[i].name, i);
  }
  for (AtlasTag& tag : atlas.tags) {
    for (const std::string& name : std::exchange(tag.frame_names, {})) {
      if (!by_name.contains(name)) {
        return InvalidArgument("the animation {} names {}, which is no frame",
                               Quoted(tag.name), Quoted(name));
      }
      tag.frames.push_back(by_name[name]);
    }
  }
  return absl::OkStatus();
}

}  // namespace

NumberedName::NumberedName(std::string_view name) : stem(name) {
  const size_t end = name.find_last_of(kDigits) + 1;
  const size_t start = name.substr(0, end).find_last_not_of(kDigits) + 1;
  number = LabelNumber(name.substr(start, end - start));
  if (number) stem.replace(start, end - start, "#");
}

void SortByName(std::vector<AtlasFrame>& frames) {
  std::ranges::stable_sort(frames, {}, [](const AtlasFrame& frame) {
    return NaturalKey(frame.name);
  });
}

void SortByNumber(std::vector<AtlasFrame>& frames) {
  std::map<std::string, int> ranks;
  std::multimap<std::pair<int, int>, AtlasFrame> sorted;
  for (AtlasFrame& frame : frames) {
    const NumberedName name(frame.name);
    const int rank = ranks.emplace(name.stem, ranks.size()).first->second;
    sorted.emplace(std::pair(rank, name.number.value_or(0)), std::move(frame));
  }
  frames.clear();
  for (auto& [key, frame] : sorted) frames.push_back(std::move(frame));
}

absl::StatusOr<AtlasIndex> JoinPacks(std::vector<AtlasIndex> packs) {
  AtlasIndex atlas = std::move(packs.front());
  if (packs.size() > 1) {
    // A packer spreads the frames as they fit, so only their names have an
    // order. A tag's indices would not survive that.
    packs.front() = std::exchange(
        atlas, {.labelled = atlas.labelled, .scale = atlas.scale});
    for (AtlasIndex& pack : packs) {
      for (AtlasTag& tag : pack.tags) {
        for (const int frame : std::exchange(tag.frames, {})) {
          tag.frame_names.push_back(pack.frames[frame].name);
        }
        if (std::ranges::count(atlas.tags, tag.name, &AtlasTag::name) == 0)
          atlas.tags.push_back(std::move(tag));
      }
      std::ranges::move(pack.frames, std::back_inserter(atlas.frames));
      atlas.pivot_stated |= pack.pivot_stated;
      if (pack.labelled != atlas.labelled)
        return InvalidArgument("a multipack cannot mix CSV with other formats");
    }
    SortByName(atlas.frames);
  }
  RETURN_IF_ERROR(LookUpTaggedFrames(atlas));
  return atlas;
}

std::optional<AtlasIndex> LoadAtlasIndex(ImportLog& log) {
  std::vector<fs::path> paths = NamedPacks(log);
  std::vector<AtlasIndex> packs;
  while (packs.size() < paths.size()) {
    const fs::path path = paths[packs.size()];
    std::optional<AtlasIndex> pack = LoadPack(path, log);
    if (!pack) return std::nullopt;
    for (const std::string& name : pack->related) {
      const fs::path other =
          FindPath(path.parent_path(), fs::path(name).filename().native());
      if (paths.size() <= kMaxPacks && std::ranges::count(paths, other) == 0)
        paths.push_back(other);
    }
    if (paths.size() > kMaxPacks) {
      return log.Refuse(
          "atlas",
          fmt::format("a multipack may have {} files at most", kMaxPacks));
    }
    packs.push_back(*std::move(pack));
  }
  absl::StatusOr<AtlasIndex> atlas = JoinPacks(std::move(packs));
  if (atlas.ok()) return *std::move(atlas);
  return log.Refuse(ProblemIn(paths.front(), atlas.status()));
}

}  // namespace eyebake
