#include "client/inspect/guess/file_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/import/art/name_pattern.h"
#include "client/roster/paths.h"
#include "client/roster/values.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kColorWords[] = {"color", "colour", "diffuse",
                                            "albedo"};

// A series with more holes than one to so many files is none.
constexpr size_t kFilesPerMissing = 8;

struct LayerWords {
  std::string_view key;
  std::vector<std::string_view> words;
};

// "tank_color" gives "tank_", and "tank" gives "tank" too.
std::string WithoutColorWord(const std::string& stem) {
  for (const std::string_view word : kColorWords) {
    if (Lowercase(stem).ends_with(word)) {
      return stem.substr(0, stem.size() - word.size());
    }
  }
  return stem;
}

// `path` with `name` in place of its last folder that is called "color" or the
// like. Empty if there is none.
fs::path InOtherFolder(const fs::path& path, std::string_view name) {
  for (fs::path folder = path.parent_path(); folder.has_filename();
       folder = folder.parent_path()) {
    if (std::ranges::count(kColorWords, Lowercase(folder.filename().native())) >
        0)
      return folder.parent_path() / name / path.lexically_relative(folder);
  }
  return {};
}

// Runs of letters, runs of digits, and single other bytes.
std::vector<std::string> Tokens(std::string_view text) {
  const auto kind = [](char c) {
    return absl::ascii_isalpha(c) ? 1 : absl::ascii_isdigit(c) ? 2 : 0;
  };
  std::vector<std::string> tokens;
  for (const char c : text) {
    if (tokens.empty() || kind(c) == 0 ||
        kind(c) != kind(tokens.back().back())) {
      tokens.emplace_back();
    }
    tokens.back() += c;
  }
  return tokens;
}

std::optional<double> LabelRank(const std::string& token) {
  if (const std::optional<std::string> point = CompassPoint(token)) {
    return CompassHeading(*point)->value();
  }
  return LabelNumber(token);
}

// `files` have the same tokens but for labels.
FileSeries Describe(const std::vector<fs::path>& files) {
  const std::vector<std::string> first = Tokens(files.front().native());
  std::vector<std::set<std::string>> seen(first.size());
  for (const fs::path& file : files) {
    const std::vector<std::string> tokens = Tokens(file.native());
    for (size_t i = 0; i < tokens.size(); ++i) seen[i].insert(tokens[i]);
  }
  FileSeries series{.files = files, .fixed = {""}};
  for (size_t i = 0; i < first.size(); ++i) {
    if (seen[i].size() == 1) {
      series.fixed.back() += first[i];
      continue;
    }
    std::ranges::sort(
        series.labels.emplace_back(seen[i].begin(), seen[i].end()), {},
        LabelRank);
    series.fixed.emplace_back();
  }
  return series;
}

// As in "tent2/idle/45/0.png", where the 2 is part of a unit's name.
bool StartsInAName(const FileSeries& series) {
  return series.labels.size() == 2 && AreDegrees(series.labels[1]) &&
         !series.fixed[0].empty() && !series.fixed[0].ends_with('/') &&
         series.fixed[1].find('/') != std::string::npos;
}

// Files that make no one series are parted by their first label.
void AddSeries(const std::vector<fs::path>& files,
               std::vector<FileSeries>& found) {
  FileSeries series = Describe(files);
  if (series.labels.size() <= 2 && !StartsInAName(series) &&
      series.Missing() * kFilesPerMissing <= files.size()) {
    found.push_back(std::move(series));
    return;
  }
  std::map<std::string, std::vector<fs::path>> parts;
  for (const fs::path& file : files) {
    parts[Tokens(file.native().substr(series.fixed[0].size())).front()]
        .push_back(file);
  }
  for (const std::string& label : series.labels[0])
    AddSeries(parts[label], found);
}

}  // namespace

bool AreDegrees(const std::vector<std::string>& labels) {
  const int count = static_cast<int>(labels.size());
  // With more, they may as well count frames.
  constexpr int kMost = 72;
  const std::optional<int> first = LabelNumber(labels.front());
  if (!first || count < 4 || count > kMost) return false;
  for (int i = 1; i < count; ++i) {
    const std::optional<int> number = LabelNumber(labels[i]);
    if (!number || std::abs(*number - *first - 360.0 * i / count) >= 1)
      return false;
  }
  return true;
}

std::optional<std::string> CompassPoint(std::string_view label) {
  constexpr std::pair<std::string_view, const char*> kOnScreen[] = {
      {"up", "N"}, {"right", "E"}, {"down", "S"}, {"left", "W"}};
  for (const auto& [word, point] : kOnScreen) {
    if (Lowercase(label) == word) return point;
  }
  if (CompassHeading(label)) return std::string(label);
  return std::nullopt;
}

