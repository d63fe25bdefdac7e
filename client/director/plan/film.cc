#include "client/director/plan/film.h"

#include <algorithm>

#include "client/director/plan/editor.h"
#include "client/director/plan/highlights.h"
#include "client/director/plan/narrator.h"

namespace eyebake {
namespace {

constexpr double kFadeSeconds = 0.7;
// Slow motion sets in and lets go over this time, around the death.
constexpr double kSlowBefore = 0.6;
constexpr double kSlowAfter = 0.9;

// A shot of an empty field lingers on the last subject, or waits for the first.
void NameEmptyShots(std::vector<Shot>& shots) {
  const auto first = std::ranges::find_if(
      shots, [](const Shot& shot) { return shot.subject != kNoUnit; });
  UnitId subject = first == shots.end() ? kNoUnit : first->subject;
  for (Shot& shot : shots) {
    if (shot.subject == kNoUnit) shot.subject = subject;
    subject = shot.subject;
  }
}

// The camera `steps` into the footage, between two of its steps.
CameraPose CameraAt(std::span<const Footage> footage, double steps) {
  const int last = static_cast<int>(footage.size()) - 1;
  const int b = std::clamp(static_cast<int>(steps), 0, last - 1);
  const int a = std::max(b - 1, 0);
  const int c = b + 1;
  const int d = std::min(c + 1, last);
  const float t = std::clamp(static_cast<float>(steps - b), 0.0f, 1.0f);
  const auto curve = [&](Vec3 CameraPose::*point) {
    const auto at = [&](int i) { return ToGlm(footage[i].camera.*point); };
    return Spline(at(a), at(b), at(c), at(d), static_cast<float>(b - a),
                  static_cast<float>(d - c), t);
  };
  return {FromGlm(curve(&CameraPose::position)),
          FromGlm(curve(&CameraPose::target)),
          std::lerp(footage[b].camera.fov, footage[c].camera.fov, t)};
}

bool HasCast(const Timeline& timeline) {
  for (int step = 0; step <= timeline.last_step(); ++step) {
    if (!timeline.moment(step).on_stage.empty()) return true;
  }
  return false;
}

// A part of the battle, and the battle's time at each of its frames.
struct Passage {
  double start = 0;
  double end = 0;
  std::vector<double> times;
};

Passage WholeOf(const FilmSpan& span) {
  Passage passage{span.start, span.end};
  for (int frame = 0; frame < span.frames(); ++frame) {
    passage.times.push_back(span.TimeOf(frame));
  }
  return passage;
}

void AddLiveShots(const Battle& battle, const Passage& passage,
                  const DirectorSettings& settings, Film& film) {
  LiveDirector director(settings);
  for (const double& time : passage.times) {
    const Direction direction =
        director.Step(static_cast<float>(1 / film.span.fps), battle.At(time));
    const bool first = &time == passage.times.data();
    if (direction.cut || first) {
      if (!first) film.shots.back().end = time;
      film.shots.push_back(
          {.start = first ? passage.start : time,
           .end = passage.end,
           .first_frame = static_cast<int>(film.frames.size()),
           .kind = direction.subject == kNoUnit
                       ? "hold"
                       : settings.shots[direction.shot].name,
           .subject = direction.subject,
           .reasons = ExplainPick(battle, direction, time, settings.weights)});
    }
    ++film.shots.back().frame_count;
    film.frames.push_back({time, direction.camera});
  }
}

// Turns the editor's clips into shots and frames.
class FilmAssembler {
 public:
  FilmAssembler(const Battle& battle, const Timeline& timeline,
                const DirectorSettings& settings)
      : battle_(battle),
        timeline_(timeline),
        settings_(settings),
        viewfinder_(timeline, settings),
        narrator_(battle, timeline, viewfinder_, settings.aspect) {}

  // The clips fill the passage.
  void Add(std::span<const Clip> clips, const Passage& passage,
           Film& film) const {
    auto time = passage.times.begin();
    for (const Clip& clip : clips) {
      const auto& [take, steps] = clip;
      const std::vector<Footage> footage =
          viewfinder_.Shoot(take, steps, /*persist=*/true);
      const bool last = &clip == &clips.back();
      Shot shot{
          .start = timeline_.TimeOf(take.first_step),
          .end = last ? passage.end : timeline_.TimeOf(take.first_step + steps),
          .first_frame = static_cast<int>(film.frames.size()),
          .kind = settings_.shots[take.style].name,
          .subject = take.subject,
          .reasons = narrator_.Explain(take, footage)};
      // A frame that falls on a cut, within rounding, opens the next shot.
      for (; time != passage.times.end() &&
             (last || *time + kInstant <= shot.end);
           ++time, ++shot.frame_count) {
        film.frames.push_back(FrameAt(*time, take, footage));
      }
      film.shots.push_back(std::move(shot));
    }
  }

