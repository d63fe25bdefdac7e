#include "client/roster/keys.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "client/roster/values.h"
#include "client/text/text.h"
#include "common/sprite.h"

namespace eyebake {
namespace {

constexpr int kMaxId = 65535;
constexpr int kMaxLevel = 65535;
constexpr size_t kMaxExtras = 8;
constexpr size_t kMaxSheetTables = 256;

// Prefixes a fault within a table with the member's name.
absl::Status Within(const TomlValue& member, const absl::Status& status) {
  if (status.ok()) return status;
  return InvalidArgument("its {} {}", Quoted(member.key), Message(status));
}

absl::Status ReadPoseKey(const std::string& key, const TomlValue& value,
                         PoseKeys& keys) {
  if (key == "method") {
    return Set(keys.method, AsChoice<Method>(value, {kMethodNames.begin(),
                                                     kMethodNames.end()}));
  }
  if (key == "underside") {
    return Set(keys.underside,
               AsChoice<Underside>(
                   value, {kUndersideNames.begin(), kUndersideNames.end()}));
  }
  if (key == "model") return Set(keys.model, AsText(value));
  if (key == "pivot") return Set(keys.pivot, AsPoint(value));
  return Set(keys.skip_directions, AsIndices(value));
}

absl::Status ReadOverrideMember(const TomlValue& member, PoseOverride& result) {
  const std::vector<std::string> keys = {
      "poses", "headings",        "method", "underside",
      "pivot", "skip_directions", "model"};
  ASSIGN_OR_RETURN(const size_t index, AsWord({.text = member.key}, keys));
  if (index == 0) return Set(result.poses, AsIndices(member));
  if (index == 1) {
    return Set(result.headings, AsList(member, AsHeading, kMaxDirections));
  }
  return ReadPoseKey(keys[index], member, result.keys);
}

absl::StatusOr<PoseOverride> AsOverride(const TomlValue& value) {
  PoseOverride result{.line = value.begin.line};
  if (value.type != TomlValue::Type::kTable) {
    return InvalidArgument("must be a table under [[unit.override]]");
  }
  for (const TomlValue& member : value.items) {
    const absl::Status status = ReadOverrideMember(member, result);
    if (!status.ok()) {
      return InvalidArgument("has {} on line {}, which {}", Quoted(member.key),
                             member.begin.line, Message(status));
    }
  }
  if (result.poses.empty()) return InvalidArgument("must name its `poses`");
  return result;
}

absl::StatusOr<int> AsMilliseconds(const TomlValue& value) {
  constexpr int kHour = 3'600'000;
  return AsInteger(value, 1, kHour);
}

absl::Status ReadAnimationMember(const TomlValue& member,
                                 Animation& animation) {
  ASSIGN_OR_RETURN(const size_t index,
                   AsWord({.text = member.key}, {"poses", "loop", "ms"}));
  if (index == 0) return Set(animation.poses, AsIndices(member));
  if (index == 1) return Set(animation.loop, AsBool(member));
  if (member.type == TomlValue::Type::kList) {
    return Set(animation.ms, AsList(member, AsMilliseconds, kMaxPoses));
  }
  ASSIGN_OR_RETURN(const int ms, AsMilliseconds(member));
  animation.ms = {ms};
  return absl::OkStatus();
}

absl::Status ReadAnimation(const TomlValue& value, Animation& animation) {
  animation.name = value.key;
  if (value.type != TomlValue::Type::kTable) {
    return Set(animation.poses, AsIndices(value));
  }
  for (const TomlValue& member : value.items) {
    if (absl::Status status = ReadAnimationMember(member, animation);
        !status.ok()) {
      return InvalidArgument("has {}, which {}", Quoted(member.key),
                             Message(status));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadAnimations(const TomlValue& value, RosterUnit& unit) {
  if (value.type != TomlValue::Type::kTable) {
    return InvalidArgument("must be a table such as {{ walk = [0, 1, 2] }}");
  }
  std::vector<Animation> animations;
  for (const TomlValue& member : value.items) {
    RETURN_IF_ERROR(
        Within(member, ReadAnimation(member, animations.emplace_back())));
  }
  unit.animations = std::move(animations);
  return absl::OkStatus();
}

// One colour, which may itself be a list of numbers, or a list of colours.
absl::StatusOr<std::vector<Rgba>> AsColorKeys(const TomlValue& value) {
  constexpr size_t kMaxKeys = 16;
  const auto is_color = [](const TomlValue& item) {
    return AsColor(item).ok();
  };
  if (value.type == TomlValue::Type::kList &&
      (value.items.empty() || std::ranges::any_of(value.items, is_color))) {
    return AsList(value, AsColor, kMaxKeys);
  }
  ASSIGN_OR_RETURN(const Rgba color, AsColor(value));
  return std::vector{color};
}

// An extra layer's name becomes that of a file beside the standard layers'.
bool IsExtraName(const std::string& name) {
  constexpr size_t kMaxLength = 31;
  constexpr std::string_view kTaken[] = {"color", "depth", "normal", "team",
                                         "shadow"};
  return !name.empty() && name.size() <= kMaxLength &&
         std::ranges::count(kTaken, name) == 0 &&
         std::ranges::all_of(
             name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

absl::Status ReadExtras(const TomlValue& value, RosterUnit& unit) {
  if (value.type != TomlValue::Type::kTable ||
      value.items.size() > kMaxExtras) {
    return InvalidArgument(
        "must be a table of up to {} paths, such as {{ glow = \"glow.png\" }}",
        kMaxExtras);
  }
  for (const TomlValue& member : value.items) {
    const std::string name = Lowercase(member.key);
    if (!IsExtraName(name)) {
      return InvalidArgument(
          "{} must be a short name of letters, digits and _, and not that of "
          "a standard layer",
          Quoted(member.key));
    }
    RETURN_IF_ERROR(
        Within(member, Set(unit.sheets.extras[name], AsText(member))));
  }
  return absl::OkStatus();
}

absl::Status ReadTurn(const TomlValue& value, RosterUnit& unit) {
  const std::string word = FoldedName(value.text);
  unit.directions.clockwise = word == "cw" || word == "clockwise";
  if (word == "cw" || word == "ccw" || word == "anticlockwise") {
    return absl::OkStatus();
  }
  return AsWord(value, {"clockwise", "counterclockwise"}).status();
}

absl::Status ReadEyeDirections(const TomlValue& value, RosterUnit& unit) {
  unit.eye_at_art_headings = FoldedName(value.text) == "art";
  if (unit.eye_at_art_headings ||
      Set(unit.eye_directions, AsInteger(value, 1, kMaxDirections)).ok()) {
    return absl::OkStatus();
  }
  return InvalidArgument("must be a count from 1 to {}, or \"art\"",
                         kMaxDirections);
}

// Calibration finds a negative one where smaller levels are nearer.
absl::StatusOr<double> AsDepthScale(const TomlValue& value) {
  const double scale = AsNumber(value, -kMaxLevel, kMaxLevel).value_or(0);
  if (std::abs(scale) >= 0.001) return scale;
  return InvalidArgument("must be a number from 0.001 to {}, of either sign",
                         kMaxLevel);
}

absl::Status ReadTeamIndices(const TomlValue& value, RosterUnit& unit) {
  ASSIGN_OR_RETURN(const glm::ivec2 range, AsIntegerPair(value, 0, 255));
  if (range.x > range.y) return InvalidArgument("must be [first, last]");
  unit.pixels.team_indices = range;
  return absl::OkStatus();
}

absl::Status ReadPoses(const TomlValue& value, RosterUnit& unit) {
  ASSIGN_OR_RETURN(std::vector<int> poses, AsIndices(value));
  std::vector<int> sorted = poses;
  std::ranges::sort(sorted);
  if (poses.empty() || std::ranges::adjacent_find(sorted) != sorted.end()) {
    return InvalidArgument("must name one pose or more, each once");
  }
  unit.poses = std::move(poses);
  return absl::OkStatus();
}

// The roster's parser reads their keys, which are a unit's.
absl::Status CheckSheetTables(const TomlValue& value, RosterUnit&) {
  const auto is_table = [](const TomlValue& item) {
    return item.type == TomlValue::Type::kTable;
  };
  if (value.type == TomlValue::Type::kList &&
      value.items.size() <= kMaxSheetTables &&
      std::ranges::all_of(value.items, is_table)) {
    return absl::OkStatus();
  }
  return InvalidArgument("must be up to {} tables, each under [[unit.sheet]]",
                         kMaxSheetTables);
}

// A key that sets one field of the unit to what `reader` makes of `value`.
#define FIELD(name, field, ...)                          \
  RosterKey {                                            \
    name, [](const TomlValue& value, RosterUnit& unit) { \
      return Set(unit.field, __VA_ARGS__);               \
    }                                                    \
  }
// A key that an override may hold too.
#define POSE_KEY(name)                                   \
  RosterKey {                                            \
    name, [](const TomlValue& value, RosterUnit& unit) { \
      return ReadPoseKey(name, value, unit.pose);        \
    }                                                    \
  }

std::vector<RosterKey> MakeArtKeys() {
  return {
      FIELD("color", sheets.color, AsText(value)),
      FIELD("frame", sheets.frame, AsIntegerPair(value, 1, kMaxFrameSide)),
      FIELD("margin", sheets.margin, AsIntegerPair(value, 0, kMaxImageSide)),
      FIELD("spacing", sheets.spacing, AsIntegerPair(value, 0, kMaxFrameSide)),
      FIELD("layout", sheets.layout,
            AsChoice<Layout>(
                value, {"columns", "rows", "wrap", "wrap_poses", "doom"})),
      FIELD("directions", directions.count,
            AsInteger(value, 1, kMaxDirections)),
      FIELD("headings", directions.headings,
            AsList(value, AsHeading, kMaxDirections)),
      FIELD("direction_names", sheets.direction_names,
            AsList(value, AsLabel, kMaxDirections)),
      FIELD("pose_count", sheets.pose_count, AsInteger(value, 1, kMaxPoses)),
      FIELD("pose_names", sheets.pose_names, AsList(value, AsLabel, kMaxPoses)),
      FIELD("animation_names", sheets.animation_names,
            AsList(value, AsLabel, kMaxPoses)),
      FIELD("atlas", sheets.atlas, AsText(value)),
      FIELD("frame_names", sheets.frame_names, AsText(value)),
      {"sheet", CheckSheetTables},
      FIELD("starcraft", starcraft.folder, AsText(value)),
      FIELD("unit_id", starcraft.unit_id, AsInteger(value, 0, kMaxId)),
      FIELD("image_id", starcraft.image_id, AsInteger(value, 0, kMaxId)),
      FIELD("sprite", starcraft.sprite, AsText(value)),
      FIELD("part_of", parent, AsLabel(value)),
      FIELD("variant", starcraft.variant,
            AsChoice<ArtVariant>(value, {"hd", "hd2", "sd", "grp"})),
      FIELD("mod", starcraft.mod, AsText(value)),
      FIELD("skin", starcraft.skin, AsText(value)),
      FIELD("palette", starcraft.palette, AsText(value)),
  };
}

absl::StatusOr<double> AsNumberOrWord(const TomlValue& value,
                                      const Setting& setting) {
  if (setting.words.empty()) return AsNumber(value, setting.min, setting.max);
  return AsChoice<double>(value, {setting.words.begin(), setting.words.end()});
}

std::vector<RosterKey> MakeBakeKeys() {
  std::vector<RosterKey> keys = {
      FIELD("name", name, AsLabel(value)),
      FIELD("depth", sheets.depth, AsText(value)),
      FIELD("normal", sheets.normal, AsText(value)),
      FIELD("team", sheets.team, AsText(value)),
      FIELD("shadow", sheets.shadow, AsText(value)),
      {"extras", ReadExtras},
      FIELD("mirror", directions.mirror, AsBool(value)),
      FIELD("first", directions.first, AsHeading(value)),
      {"turn", ReadTurn},
      FIELD("color_key", pixels.color_keys, AsColorKeys(value)),
      FIELD("key_tolerance", pixels.key_tolerance, AsInteger(value, 0, 254)),
      FIELD("key_from_edges", pixels.key_from_edges, AsBool(value)),
      FIELD("alpha_cut", pixels.alpha_cut, AsInteger(value, 1, 255)),
      FIELD("keep_baked_shadow", pixels.keep_baked_shadow, AsBool(value)),
      {"team_indices", ReadTeamIndices},
      FIELD("team_colors", pixels.team_colors, AsList(value, AsColor, 256)),
      FIELD("invert_depth", pixels.invert_depth, AsBool(value)),
      FIELD("invert_normal_y", pixels.invert_normal_y, AsBool(value)),
      {"poses", ReadPoses},
      {"animations", ReadAnimations},
      POSE_KEY("method"),
      POSE_KEY("underside"),
      POSE_KEY("pivot"),
      POSE_KEY("skip_directions"),
      POSE_KEY("model"),
      FIELD("retouch", retouch, AsText(value)),
      FIELD("override", overrides, AsList(value, AsOverride, kMaxPoses)),
      FIELD("kind", kind,
            AsChoice<UnitKind>(value, {kKindNames.begin(), kKindNames.end()})),
      FIELD("turret", turret, AsLabel(value)),
      FIELD("turret_offsets", turret_offsets, AsText(value)),
      FIELD("tilt", tilt, AsNumber(value, 1, 89)),
      FIELD("axis_offset", axis_offset,
            AsNumber(value, -kMaxFrameSide, kMaxFrameSide)),
      FIELD("depth_zero", depth_zero, AsNumber(value, -100'000, 100'000)),
      FIELD("depth_per_pixel", depth_per_pixel, AsDepthScale(value)),
      FIELD("art_scale", art_scale, AsNumber(value, 0.01, 100)),
      {"eye_directions", ReadEyeDirections},
  };
  std::ranges::move(MakeFilmKeys(), std::back_inserter(keys));
  PoseSettings::ForEach([&](auto group, auto member, const Setting& setting) {
    if (setting.help.empty()) return;
    keys.push_back(
        {setting.name,
         [=](const TomlValue& value, RosterUnit& unit) -> absl::Status {
           auto& field = unit.settings.*group.*member;
           if constexpr (std::is_same_v<decltype(field), int&>) {
             return Set(field, AsInteger(value, setting.min, setting.max));
           } else if constexpr (std::is_same_v<decltype(field),
                                               std::optional<glm::vec2>&>) {
             return Set(field, AsIntegerPair(value, setting.min, setting.max));
           } else {
             ASSIGN_OR_RETURN(const double number,
                              AsNumberOrWord(value, setting));
             return Assign({std::string(setting.name), {number}},
                           unit.settings);
           }
         }});
  });
  return keys;
}

#undef FIELD
#undef POSE_KEY

}  // namespace

std::span<const RosterKey> ArtKeys() {
  static const auto& keys = *new auto(MakeArtKeys());
  return keys;
}

std::span<const RosterKey> BakeKeys() {
  static const auto& keys = *new auto(MakeBakeKeys());
  return keys;
}

bool IsSheetKey(std::string_view name) {
  constexpr std::string_view kNames[] = {"color",
                                         "depth",
                                         "normal",
                                         "team",
                                         "shadow",
                                         "extras",
                                         "frame",
                                         "margin",
                                         "spacing",
                                         "layout",
                                         "pose_count",
                                         "pivot",
                                         "direction_names",
                                         "pose_names",
                                         "animation_names",
                                         "atlas",
                                         "frame_names",
                                         "directions",
                                         "mirror",
                                         "first",
                                         "turn",
                                         "headings",
                                         "skip_directions",
                                         "method",
                                         "underside"};
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace eyebake
