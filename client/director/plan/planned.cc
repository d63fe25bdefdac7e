// Turns the editor's clips into frames, and says why each was chosen.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "client/director/plan/editor.h"
#include "client/director/plan/film.h"

namespace eyebake {
namespace {

constexpr size_t kMaxNamedDeaths = 4;
// Of the four or so steps in a unit's last half second.
constexpr int kStepsToSeeDeath = 2;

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
  glm::vec3 eye = curve(&CameraPose::position);
  eye.z = std::max(
      eye.z,
      std::min(footage[b].camera.position.z, footage[c].camera.position.z) / 2);
  return {FromGlm(eye), FromGlm(curve(&CameraPose::target)),
          std::lerp(footage[b].camera.fov, footage[c].camera.fov, t)};
}

class Narrator {
 public:
  Narrator(const Battle& battle, const Timeline& timeline,
           const Viewfinder& viewfinder, float aspect)
      : battle_(battle),
        timeline_(timeline),
        viewfinder_(viewfinder),
        aspect_(aspect) {}

  std::vector<std::string> Explain(const Take& take,
                                   std::span<const Footage> footage) const {
    const int middle = static_cast<int>(footage.size()) / 2;
    const int step = take.first_step + middle;
    const double time = timeline_.TimeOf(step);
    const Frustum view(footage[middle].camera, aspect_);
    const Unit subject = battle_.tracks[take.subject].At(time);
    if (!subject.visible) return {"Nobody is in sight."};

    std::vector<std::string> reasons;
    if (subject.selected) reasons.emplace_back("The player has selected it.");
    if (subject.objective) reasons.emplace_back("It is an objective.");
    if (const auto names = DeathsSeen(take, footage); !names.empty()) {
      reasons.push_back(ListDeaths(names));
    }
    if (take.rival != kNoUnit) {
      reasons.push_back(fmt::format("It fights {}{}.",
                                    battle_.Name(take.rival, time),
                                    viewfinder_.Sees(view, take.rival, step) > 0
                                        ? ", and both are in frame"
                                        : ""));
    }
    if (reasons.empty()) {
      reasons.push_back(
          fmt::format("In a lull, it {} with a clear view.",
                      subject.speed > 0 ? "is on the move" : "stands out"));
    }
    const auto seen = std::ranges::count_if(
        timeline_.moment(step).on_stage,
        [&](UnitId unit) { return viewfinder_.Sees(view, unit, step) > 0; });
    if (seen > 2) reasons.push_back(fmt::format("{} units are in view.", seen));
    return reasons;
  }

 private:
  std::vector<std::string> DeathsSeen(const Take& take,
                                      std::span<const Footage> footage) const {
    std::map<UnitId, int> sightings;
    std::vector<std::string> names;
    for (int i = 0; i + 1 < std::ssize(footage); ++i) {
      const int step = take.first_step + i;
      const Frustum view(footage[i].camera, aspect_);
      for (const Beat& beat : timeline_.moment(step).beats) {
        if (beat.kind == Beat::Kind::kDying &&
            viewfinder_.Sees(view, beat.unit, step) > 0 &&
            ++sightings[beat.unit] == kStepsToSeeDeath) {
          names.push_back(battle_.Name(beat.unit, timeline_.TimeOf(step)));
        }
      }
    }
    return names;
  }

  static std::string ListDeaths(std::span<const std::string> names) {
    if (names.size() == 1) return fmt::format("It shows {} die.", names[0]);
    const size_t named = std::min(names.size(), kMaxNamedDeaths);
    return fmt::format("It shows {} deaths: {}{}.", names.size(),
                       fmt::join(names.first(named), ", "),
                       named < names.size() ? " and more" : "");
  }

  const Battle& battle_;
  const Timeline& timeline_;
  const Viewfinder& viewfinder_;
  float aspect_;
};

bool HasCast(const Timeline& timeline) {
  for (int step = 0; step <= timeline.last_step(); ++step) {
    if (!timeline.moment(step).on_stage.empty()) return true;
  }
  return false;
}

}  // namespace

Film DirectPlanned(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings) {
  const Timeline timeline(battle, span, settings.weights);
  if (!HasCast(timeline)) return DirectClassic(battle, span, settings);
  const Viewfinder viewfinder(timeline, settings);
  const Narrator narrator(battle, timeline, viewfinder, settings.aspect);

  Film film{.span = span, .aspect = settings.aspect};
  int frame = 0;
  for (const auto& [take, steps] : Edit(timeline, settings)) {
    const std::vector<Footage> footage =
        viewfinder.Shoot(take, steps, /*persist=*/true);
    const bool last = take.first_step + steps == timeline.last_step();
    Shot shot{.start = timeline.TimeOf(take.first_step),
              .end = last ? span.end : timeline.TimeOf(take.first_step + steps),
              .first_frame = frame,
              .kind = settings.shots[take.style].name,
              .subject = take.subject,
              .reasons = narrator.Explain(take, footage)};
    // A frame that falls on a cut, within rounding, opens the next shot.
    for (; frame < span.frames() &&
           (last || span.TimeOf(frame) + 1e-6 <= shot.end);
         ++frame) {
      const double time = span.TimeOf(frame);
      CameraPose camera =
          CameraAt(footage, (time - shot.start) / timeline.step_seconds());
      camera.position =
          FromGlm(Crowd(battle.At(time)).Outside(ToGlm(camera.position)));
      film.frames.push_back(camera);
    }
    shot.frame_count = frame - shot.first_frame;
    film.shots.push_back(std::move(shot));
  }
  return film;
}

}  // namespace eyebake
