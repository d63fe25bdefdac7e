#include "worker/io/baked_unit.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "common/names.h"
#include "common/wire/ports.h"
#include "worker/model/ground.h"

namespace eyebake {
namespace {

absl::Status CheckSpec(const UnitSpec& unit) {
  RETURN_IF_ERROR(CheckPlainText("the unit's name", unit.name, 255));
  RETURN_IF_ERROR(
      CheckAnimations(unit.animations, static_cast<int>(unit.poses.size())));
  const auto is_sound_pose = [&](const PoseSpec& pose) {
    return pose.settings.draw.eye_headings ==
           unit.poses[0].settings.draw.eye_headings;
  };
  const auto is_scale = [](int scale) {
    return scale >= 0 && scale <= 4 && scale != 3;
  };
  const auto is_sound_file = [&](const GameFile& file) {
    return is_scale(file.scale) && is_scale(file.art_scale) &&
           glm::length(glm::vec2(file.position)) <= kMaxImageSide;
  };
  if (!unit.poses.empty() && std::ranges::all_of(unit.poses, is_sound_pose) &&
      std::ranges::all_of(unit.game_files, is_sound_file))
    return absl::OkStatus();
  return InvalidArgument("the unit's poses or game files are out of range");
}

}  // namespace

absl::StatusOr<std::vector<Frame>> BakedUnit::ReadEyeFrames(
    size_t pose, const LayerFilter& wanted) const {
  const std::string input = prefix + port::OfPose(port::kFrames, pose);
  if (!io->Has(input)) return std::vector<Frame>();
  ASSIGN_OR_RETURN(std::vector<Frame> frames,
                   ReadFrames(*io, input, kMaxEyeFrameSide, wanted));
  const size_t headings = spec.poses[pose].settings.draw.eye_headings.size();
  if (frames.size() == headings) return frames;
  return InvalidArgument("pose {} has {} eye frames, not {}", pose,
                         frames.size(), headings);
}

float GroundOf(const BakedUnit& unit) {
  std::vector<PoseFacts> shown;
  for (const int pose : ShownPoses(unit.spec)) {
    if (unit.poses[pose]) shown.push_back(*unit.poses[pose]);
  }
  return UnitGround(shown);
}

absl::Status CheckAnimations(std::span<const Animation> animations, int poses) {
  if (poses < 0 || poses > kMaxPoses)
    return InvalidArgument("a unit has up to {} poses", kMaxPoses);
  for (const Animation& animation : animations) {
    const auto is_pose = [poses](int pose) {
      return pose >= 0 && pose < poses;
    };
    if (animation.poses.size() != animation.ms.size() ||
        !std::ranges::all_of(animation.poses, is_pose)) {
      return InvalidArgument(
          "animation \"{}\" must list poses below {}, and a time for each",
          animation.name, poses);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<BakedUnit> ReadUnit(const JobIo& io, const std::string& prefix,
                                   UnitSpec spec, bool drawn) {
  RETURN_IF_ERROR(CheckSpec(spec));
  BakedUnit unit{.spec = std::move(spec), .io = &io, .prefix = prefix};
  ASSIGN_OR_RETURN(
      unit.calibration,
      io.Get<Calibration>(prefix + std::string(port::kCalibration)));
  ASSIGN_OR_RETURN(unit.report,
                   io.Get<CalibrationReport>(
                       prefix + std::string(port::kCalibrationReport)));
  unit.poses.resize(unit.spec.poses.size());
  for (size_t i = 0; i < unit.poses.size(); ++i) {
    const auto input = [&](std::string_view name) {
      return prefix + port::OfPose(name, i);
    };
    if (!io.Has(input(drawn ? port::kFrames : port::kFacts))) continue;
    ASSIGN_OR_RETURN(PoseFacts facts, io.Get<PoseFacts>(input(port::kFacts)));
    unit.poses[i] = {std::move(facts)};
    if (!io.Has(input(port::kUnseen))) continue;
    ASSIGN_OR_RETURN(const Scalar unseen, io.Get<Scalar>(input(port::kUnseen)));
    unit.poses[i]->unseen = unseen.value;
  }
  return unit;
}

}  // namespace eyebake
