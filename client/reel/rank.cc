#include "client/reel/rank.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/reel/log/battle_log.h"
#include "client/text/text.h"
#include "common/json/json.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr double kMaxWeight = 1000;

absl::Status SetWeight(std::string_view setting, Features& weights) {
  const size_t equals = std::min(setting.find('='), setting.size());
  const auto feature = std::ranges::find(
      kFeatureNames, Lowercase(Stripped(setting.substr(0, equals))));
  const std::optional<double> weight = ParseNumber(
      Stripped(setting.substr(std::min(equals + 1, setting.size()))));
  if (feature == kFeatureNames.end() || !weight ||
      std::abs(*weight) > kMaxWeight) {
    return InvalidArgument(
        "--weight is {}; write FEATURE=NUMBER, with a number up to {} and one "
        "of {}",
        Quoted(setting), kMaxWeight, fmt::join(kFeatureNames, ", "));
  }
  weights[feature - kFeatureNames.begin()] = *weight;
  return absl::OkStatus();
}

struct Entry {
  std::string id;
  std::string type;
  RankedUnit rank;
};

std::string AsJson(std::span<const Entry> entries) {
  auto list = Json::array();
  for (const auto& [id, type, rank] : entries) {
    Json parts;
    for (size_t i = 0; i < kFeatureNames.size(); ++i) {
      parts[std::string(kFeatureNames[i])] = rank.parts[i];
    }
    list.push_back({{"id", id},
                    {"type", type},
                    {"importance", rank.importance},
                    {"parts", parts}});
  }
  return JsonText(list, 2) + '\n';
}

// A tab or a line's end would break the table.
std::string CellText(const std::string& text) {
  return absl::StrReplaceAll(Printable(text), {{"\t", "?"}, {"\n", "?"}});
}

std::string AsTable(std::span<const Entry> entries) {
  size_t id_width = 2;
  size_t type_width = 4;
  for (const Entry& entry : entries) {
    id_width = std::max(id_width, entry.id.size());
    type_width = std::max(type_width, entry.type.size());
  }
  std::string table =
      fmt::format("{:{}}  {:{}}  importance {:>7}\n", "id", id_width, "type",
                  type_width, fmt::join(kFeatureNames, " "));
  for (const auto& [id, type, rank] : entries) {
    table += fmt::format("{:{}}  {:{}}  {:10.3f} {:7.3f}\n", CellText(id),
                         id_width, CellText(type), type_width, rank.importance,
                         fmt::join(rank.parts, " "));
  }
  return table;
}

absl::Status PrintRanking(const RankOptions& options, std::ostream& out,
                          std::ostream& err) {
  ASSIGN_OR_RETURN(const Features weights, ParseWeights(options.weights));
  ASSIGN_OR_RETURN(const BattleLog log,
                   ReadBattleLog(options.battle, options.log));
  PrintWarnings(log.warnings, err);
  const Battle& battle = log.battle;
  if (!std::isfinite(options.at)) {
    return InvalidArgument("--at is {}; give a time in seconds", options.at);
  }

  const std::vector<Unit> units = battle.At(options.at);
  std::vector<Entry> entries;
  for (const RankedUnit& rank : Rank(units, weights)) {
    const Unit& unit = units[rank.index];
    entries.push_back(
        {battle.tracks[unit.id].id, battle.types[unit.type], rank});
  }
  if (entries.empty()) {
    err << fmt::format(
        "warning: no unit is alive and visible at {} s; the battle runs from "
        "{} to {} s\n",
        options.at, battle.start, battle.end);
  }
  out << (options.json ? AsJson(entries) : AsTable(entries));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Features> ParseWeights(std::span<const std::string> settings) {
  Features weights = kDefaultWeights;
  for (const std::string& list : settings) {
    const std::vector<std::string> parts = absl::StrSplit(list, ',');
    for (const std::string& setting : parts) {
      RETURN_IF_ERROR(SetWeight(setting, weights));
    }
  }
  return weights;
}

ExitCode RunRank(const RankOptions& options, std::ostream& out,
                 std::ostream& err) {
  return Conclude(PrintRanking(options, out, err), err);
}

}  // namespace eyebake
