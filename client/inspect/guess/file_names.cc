#include "client/inspect/guess/file_names.h"

#include <fmt/core.h>

#include <algorithm>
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

}  // namespace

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
  const std::string stem = color.stem();
  const std::string base = WithoutColorWord(stem);
  std::string name = fmt::format("{}{}{}", base, base == stem ? "_" : "", word);
  std::vector<std::string> tokens = Tokens(stem);
  const auto inner =
      std::ranges::find_first_of(tokens, kColorWords, {}, Lowercase);
  if (base == stem && inner != tokens.end()) {
    *inner = word;
    name = absl::StrJoin(tokens, "");
  }
  return color.parent_path() / (name + color.extension().native());
}

std::map<std::string, Sibling> SiblingLayers(const fs::path& color) {
  const LayerWords layers[] = {{"depth", {"depth", "z"}},
                               {"normal", {"normal", "normals", "nrm"}},
                               {"team", {"team", "teamcolor", "pc", "mask"}},
                               {"shadow", {"shadow", "s"}}};
  const auto named = [&](std::string_view word) {
    return FindPath(color.parent_path(),
                    LayerPath(color, word).filename().native());
  };
  std::map<std::string, Sibling> siblings;
  for (const auto& [key, words] : layers) {
    for (const std::string_view word : words) {
      // A last "_s" is south if there is a north.
      if (word == "s" && IsFile(named("n"))) continue;
      if (IsFile(named(word)))
        siblings.emplace(key, Sibling{word, named(word)});
    }
  }
  return siblings;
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
  for (const std::vector<fs::path>& group : groups) {
    FileSeries series = Describe(group);
    if (series.labels.size() <= 2 &&
        series.Missing() * kFilesPerMissing <= group.size()) {
      found.push_back(std::move(series));
    } else {
      for (const fs::path& file : group) found.push_back(Describe({file}));
    }
  }
  return found;
}

std::string UnitNameFor(const fs::path& path) {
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
    if (!name.empty() && !LabelNumber(name)) return name;
  }
  return "unit";
}

}  // namespace eyebake
