#include "client/director/plan/editor.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "client/director/plan/scout.h"

namespace eyebake {
namespace {

// Takes that are tried from each time at which a cut may fall.
constexpr int kProposals = 130;
constexpr int kRefinements = 280;
constexpr int kLoneShotEffort = 4;

// A take is dropped once it trails the best by this share and this much more.
constexpr float kHopelessShare = 0.25f;
constexpr float kHopelessLag = 12;

// What a cut costs, in the units of Footage::value.
constexpr float kCutCost = 1.2f;
constexpr float kSameStyleCost = 1.2f;
constexpr float kSameSubjectCost = 1.5f;
constexpr float kSameTypeCost = 0.3f;
constexpr float kJumpCutCost = 6;
constexpr float kCrossedLineCost = 3;
constexpr float kSplitDeathCost = 2.5f;

// A cut jumps if it turns the view by under 30 degrees and hardly moves it.
constexpr float kJumpCosine = 0.866f;
constexpr float kJumpShift = 0.5f;
// A camera that looks this nearly along the line of action is on neither side.
constexpr float kOnTheLine = 0.15f;

// A style costs more per second the larger its share of the film so far. Past
// the quota, it costs more than anything that it could show.
constexpr float kHabitCost = 3;
constexpr float kQuota = 0.4f;
constexpr float kOverQuotaCost = 25;
// The quotas of a film's opening are those of this much film.
constexpr float kOpeningSeconds = 20;

// The best film so far that ends at one time with one style.
struct Draft {
  double score = -std::numeric_limits<double>::infinity();
  Clip clip;
  // Null in the empty film, from which all others grow.
  const Draft* before = nullptr;
  CameraPose last_camera;
  std::vector<float> style_seconds;
  int steps = 0;

  bool exists() const { return !style_seconds.empty(); }
};

class Editor {
 public:
  Editor(const Timeline& timeline, const DirectorSettings& settings)
      : timeline_(timeline),
        settings_(settings),
        viewfinder_(timeline, settings),
        scout_(timeline, settings),
        cut_seconds_(timeline.step_seconds() * kStepsPerCut),
        min_cuts_(std::min(
            static_cast<int>(std::ceil(kShortestShotSeconds / cut_seconds_)),
            timeline.cuts())),
        drafts_(timeline.cuts() + 1) {}

  std::vector<Clip> Run(std::span<const Segment> segments) {
    std::vector<Draft> so_far = {
        {.score = 0,
         .style_seconds = std::vector<float>(settings_.shots.size())}};
    for (const Segment& segment : segments) {
      segment_ = segment;
      drafts_[segment.first_cut] = std::move(so_far);
      for (int cut = segment.first_cut;
           cut + ShortestCuts() <= segment.end_cut(); ++cut) {
        if (!drafts_[cut].empty()) ExtendFrom(cut);
      }
      so_far = std::move(drafts_[segment.end_cut()]);
    }
    std::vector<Clip> clips;
    const Draft* draft = &*std::ranges::max_element(so_far, {}, &Draft::score);
    for (; draft->before != nullptr; draft = draft->before) {
      clips.push_back(draft->clip);
    }
    std::ranges::reverse(clips);
    return clips;
  }

 private:
  // The best take of each length from one cut.
  struct Champion {
    double score = -std::numeric_limits<double>::infinity();
    Take take;
  };

  int ShortestCuts() const {
    return segment_.purpose == Purpose::kAction ? min_cuts_ : segment_.cuts;
  }

  void ExtendFrom(int cut) {
    champions_.clear();
    least_.clear();
    const int step = cut * kStepsPerCut;
    // One take is played out whatever it shows, so that there is always a film.
    Try(scout_.Propose(step, segment_), /*persist=*/true);
    // A shot that no other can replace is worth more tries, and some faults.
    const bool alone = segment_.purpose != Purpose::kAction;
    const int effort = alone ? kLoneShotEffort : 1;
    for (int i = 0; i < effort * kProposals; ++i) {
      Try(scout_.Propose(step, segment_), /*persist=*/alone);
    }
    for (int i = 0; i < effort * kRefinements; ++i) {
      std::vector<Take> best;
      best.reserve(champions_.size());
      for (const Champion& champion : champions_) best.push_back(champion.take);
      Try(scout_.Refine(best), /*persist=*/alone);
    }
  }

  void Try(const Take& take, bool persist) {
    const int first = take.first_step / kStepsPerCut;
    const int shortest = ShortestCuts();
    // Lengths from the least to nearly twice that add up to any film.
    const int longest = std::max(
        static_cast<int>((ShotSeconds(settings_.shots[take.style]) - 0.01f) /
                         cut_seconds_),
        persist ? 2 * shortest - 1 : shortest);
    const std::vector<Footage> footage = viewfinder_.Shoot(
        take, std::min(longest, segment_.end_cut() - first) * kStepsPerCut,
        persist, least_);
    least_.resize(std::max(least_.size(), footage.size()), -HUGE_VALF);
    for (size_t i = 0; i < footage.size(); ++i) {
      const float value = footage[i].value;
      least_[i] = std::max(
          least_[i], value - kHopelessShare * std::abs(value) - kHopelessLag);
    }
    if (std::ssize(footage) <= shortest * kStepsPerCut) return;

    for (const Draft& before : drafts_[first]) {
      if (!before.exists()) continue;
      const double opening =
          before.score - CutCost(before, take, footage.front().camera);
      for (int steps = shortest * kStepsPerCut; steps < std::ssize(footage);
           steps += kStepsPerCut) {
        const Clip clip{take, steps};
        const Footage& last = footage[steps];
        Offer(before, clip, last,
              opening + last.value - MonotonyCost(before, clip));
      }
    }
  }

