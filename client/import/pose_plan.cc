#include "client/import/pose_plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "client/import/turret_offsets.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

bool IsEast(Degrees heading) {
  return heading > Degrees(0) && heading < Degrees(180);
}

// True if some heading lies strictly between south and north, by way of west.
bool FacesWest(const std::vector<Degrees>& headings) {
  return std::ranges::max(headings) > Degrees(180);
}

// A mirrored half starts on the axis, or half a step past it.
absl::StatusOr<std::vector<Degrees>> EvenSteps(const DirectionKeys& keys,
                                               int count, bool mirror) {
  const double sense = keys.clockwise ? 1 : -1;
  double span = 360;
  int steps = count;
  if (mirror && count > 1) {
    const double past_axis =
        std::fmod(Wrapped(keys.first * sense).value(), 180);
    if (past_axis >= 90) {
      return InvalidArgument(
          "mirrored directions run from north to south or back, so they cannot "
          "start at {}; correct `first`, or list the `headings`",
          keys.first.value());
    }
    span = 180 - 2 * past_axis;
    steps = count - 1;
  }
  std::vector<Degrees> headings;
  headings.reserve(count);
  for (int i = 0; i < count; ++i) {
    headings.push_back(Wrapped(keys.first + Degrees(sense * span * i / steps)));
  }
  return headings;
}

// One per stored direction, each in [0, 360).
absl::StatusOr<std::vector<Degrees>> StoredHeadings(const DirectionKeys& keys,
                                                    int count, bool mirror) {
  const std::vector<Degrees>& listed = keys.headings;
  if (listed.empty()) return EvenSteps(keys, count, mirror);
  if (std::ssize(listed) != count) {
    return InvalidArgument("there are {} headings for {} directions",
                           listed.size(), count);
  }
  if (std::set(listed.begin(), listed.end()).size() < listed.size()) {
    return InvalidArgument("two directions have the same heading");
  }
  if (mirror && FacesWest(listed) && std::ranges::any_of(listed, IsEast)) {
    return InvalidArgument(
        "with `mirror`, the headings must all lie on one side of north");
  }
  return listed;
}

std::vector<Degrees> EyeHeadings(const RosterUnit& unit,
                                 const std::vector<Degrees>& stored,
                                 const Art& art) {
  const bool mirror = art.mirror;
  std::vector<Degrees> circle = stored;
  for (auto it = stored.rbegin(); mirror && it != stored.rend(); ++it) {
    if (Wrapped(-*it) != *it) circle.push_back(Wrapped(-*it));
  }
  if (unit.eye_at_art_headings) return circle;
  const bool is_building =
      art.kind == UnitKind::kBuilding && stored.size() == 1;
  // A game's own file has room for its one direction alone.
  constexpr int kBuildingSides = 8;
  const int usual =
      is_building && art.game_files.empty() ? kBuildingSides : circle.size();
  return *EvenSteps({}, unit.eye_directions.value_or(usual), /*mirror=*/false);
}

template <typename T>
void Overrule(std::optional<T>& value, const std::optional<T>& stated) {
  if (stated) value = stated;
}

