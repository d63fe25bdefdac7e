#include "client/reel/log/battle_log.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>

#include "client/director/space.h"
#include "client/reel/log/rows.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A unit is away when its rows pause for so many of their usual intervals, and
// for at least so long.
constexpr double kGapIntervals = 2.5;
constexpr double kShortestGapSeconds = 0.75;
// A unit whose rows stop this near the log's end lives, if none more was due.
constexpr double kLastRowSeconds = 0.5;

// Sorts the names that are `used`, and renumbers them.
class Ordering {
 public:
  Ordering(const NameTable& table, std::span<const LogRow> rows,
           int LogRow::*used)
      : places_(table.names().size(), kUnused) {
    const std::vector<std::string>& names = table.names();
    std::vector<int> order;
    for (const LogRow& row : rows) {
      if (std::exchange(places_[row.*used], 0) == kUnused) {
        order.push_back(row.*used);
      }
    }
    std::ranges::sort(order, {}, [&](int i) {
      return std::pair(ParseNumber(names[i]).value_or(HUGE_VAL),
                       std::string_view(names[i]));
    });
    for (const int i : order) {
      places_[i] = static_cast<int>(names_.size());
      names_.push_back(names[i]);
    }
  }

  static constexpr int kUnused = kNoUnit;

  int operator[](int number) const { return places_[number]; }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<int> places_;
  std::vector<std::string> names_;
};

// Puts each unit's rows together in time. Of two at one time, the later in the
// file stays.
void SortRows(const Ordering& ids, LogRows& log) {
  std::vector<LogRow>& rows = log.rows;
  std::ranges::sort(rows, {}, [&](const LogRow& row) {
    return std::tuple(ids[row.id], row.time, -row.line);
  });
  const auto same_moment = [](const LogRow& a, const LogRow& b) {
    return a.id == b.id && a.time == b.time;
  };
  const auto clash =
      std::ranges::adjacent_find(rows, [&](const LogRow& a, const LogRow& b) {
        return same_moment(a, b) && a.visible && b.visible &&
               glm::dvec2(a.position) != glm::dvec2(b.position);
      });
  if (clash != rows.end()) {
    log.warnings.push_back(fmt::format(
        "lines {} and {} put unit {} in two places at one time; the later row "
        "is used, here and in any other such pair",
        clash[1].line, clash[0].line, Quoted(log.ids.names()[clash->id])));
  }
  rows.erase(std::ranges::unique(rows, same_moment).begin(), rows.end());
}

// Each unit's rows, which must have been sorted.
std::vector<std::span<LogRow>> Lives(std::span<LogRow> rows) {
  std::vector<std::span<LogRow>> lives;
  for (auto row = rows.begin(); row != rows.end();) {
    const auto end = std::find_if(row, rows.end(), [&](const LogRow& other) {
      return other.id != row->id;
    });
    lives.emplace_back(std::exchange(row, end), end);
  }
  return lives;
}

// A game reports nonsense for a hidden unit, so its rows become copies of the
// last in which it was seen, or else of the first. It goes on its way for one
// more row, since it is on screen until then.
void ReplaceHiddenRows(std::span<LogRow> rows) {
  const auto first = std::ranges::find(rows, true, &LogRow::visible);
  if (first == rows.end()) return;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (row->visible) continue;
    LogRow known = row < first ? *first : row[-1];
    if (row - first >= 2 && row[-1].visible && row[-2].visible) {
      const double ahead =
          (row->time - known.time) / (known.time - row[-2].time);
      known.position +=
          std::min(ahead, kGapIntervals) * (known.position - row[-2].position);
    }
    known.time = row->time;
    known.line = row->line;
    known.visible = false;
    *row = known;
  }
}

// An empty cell repeats the one before; before the first that is given, that.
template <typename Get, typename Value>
void FillBlanks(std::span<LogRow> rows, Get cell, Value otherwise) {
  const auto given = [&](LogRow& row) {
    return !std::isnan(std::invoke(cell, row));
  };
  const auto first = std::ranges::find_if(rows, given);
  Value last = first == rows.end() ? otherwise : std::invoke(cell, *first);
  for (LogRow& row : rows) {
    if (given(row)) last = std::invoke(cell, row);
    std::invoke(cell, row) = last;
  }
}

void FillBlanks(std::span<LogRow> rows) {
  FillBlanks(
      rows, [](LogRow& row) -> double& { return row.position.z; }, 0.0);
  FillBlanks(rows, &LogRow::size, kDefaultUnitSize);
  FillBlanks(rows, &LogRow::power, 0.0f);
  FillBlanks(rows, &LogRow::max_health, 0.0f);
  FillBlanks(rows, &LogRow::health, std::max(rows[0].max_health, 1.0f));
  const float best = std::ranges::max(rows, {}, &LogRow::health).health;
  for (LogRow& row : rows) {
    if (row.max_health <= 0) row.max_health = best;
  }
}