  void Offer(const Draft& before, const Clip& clip, const Footage& footage,
             double score) {
    const size_t length = clip.steps / kStepsPerCut - ShortestCuts();
    if (champions_.size() <= length) champions_.resize(length + 1);
    if (score > champions_[length].score) {
      champions_[length] = {score, clip.take};
    }

    std::vector<Draft>& rivals =
        drafts_[(clip.take.first_step + clip.steps) / kStepsPerCut];
    rivals.resize(settings_.shots.size());
    Draft& draft = rivals[clip.take.style];
    if (score <= draft.score) return;
    draft = {.score = score,
             .clip = clip,
             .before = &before,
             .last_camera = footage.camera,
             .style_seconds = before.style_seconds,
             .steps = before.steps + clip.steps};
    draft.style_seconds[clip.take.style] += Seconds(clip.steps);
  }

  float Seconds(int steps) const {
    return static_cast<float>(steps) * timeline_.step_seconds();
  }

  float MonotonyCost(const Draft& before, const Clip& clip) const {
    const float length = Seconds(clip.steps);
    const float film =
        std::max(Seconds(before.steps) + length,
                 std::min(kOpeningSeconds, Seconds(timeline_.last_step())));
    const float used = before.style_seconds[clip.take.style];
    return kHabitCost * length * used / film +
           kOverQuotaCost *
               std::clamp(used + length - kQuota * film, 0.0f, length);
  }

  float CutCost(const Draft& before, const Take& take,
                const CameraPose& camera) const {
    if (before.before == nullptr) return 0;
    const Take& last = before.clip.take;
    const Mark old_subject = timeline_.MarkOf(last.subject, take.first_step);
    const Mark new_subject = timeline_.MarkOf(take.subject, take.first_step);
    const Frustum from(before.last_camera, settings_.aspect);
    const Frustum to(camera, settings_.aspect);

    float cost = kCutCost;
    if (take.style == last.style) cost += kSameStyleCost;
    if (take.subject == last.subject) cost += kSameSubjectCost;
    if (new_subject.type == old_subject.type) cost += kSameTypeCost;
    if (glm::dot(from.forward, to.forward) > kJumpCosine &&
        glm::distance(from.eye, to.eye) <
            kJumpShift * glm::distance(from.eye, old_subject.steady)) {
      cost += kJumpCutCost;
    }
    if (CrossesLine(last, take.first_step, from, to) ||
        CrossesLine(take, take.first_step, to, from)) {
      cost += kCrossedLineCost;
    }
    if (SplitsDeath(take.first_step, from, to)) cost += kSplitDeathCost;
    return cost;
  }

  // Whether the cut leaves a death that has just come, or lands on one that is
  // under way.
  bool SplitsDeath(int step, const Frustum& from, const Frustum& to) const {
    return std::ranges::any_of(
        timeline_.moment(step).beats, [&](const Beat& beat) {
          if (beat.kind < Beat::Kind::kDying) return false;
          const Frustum& view = beat.kind == Beat::Kind::kDying ? to : from;
          return view.Span(beat.ball, 1) > 0;
        });
  }

  // Whether the fight that `own` films is in the `other` picture too, with left
  // and right exchanged.
  bool CrossesLine(const Take& take, int step, const Frustum& own,
                   const Frustum& other) const {
    if (take.rival == kNoUnit) return false;
    const Ball subject = timeline_.MarkOf(take.subject, step).ball;
    const Ball rival = timeline_.MarkOf(take.rival, step).ball;
    if (!other.Touches(subject) && !other.Touches(rival)) return false;
    const glm::vec3 line =
        DirectionOr(rival.center - subject.center, {0, 0, 1});
    const float before = glm::dot(line, own.right);
    const float after = glm::dot(line, other.right);
    return before * after < 0 &&
           std::min(std::abs(before), std::abs(after)) > kOnTheLine;
  }

  const Timeline& timeline_;
  const DirectorSettings& settings_;
  Viewfinder viewfinder_;
  Scout scout_;
  float cut_seconds_;
  int min_cuts_;
  Segment segment_;
  // By the cut at which they end, then by their last style.
  std::vector<std::vector<Draft>> drafts_;
  std::vector<Champion> champions_;
  // By step: what a take from this cut must be worth to be played on.
  std::vector<float> least_;
};

}  // namespace

std::vector<Clip> Edit(const Timeline& timeline,
                       std::span<const Segment> segments,
                       const DirectorSettings& settings) {
  return Editor(timeline, settings).Run(segments);
}

}  // namespace eyebake