fs::path LayerPath(const fs::path& color, std::string_view word) {
  if (word.starts_with('/')) return InOtherFolder(color, word.substr(1));
  const std::string stem = color.stem();
  const std::string base = WithoutColorWord(stem);
  const std::string_view bare = word.substr(word.find_first_not_of("_-"));
  std::string name = fmt::format("{}{}", base, base == stem ? word : bare);
  std::vector<std::string> tokens = Tokens(stem);
  const auto inner =
      std::ranges::find_first_of(tokens, kColorWords, {}, Lowercase);
  if (base == stem && inner != tokens.end()) {
    *inner = bare;
    name = absl::StrJoin(tokens, "");
  }
  return color.parent_path() / (name + color.extension().native());
}

std::map<std::string, Sibling> SiblingFinder::LayersOf(const fs::path& color) {
  const LayerWords layers[] = {{"depth", {"depth", "z"}},
                               {"normal", {"normal", "normals", "nrm"}},
                               {"team", {"team", "teamcolor", "pc", "mask"}},
                               {"shadow", {"shadow", "s"}}};
  const fs::path folder = color.parent_path();
  if (!names_.contains(folder)) {
    for (const std::string& name : NamesIn(folder))
      names_[folder].emplace(Lowercase(name), name);
  }
  const std::map<std::string, std::string>& names = names_[folder];
  const auto find = [&](const std::string& word) {
    return names.find(Lowercase(LayerPath(color, word).filename().native()));
  };
  // "rock_1s" is the shadow of "rock_1", but "rocks" is not that of "rock".
  std::vector<std::string> joints = {"_", "-"};
  if (absl::ascii_isdigit(color.stem().native().back())) joints.emplace_back();
  std::map<std::string, Sibling> siblings;
  for (const auto& [key, words] : layers) {
    for (const std::string_view word : words) {
      for (const std::string& joint : joints) {
        // A last "s" is south if there is a north.
        if (word == "s" && find(joint + "n") != names.end()) continue;
        const std::string ending = joint + std::string(word);
        if (const auto found = find(ending); found != names.end()) {
          siblings.emplace(key, Sibling{ending, folder / found->second});
        }
      }
      const fs::path apart = InOtherFolder(color, word);
      if (!apart.empty() && IsFile(apart))
        siblings.emplace(key, Sibling{fmt::format("/{}", word), apart});
    }
  }
  return siblings;
}

void RemoveLayers(std::vector<fs::path>& images) {
  SiblingFinder finder;
  std::set<fs::path> layers;
  for (const fs::path& image : images) {
    for (const auto& [key, layer] : finder.LayersOf(image))
      layers.insert(layer.path);
  }
  std::erase_if(images,
                [&](const fs::path& image) { return layers.contains(image); });
}

std::string FileSeries::Path(const std::vector<std::string>& fill) const {
  std::string path = fixed.front();
  for (size_t i = 0; i < fill.size(); ++i) path += fill[i] + fixed[i + 1];
  return path;
}

size_t FileSeries::Missing() const {
  size_t combinations = 1;
  for (const std::vector<std::string>& place : labels)
    combinations *= place.size();
  return combinations - std::min(combinations, files.size());
}

std::vector<FileSeries> FindSeries(const std::vector<fs::path>& files) {
  std::map<std::vector<std::string>, size_t> group_of_shape;
  std::vector<std::vector<fs::path>> groups;
  for (const fs::path& file : files) {
    std::vector<std::string> shape = Tokens(file.native());
    for (std::string& token : shape) {
      if (LabelRank(token)) token = LabelNumber(token) ? "0" : "n";
    }
    const auto [group, is_new] = group_of_shape.emplace(shape, groups.size());
    if (is_new) groups.emplace_back();
    groups[group->second].push_back(file);
  }
  std::vector<FileSeries> found;
  for (const std::vector<fs::path>& group : groups) AddSeries(group, found);
  return found;
}

fs::path TellingPath(const fs::path& path) {
  constexpr std::string_view kSeparators = "_-. ";
  std::error_code ignored;
  fs::path rest =
      fs::absolute(path, ignored).lexically_normal().replace_extension();
  for (; rest.has_filename(); rest = rest.parent_path()) {
    std::string name = WithoutColorWord(
        absl::StrReplaceAll(rest.filename().native(), {{"_{direction}", ""},
                                                       {"{direction}", ""},
                                                       {"_{pose}", ""},
                                                       {"{pose}", ""}}));
    name.erase(name.find_last_not_of(kSeparators) + 1);
    name.erase(0, name.find_first_not_of(kSeparators));
    if (!name.empty() && !LabelNumber(name)) return rest.parent_path() / name;
  }
  return "/unit";
}

std::string UnitNameFor(const fs::path& path) {
  return TellingPath(path).filename();
}

}  // namespace eyebake
