#include "client/director/plan/highlights.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace eyebake {
namespace {

// Lengths in cuts.
constexpr int kShortestRun = 3;
constexpr int kClimaxCuts = 4;
constexpr int kBookendCuts = 5;
// A trailer of fewer has the shortest opening and ending.
constexpr int kRoomyTrailerCuts = 30;

constexpr double kSlowSeconds = 1.8;

// What a cut is worth: for each death in it, for each just before or after it,
// and for each unit under fire.
constexpr double kDeathWorth = 1;
constexpr double kNearDeathWorth = 0.25;
constexpr double kExchangeWorth = 0.004;
// A new run must be this much better than a longer one, since it breaks the
// story.
constexpr double kNewRunShare = 0.9;

class Chooser {
 public:
  explicit Chooser(const Timeline& timeline)
      : timeline_(timeline), worth_(timeline.cuts()) {
    for (int step = 0; step < timeline.last_step(); ++step) {
      const Moment& moment = timeline.moment(step);
      worth_[step / kStepsPerCut] +=
          kExchangeWorth / kStepsPerCut *
          static_cast<double>(moment.beats.size() + !moment.on_stage.empty());
    }
    for (const Death& death : timeline.deaths()) {
      AddWorth(death.time - 0.5, death.time, kDeathWorth);
      AddWorth(death.time - 1, death.time + 0.6, kNearDeathWorth);
    }
  }

  Highlights Run(double seconds) && {
    const double cut_seconds = timeline_.step_seconds() * kStepsPerCut;
    const std::optional<Segment> climax = Climax();
    // Slow motion takes up what is left over by whole cuts.
    const int wanted =
        climax
            ? std::max(static_cast<int>((seconds - kSlowSeconds) / cut_seconds),
                       2 * kShortestRun + kClimaxCuts)
            : static_cast<int>(std::ceil(seconds / cut_seconds));
    const int cuts = std::min(wanted, timeline_.cuts());
    const double slow =
        climax ? std::max(seconds - cuts * cut_seconds, 0.0) : 0;
    AddLandmarks(climax, cuts);
    for (int left = cuts - CutsTaken(); left > 0;) left -= Grow(left);
    return {std::move(segments_), slow};
  }

 private:
  int CutAt(double time) const {
    const double steps =
        (time - timeline_.TimeOf(0)) / timeline_.step_seconds();
    return std::clamp(static_cast<int>(steps / kStepsPerCut), 0,
                      timeline_.cuts() - 1);
  }

  void AddWorth(double from, double to, double worth) {
    for (int cut = CutAt(from); cut <= CutAt(to); ++cut) worth_[cut] += worth;
  }

  // Of units alike in size, the one that dies last.
  std::optional<Segment> Climax() const {
    std::optional<Segment> best;
    float biggest = 0;
    for (const Death& death : timeline_.deaths()) {
      const int cut = CutAt(death.time);
      const Mark victim = timeline_.MarkOf(death.unit, cut * kStepsPerCut);
      if (victim.ball.radius < biggest) continue;
      // A tie is not worth the ending.
      const bool leaves_ending = cut + 2 + kShortestRun <= timeline_.cuts();
      if (victim.ball.radius == biggest && !leaves_ending) continue;
      biggest = victim.ball.radius;
      best = {std::clamp(cut - 2, 0, timeline_.cuts() - kClimaxCuts),
              kClimaxCuts, Purpose::kClimax, death.unit, death.time};
    }
    return best;
  }

  // The opening and the ending enclose at least `cuts`. Either is left out if
  // the climax leaves it no room.
  void AddLandmarks(const std::optional<Segment>& climax, int cuts) {
    const int length = cuts < kRoomyTrailerCuts ? kShortestRun : kBookendCuts;
    const int all = timeline_.cuts();
    int first = 0;
    int end = all;
    for (int step = 0; step < timeline_.last_step(); ++step) {
      if (timeline_.moment(step).beats.empty()) continue;
      first = std::max(step / kStepsPerCut + 1 - length, 0);
      break;
    }
    if (climax) {
      first = std::max(std::min(first, climax->first_cut - length), 0);
      end = std::max(CutAt(timeline_.deaths().back().time) + length - 1,
                     climax->end_cut() + length);
    }
    end = std::min(std::max(end, first + cuts), all);
    first = std::max(std::min(first, end - cuts), 0);

    const int before = climax ? climax->first_cut - first : length;
    const int after = climax ? end - climax->end_cut() : length;
    if (before >= kShortestRun) {
      segments_.push_back({first, std::min(before, length), Purpose::kOpening});
    }
    if (climax) segments_.push_back(*climax);
    if (const int last = std::min(after, length); last >= kShortestRun) {
      segments_.push_back({end - last, last, Purpose::kEnding});
    }
    first_ = first;
    end_ = end;
  }

  int CutsTaken() const {
    int cuts = 0;
    for (const Segment& segment : segments_) cuts += segment.cuts;
    return cuts;
  }

  // Adds the best cut beside a run, or the best new run. Returns how many cuts
  // that is.
  int Grow(int most) {
    struct Move {
      double worth = -HUGE_VAL;
      Segment addition;
      // The segment that it lengthens, or before which it is inserted.
      size_t index = 0;
    } best;
    const auto offer = [&](const Move& move) {
      if (move.worth > best.worth) best = move;
    };
    // Only action grows, as long as any can.
    const auto lengthen = [&](size_t index, int cut) {
      const bool action = segments_[index].purpose == Purpose::kAction;
      offer({action ? worth_[cut] : -segments_[index].cuts, {cut, 1}, index});
    };
    for (size_t i = 0; i <= segments_.size(); ++i) {
      const int from = i > 0 ? segments_[i - 1].end_cut() : first_;
      const int to = i < segments_.size() ? segments_[i].first_cut : end_;
      if (from == to) continue;
      if (i > 0) lengthen(i - 1, from);
      if (i < segments_.size()) lengthen(i, to - 1);
      for (int cut = from; most >= kShortestRun && cut + kShortestRun <= to;
           ++cut) {
        const auto run = std::span(worth_).subspan(cut, kShortestRun);
        offer({kNewRunShare / kShortestRun *
                   std::accumulate(run.begin(), run.end(), 0.0),
               {cut, kShortestRun},
               i});
      }
    }
    if (best.addition.cuts == 1) {
      Segment& segment = segments_[best.index];
      segment.first_cut = std::min(segment.first_cut, best.addition.first_cut);
      ++segment.cuts;
    } else {
      segments_.insert(segments_.begin() + best.index, best.addition);
    }
    JoinRuns();
    return best.addition.cuts;
  }

  void JoinRuns() {
    for (size_t i = segments_.size() - 1; i > 0; --i) {
      Segment& before = segments_[i - 1];
      if (before.end_cut() < segments_[i].first_cut ||
          before.purpose != Purpose::kAction ||
          segments_[i].purpose != Purpose::kAction) {
        continue;
      }
      before.cuts += segments_[i].cuts;
      segments_.erase(segments_.begin() + i);
    }
  }

  const Timeline& timeline_;
  std::vector<double> worth_;
  std::vector<Segment> segments_;
  // The cuts within which they lie.
  int first_ = 0;
  int end_ = 0;
};

}  // namespace

Highlights ChooseHighlights(const Timeline& timeline, double seconds) {
  return Chooser(timeline).Run(seconds);
}

}  // namespace eyebake