 private:
  FilmFrame FrameAt(double time, const Take& take,
                    std::span<const Footage> footage) const {
    CameraPose camera =
        CameraAt(footage, (time - timeline_.TimeOf(take.first_step)) /
                              timeline_.step_seconds());
    const float radius =
        timeline_.MarkOf(take.subject, take.first_step).ball.radius;
    camera.position =
        FromGlm(Crowd(battle_.At(time), timeline_.surroundings())
                    .Outside(ToGlm(camera.position), kLowestEye / 2 * radius));
    return {time, camera};
  }

  const Battle& battle_;
  const Timeline& timeline_;
  const DirectorSettings& settings_;
  Viewfinder viewfinder_;
  Narrator narrator_;
};

// The battle's time `seconds` into a passage that slow motion around `death`
// makes `extra` seconds longer.
double SlowedTime(const Passage& passage, double death, double extra,
                  double seconds) {
  if (extra == 0) return passage.start + seconds;
  const double from = std::max(death - kSlowBefore, passage.start);
  const double to = std::min(death + kSlowAfter, passage.end);
  double early = passage.start;
  double late = passage.end;
  for (int halving = 0; halving < 40; ++halving) {
    const double time = (early + late) / 2;
    const double shown =
        time - passage.start + extra * glm::smoothstep(from, to, time);
    (shown < seconds ? early : late) = time;
  }
  return early;
}

// One for each segment, with `frames` frames in all.
std::vector<Passage> PassagesOf(const Highlights& highlights,
                                const Timeline& timeline, double fps,
                                int frames) {
  std::vector<Passage> passages;
  double shown = 0;
  int frame = 0;
  for (const Segment& segment : highlights.segments) {
    Passage& passage = passages.emplace_back(
        Passage{timeline.TimeOf(segment.first_cut * kStepsPerCut),
                timeline.TimeOf(segment.end_cut() * kStepsPerCut)});
    const double extra =
        segment.purpose == Purpose::kClimax ? highlights.slow_seconds : 0;
    const double until = shown + passage.end - passage.start + extra;
    const bool last = &segment == &highlights.segments.back();
    const auto time_of = [&](int i) {
      return SlowedTime(passage, segment.death_time, extra, i / fps - shown);
    };
    for (; frame < frames && (last || frame / fps + kInstant < until);
         ++frame) {
      passage.times.push_back(std::max(time_of(frame), passage.start));
    }
    if (last) passage.end = time_of(frame);
    shown = until;
  }
  return passages;
}

}  // namespace

Film DirectClassic(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings) {
  Film film{.span = span, .aspect = settings.aspect};
  AddLiveShots(battle, WholeOf(span), settings, film);
  NameEmptyShots(film.shots);
  return film;
}

Film DirectPlanned(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings) {
  const Timeline timeline(battle, span, settings);
  if (!HasCast(timeline)) return DirectClassic(battle, span, settings);
  const Segment whole[] = {{.cuts = timeline.cuts()}};
  Film film{.span = span, .aspect = settings.aspect};
  FilmAssembler(battle, timeline, settings)
      .Add(Edit(timeline, whole, settings), WholeOf(span), film);
  return film;
}

Film DirectTrailer(const Battle& battle, const FilmSpan& span, double seconds,
                   DirectorKind director, const DirectorSettings& settings) {
  const int frames = TrailerFrames(seconds, span.fps);
  const Timeline timeline(battle, span, settings);
  if (!HasCast(timeline)) {
    return DirectClassic(
        battle, {span.start, span.TimeOf(frames - 1), span.fps}, settings);
  }
  const Highlights highlights = ChooseHighlights(timeline, seconds);
  const std::vector<Passage> passages =
      PassagesOf(highlights, timeline, span.fps, frames);
  const std::vector<Clip> clips = Edit(timeline, highlights.segments, settings);

  const FilmAssembler printer(battle, timeline, settings);
  Film film{
      .span = span, .aspect = settings.aspect, .fade_seconds = kFadeSeconds};
  DirectorSettings live = settings;
  auto first = clips.begin();
  for (size_t i = 0; i < passages.size(); ++i) {
    const Segment& segment = highlights.segments[i];
    const auto end = std::find_if(first, clips.end(), [&](const Clip& clip) {
      return clip.take.first_step >= segment.end_cut() * kStepsPerCut;
    });
    if (director == DirectorKind::kClassic &&
        segment.purpose == Purpose::kAction) {
      ++live.seed;
      AddLiveShots(battle, passages[i], live, film);
    } else {
      printer.Add({first, end}, passages[i], film);
    }
    first = end;
  }
  NameEmptyShots(film.shots);
  return film;
}

}  // namespace eyebake