double UsualInterval(std::span<const LogRow> rows) {
  if (rows.size() < 2) return 0;
  std::vector<double> intervals;
  for (size_t i = 1; i < rows.size(); ++i) {
    intervals.push_back(rows[i].time - rows[i - 1].time);
  }
  const auto middle = intervals.begin() + (std::ssize(intervals) - 1) / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

// Since the row before; a unit's first row, and its first after it was away,
// take the speed up to the next.
float SpeedAt(std::span<const LogRow> rows, size_t i, double gap_seconds) {
  for (const size_t to : {i, i + 1}) {
    if (to == 0 || to >= rows.size() || !rows[to - 1].visible) continue;
    const double seconds = rows[to].time - rows[to - 1].time;
    if (seconds > gap_seconds) continue;
    return static_cast<float>(
        glm::distance(rows[to].position, rows[to - 1].position) /
        std::max(seconds, 1e-9));
  }
  return 0;
}

void FindDeaths(double interval, double battle_end, Track& track) {
  bool alive = false;
  for (const Sample& sample : track.samples) {
    if (alive && sample.unit.health <= 0) track.deaths.push_back(sample.time);
    alive = sample.unit.health > 0;
  }
  const Sample& last = track.samples.back();
  const bool row_was_due =
      battle_end - last.time > 0.9 * std::min(interval, kLastRowSeconds);
  track.until = row_was_due ? last.time : battle_end;
  if (row_was_due && OnStage(last.unit)) track.deaths.push_back(last.time);
}

class Assembler {
 public:
  explicit Assembler(LogRows log)
      : log_(std::move(log)),
        ids_(log_.ids, log_.rows, &LogRow::id),
        lives_(Clean(ids_, log_)),
        types_(log_.types, log_.rows, &LogRow::type),
        players_(log_.players, log_.rows, &LogRow::player) {}

  BattleLog Run() && {
    BattleLog result{.warnings = std::move(log_.warnings)};
    for (const LogRow& row : log_.rows) {
      result.has_size |= !std::isnan(row.size);
      result.has_z |= !std::isnan(row.position.z);
    }
    const auto [first, last] =
        std::ranges::minmax(log_.rows, {}, &LogRow::time);
    Battle& battle = result.battle;
    battle = {.types = types_.names(),
              .actions = log_.actions.names(),
              .start = first.time,
              .end = last.time};

    for (const std::span<LogRow> life : lives_) {
      battle.tracks.push_back(MakeTrack(life, battle.end));
    }
    for (size_t i = 0; i < lives_.size(); ++i) {
      SetHeadings(lives_[i], battle, battle.tracks[i]);
    }
    return result;
  }

 private:
  static std::vector<std::span<LogRow>> Clean(const Ordering& ids,
                                              LogRows& log) {
    SortRows(ids, log);
    std::vector<std::span<LogRow>> lives = Lives(log.rows);
    std::ranges::for_each(lives, ReplaceHiddenRows);
    return lives;
  }

  Track MakeTrack(std::span<LogRow> rows, double battle_end) const {
    FillBlanks(rows);
    const double interval = UsualInterval(rows);
    Track track{
        .id = log_.ids.names()[rows[0].id],
        .gap_seconds = std::max(kGapIntervals * interval, kShortestGapSeconds)};
    track.samples.reserve(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const LogRow& row = rows[i];
      const Unit unit{
          .id = ids_[row.id],
          .target = row.target == row.id ? kNoUnit : ids_[row.target],
          .type = types_[row.type],
          .position = FromGlm(row.position),
          .size = row.size,
          .speed = SpeedAt(rows, i, track.gap_seconds),
          .power = row.power,
          .health =
              row.health > 0 ? std::min(row.health / row.max_health, 1e6f) : 0,
          .selected = row.selected,
          .objective = row.objective,
          .visible = row.visible};
      track.samples.push_back(
          {row.time, unit, players_[row.player], row.action});
    }
    FindDeaths(interval, battle_end, track);
    return track;
  }

  // Where the log gives none, a unit faces its way, or else its target.
  static void SetHeadings(std::span<LogRow> rows, const Battle& battle,
                          Track& track) {
    for (size_t i = 0; i < rows.size(); ++i) {
      LogRow& row = rows[i];
      if (!std::isnan(row.heading)) continue;
      const LogRow& next = rows[std::min(i + 1, rows.size() - 1)];
      glm::dvec2 way(next.position - row.position);
      const UnitId target = track.samples[i].unit.target;
      if (way == glm::dvec2(0) && target != kNoUnit) {
        const Vec3 there = battle.tracks[target].At(row.time).position;
        way = glm::dvec2(there.x, there.y) - glm::dvec2(row.position);
      }
      if (way == glm::dvec2(0)) continue;
      row.heading = static_cast<float>(Atan2(way.x, way.y).value());
    }
    FillBlanks(rows, &LogRow::heading, 0.0f);
    for (size_t i = 0; i < rows.size(); ++i) {
      track.samples[i].unit.heading =
          static_cast<float>(Wrapped(Degrees(rows[i].heading)).value());
    }
  }

  LogRows log_;
  Ordering ids_;
  std::vector<std::span<LogRow>> lives_;
  Ordering types_;
  Ordering players_;
};

absl::Status CheckFactor(std::string_view flag, double value) {
  if (value >= 1e-9 && value <= 1e9) return absl::OkStatus();
  return InvalidArgument("{} is {}; give a number above 0", flag, value);
}

}  // namespace

absl::StatusOr<BattleLog> ParseBattleLog(std::string_view text,
                                         const LogOptions& options) {
  RETURN_IF_ERROR(CheckFactor("--scale", options.scale));
  RETURN_IF_ERROR(CheckFactor("--ticks-per-second", options.ticks_per_second));
  ASSIGN_OR_RETURN(LogRows log, ParseLogRows(text, options));
  if (log.rows.empty()) {
    return InvalidArgument("it has no rows; write one per unit per moment");
  }
  return Assembler(std::move(log)).Run();
}

absl::StatusOr<BattleLog> ReadBattleLog(const std::filesystem::path& path,
                                        const LogOptions& options) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  absl::StatusOr<BattleLog> log = ParseBattleLog(text, options);
  if (!log.ok()) return Annotate(log.status(), path.string());
  for (std::string& warning : log->warnings) {
    warning.insert(0, path.string() + ": ");
  }
  return log;
}

}  // namespace eyebake