std::vector<int> CountTo(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// The place of each item in `list`; its size for one that is not there.
std::vector<int> PlacesIn(const std::vector<int>& list,
                          std::vector<int> items) {
  for (int& item : items) {
    item = static_cast<int>(std::ranges::find(list, item) - list.begin());
  }
  return items;
}

class Planner {
 public:
  Planner(const Art& art, ImportLog& log)
      : art_(art),
        log_(log),
        unit_(log.unit()),
        numbers_(art.pose_numbers.empty() ? CountTo(art.poses.size())
                                          : art.pose_numbers) {}

  std::optional<UnitPlan> Plan() {
    CheckNumbers();
    const RosterUnit& main = art_.main_sheet ? *art_.main_sheet : unit_;
    headings_ = HeadingsOf(main, art_.directions, art_.mirror);
    if (!unit_.turret.empty()) offsets_ = ReadTurretOffsets(art_, log_);
    if (!log_.ok()) return std::nullopt;
    if (IsOneSideOfABuilding()) headings_ = {Degrees()};
    WarnOfCompassNames(main);

    const std::vector<int> baked =
        PlacesIn(numbers_, unit_.poses.value_or(numbers_));
    DescribeUnit();
    for (const int pose : baked) PlanPose(pose);
    PlanAnimations(baked);
    if (!log_.ok()) return std::nullopt;
    return std::move(plan_);
  }

 private:
  // Its column 0 is the side that the art shows, whatever `first` says.
  bool IsOneSideOfABuilding() const {
    return art_.kind == UnitKind::kBuilding && headings_.size() == 1;
  }

  // `keys` are the unit's, or those of one of its sheets.
  std::vector<Degrees> HeadingsOf(const RosterUnit& keys, int count,
                                  bool mirror) {
    const auto headings = StoredHeadings(keys.directions, count, mirror);
    if (headings.ok()) return *headings;
    log_.Refuse(
        keys.ProblemAt(keys.directions.headings.empty() ? "first" : "headings",
                       Message(headings.status())));
    return std::vector<Degrees>(count);
  }

  void CheckNumbers() {
    if (std::ssize(art_.poses) > kMaxPoses ||
        art_.directions > kMaxDirections) {
      log_.Refuse("frame",
                  fmt::format("the art has {} poses in {} directions, and the "
                              "limits are {} and {}; check `frame`",
                              art_.poses.size(), art_.directions, kMaxPoses,
                              kMaxDirections));
    }
    const std::vector<int> directions = CountTo(art_.directions);
    CheckWithin(numbers_, "poses", "pose", unit_.poses);
    CheckWithin(directions, "skip_directions", "direction",
                unit_.pose.skip_directions);
    for (const Art::Pose& pose : art_.poses) {
      if (!pose.sheet_table || !pose.turns) continue;
      CheckWithin(CountTo(art_.DirectionsOf(pose)), "sheet", "direction",
                  pose.sheet_table->pose.skip_directions);
    }
    for (const PoseOverride& entry : unit_.overrides) {
      CheckWithin(numbers_, "override", "pose", entry.poses);
      CheckWithin(directions, "override", "direction",
                  entry.keys.skip_directions);
    }
    for (const Animation& animation : unit_.animations) {
      CheckWithin(numbers_, "animations", "pose", animation.poses);
    }
  }

  void CheckWithin(const std::vector<int>& known, std::string_view key,
                   std::string_view noun,
                   const std::optional<std::vector<int>>& named) {
    const bool has_gaps = known.back() - known.front() >= std::ssize(known);
    for (const int number : named.value_or(std::vector<int>())) {
      if (std::ranges::binary_search(known, number)) continue;
      log_.Refuse(
          key,
          fmt::format("`{}` names {} {}, but the art's run from {} to {}{}",
                      key, noun, number, known.front(), known.back(),
                      has_gaps ? ", with gaps" : ""));
      return;
    }
  }

  // No outline tells front from back, so the bake would not notice. Stated
  // headings are trusted: isometric games name a direction by the map's north.
  void WarnOfCompassNames(const RosterUnit& keys) {
    const std::vector<std::string>& names = keys.sheets.direction_names;
    const auto is_point = [](const std::string& name) {
      return CompassHeading(name).has_value();
    };
    if (names.size() != headings_.size() || keys.key_lines.contains("first") ||
        keys.key_lines.contains("headings") ||
        !std::ranges::all_of(names, is_point)) {
      return;
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (CompassHeading(names[i]) == headings_[i]) continue;
      log_.Warn(fmt::format(
          "the direction named {} is taken to face {} degrees; if the names "
          "are points of the compass, list them as `headings` too",
          Quoted(names[i]), headings_[i].value()));
      return;
    }
  }

  void DescribeUnit() {
    UnitSpec& spec = plan_.spec;
    spec.name = unit_.name;
    spec.camera = {.tilt = unit_.tilt,
                   .axis_offset = unit_.axis_offset,
                   .pivot_stated = art_.pivot_stated || unit_.pose.pivot,
                   .kind = art_.kind,
                   .mirror = art_.mirror};
    if (unit_.depth_zero && unit_.depth_per_pixel) {
      spec.camera.depth_code = {*unit_.depth_zero, *unit_.depth_per_pixel};
    }
    spec.art_scale = art_.scale;
    spec.turret = unit_.turret;
    spec.game_files = art_.game_files;
  }

  void PlanPose(int index) {
    const Art::Pose& pose = art_.poses[index];
    const RosterUnit* sheet = pose.sheet_table;
    const int count = art_.DirectionsOf(pose);
    const bool mirror =
        count > 1 &&
        (sheet ? sheet->directions.mirror.value_or(false) : art_.mirror);
    PoseKeys keys = sheet ? sheet->pose : unit_.pose;
    std::vector<Degrees> headings = headings_;
    if (sheet) headings = HeadingsOf(*sheet, pose.directions.value(), mirror);
    headings.resize(count);
    if (IsOneSideOfABuilding()) headings = headings_;
    for (const PoseOverride& entry : unit_.overrides) {
      if (std::ranges::count(entry.poses, numbers_[index]) == 0) continue;
      Overrule(keys.method, entry.keys.method);
      Overrule(keys.underside, entry.keys.underside);
      Overrule(keys.pivot, entry.keys.pivot);
      Overrule(keys.skip_directions, entry.keys.skip_directions);
      Overrule(keys.model, entry.keys.model);
      OverruleHeadings(entry, mirror, headings);
    }
    PosePlan plan{.pose = index,
                  .headings = {headings.begin(), headings.end()},
                  .pivot = keys.pivot,
                  .flip = mirror && FacesWest(headings)};
    for (const int skipped :
         keys.skip_directions.value_or(std::vector<int>())) {
      if (pose.turns && skipped < count) plan.headings[skipped].reset();
    }

    PoseSpec spec{.source_frame = pose.source_frame,
                  .settings = unit_.settings};
    spec.settings.shape.kind = art_.kind;
    spec.settings.shape.mirror = mirror;
    spec.settings.shape.method = keys.method;
    spec.settings.shape.underside = keys.underside;
    std::optional<float>& metre = spec.settings.size.pixels_per_metre;
    if (!metre) metre = kGamePixelsPerMetre * art_.scale;
    spec.settings.draw.eye_headings = EyeHeadings(unit_, headings_, art_);
    for (size_t i = 0; offsets_ && i < headings.size(); ++i) {
      const glm::vec2 offset = (*offsets_)[index][i];
      spec.turret_offsets.push_back(
          plan.flip ? TurretOffset{Wrapped(-headings[i]), {-offset.x, offset.y}}
                    : TurretOffset{headings[i], offset});
    }
    plan_.poses.push_back(std::move(plan));
    plan_.models.push_back(keys.model.value_or(""));
    plan_.spec.poses.push_back(std::move(spec));
  }

  void OverruleHeadings(const PoseOverride& entry, bool mirror,
                        std::vector<Degrees>& headings) {
    if (entry.headings.empty()) return;
    const auto stated =
        StoredHeadings({.headings = entry.headings},
                       static_cast<int>(headings.size()), mirror);
    if (stated.ok()) {
      headings = *stated;
      return;
    }
    Problem problem = unit_.ProblemAt("override", Message(stated.status()));
    problem.line = entry.line;
    log_.Refuse(problem);
  }

  std::vector<int> TimingInArt(const std::vector<int>& poses) const {
    std::map<int, int> known;
    for (const Animation& animation : art_.animations) {
      for (size_t i = 0; i < animation.ms.size(); ++i) {
        known.emplace(animation.poses[i], animation.ms[i]);
      }
    }
    std::vector<int> ms;
    ms.reserve(poses.size());
    for (const int pose : poses) {
      ms.push_back(known.emplace(pose, kDefaultPoseMs).first->second);
    }
    return ms;
  }

  // The roster's animation takes the place of the art's of that name, or, if it
  // lists no poses, changes its timing.
  void Merge(Animation stated, std::vector<Animation>& animations) {
    auto own = std::ranges::find(animations, stated.name, &Animation::name);
    if (own == animations.end()) own = animations.insert(own, Animation());
    stated.poses = PlacesIn(numbers_, stated.poses);
    if (stated.poses.empty()) {
      stated.poses = own->poses;
      if (stated.ms.empty()) stated.ms = own->ms;
    }
    if (stated.ms.empty()) stated.ms = TimingInArt(stated.poses);
    if (stated.poses.empty() ||
        (stated.ms.size() > 1 && stated.ms.size() != stated.poses.size())) {
      log_.Refuse("animations",
                  fmt::format("the animation {} needs poses, and one `ms` for "
                              "all or one for each",
                              Quoted(stated.name)));
    }
    if (!stated.loop) stated.next = own->next;
    *own = std::move(stated);
  }

  void PlanAnimations(const std::vector<int>& baked) {
    std::vector<Animation> animations = art_.animations;
    for (const Animation& stated : unit_.animations) Merge(stated, animations);
    for (Animation& animation : animations) {
      animation.ms.resize(animation.poses.size(), animation.ms.empty()
                                                      ? kDefaultPoseMs
                                                      : animation.ms.front());
      animation.poses = PlacesIn(baked, animation.poses);
      if (std::ranges::count(animation.poses, std::ssize(baked)) == 0) {
        plan_.spec.animations.push_back(std::move(animation));
      } else if (std::ranges::count(unit_.animations, animation.name,
                                    &Animation::name) > 0) {
        log_.Warn(
            fmt::format("the animation {} is left out, since `poses` "
                        "lacks some of its poses",
                        Quoted(animation.name)));
      }
    }
    for (Animation& animation : plan_.spec.animations) {
      if (std::ranges::count(plan_.spec.animations, animation.next,
                             &Animation::name) == 0) {
        animation.next.clear();
      }
    }
  }

  const Art& art_;
  ImportLog& log_;
  const RosterUnit& unit_;
  // What the roster calls each of the art's poses.
  const std::vector<int> numbers_;
  std::vector<Degrees> headings_;
  std::optional<OffsetTable> offsets_;
  UnitPlan plan_;
};

}  // namespace

std::optional<UnitPlan> PlanUnit(const Art& art, ImportLog& log) {
  return Planner(art, log).Plan();
}

}  // namespace eyebake
