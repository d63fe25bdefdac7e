#include "worker/export/game/game_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "common/formats/anim_assumptions.h"
#include "common/formats/anim_sprite.h"
#include "common/formats/frame_sets.h"
#include "common/formats/lo.h"
#include "common/status.h"
#include "worker/bake/turret.h"

namespace eyebake {
namespace {

// A frame of the game's file, and the baked pose that gives it.
struct Source {
  const BakedUnit* unit;
  size_t pose;
  Degrees heading;
};

// By frame number.
using Sources = std::map<int, Source>;

void AddSources(const BakedUnit& unit, Sources& sources) {
  for (size_t pose = 0; pose < unit.poses.size(); ++pose) {
    if (!unit.poses[pose]) continue;
    const PoseSpec& spec = unit.spec.poses[pose];
    for (int i = 0; i < (spec.settings.mirror ? kSetDirections : 1); ++i) {
      sources.emplace(spec.source_frame + i,
                      Source{&unit, pose, SetHeading(i)});
    }
  }
}

// "0-16, 34".
std::string FramesWithout(const Sources& sources, int count) {
  std::vector<std::string> ranges;
  for (int first = 0; first < count; ++first) {
    if (sources.contains(first)) continue;
    int last = first;
    while (last + 1 < count && !sources.contains(last + 1)) ++last;
    ranges.push_back(first == last ? fmt::to_string(first)
                                   : fmt::format("{}-{}", first, last));
    first = last;
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

// Spreads the eye frames' depth over the file's 8 bits, at the art's own scale
// if that holds it.
void RecodeDepth(const std::optional<DepthCode>& art_code,
                 std::map<int, Frame>& frames) {
  const auto nearness = [](uint16_t level) {
    return (static_cast<float>(level) - kEyeDepthZero) / kEyeDepthPerPixel;
  };
  float reach = 1;
  for (const auto& [number, frame] : frames) {
    for (const uint16_t level : frame.depth.pixels()) {
      if (level != 0) reach = std::max(reach, std::abs(nearness(level)));
    }
  }
  const float per_pixel =
      std::min(std::abs(art_code.value_or(DepthCode{}).per_pixel),
               (assumed::kWrittenDepthZero - 1) / reach);
  for (auto& [number, frame] : frames) {
    for (uint16_t& level : frame.depth.pixels()) {
      if (level == 0) continue;
      level = 257 * std::lround(assumed::kWrittenDepthZero +
                                nearness(level) * per_pixel);
    }
  }
}

class AnimRewriter {
 public:
  explicit AnimRewriter(std::string_view original)
      : result_{std::string(original)} {}

  absl::Status RewriteImage(int image_id, const Sources& sources) {
    ASSIGN_OR_RETURN(const AnimFile file, ParseAnim(result_.bytes));
    const std::optional<int> entry = file.EntryOf(image_id);
    if (!entry) return InvalidArgument("it has no image {}", image_id);
    ASSIGN_OR_RETURN(AnimSprite sprite, AnimSprite::Open(file, *entry));
    const int count = static_cast<int>(sprite.frames().size());
    if (const std::string kept = FramesWithout(sources, count); !kept.empty()) {
      result_.warnings.push_back(fmt::format(
          "frames {} of image {} were not baked, and keep their original art",
          kept, image_id));
    }
    if (sources.empty()) return absl::OkStatus();
    if (sources.begin()->first < 0 || sources.rbegin()->first >= count) {
      return InvalidArgument("image {} has {} frames, fewer than were baked",
                             image_id, count);
    }
    std::map<int, Frame> frames;
    for (const auto& [number, source] : sources) {
      ASSIGN_OR_RETURN(frames[number], EyeFrame(source));
    }
    const BakedUnit& first = *sources.begin()->second.unit;
    RecodeDepth(first.calibration.values.depth_code, frames);
    RETURN_IF_ERROR(sprite.ReplaceFrames(
        frames, assumed::StatesCanvas(sprite.canvas())
                    ? assumed::UnitPosition(sprite.canvas())
                    : glm::ivec2(first.spec.source_pivot)));
    result_.bytes = sprite.WriteInto(file, *entry);
    return absl::OkStatus();
  }

  RewrittenFile Finish() && { return std::move(result_); }

 private:
  absl::StatusOr<Frame> EyeFrame(const Source& source) {
    const std::vector<Frame>& eye = source.unit->poses[source.pose]->eye;
    const std::vector<Degrees>& headings =
        source.unit->spec.poses[source.pose].settings.eye_headings;
    if (eye.empty() || eye.size() != headings.size()) {
      return FailedPrecondition("{} was baked without eye frames",
                                source.unit->spec.name);
    }
    const auto miss = [&](Degrees heading) {
      return std::abs(Turn(heading, source.heading).value());
    };
    const auto nearest = std::ranges::min_element(headings, {}, miss);
    const std::string warning = fmt::format(
        "{} has no eye frame for some of the game's directions, which take the "
        "nearest; leave `eye_directions` at 32",
        source.unit->spec.name);
    if (miss(*nearest) > 0 &&
        std::ranges::count(result_.warnings, warning) == 0) {
      result_.warnings.push_back(warning);
    }
    return eye[nearest - headings.begin()];
  }

  RewrittenFile result_;
};

absl::StatusOr<RewrittenFile> RewriteAnim(const GameFile& file,
                                          std::string_view original,
                                          std::span<const BakedUnit> units) {
  std::map<int, Sources> images;
  for (const BakedUnit& unit : units) {
    for (const GameFile& own : unit.spec.game_files) {
      if (own.path == file.path) AddSources(unit, images[own.image_id]);
    }
  }
  AnimRewriter rewriter(original);
  for (const auto& [image_id, sources] : images) {
    RETURN_IF_ERROR(rewriter.RewriteImage(image_id, sources));
  }
  return std::move(rewriter).Finish();
}

// A frame that keeps its original art keeps its point too.
absl::StatusOr<RewrittenFile> RewriteTurretOffsets(
    std::string_view original, std::span<const BakedUnit> units) {
  constexpr float kReach = 126;
  ASSIGN_OR_RETURN(OverlayPoints points, ParseLo(original));
  Sources sources;
  for (const BakedUnit& unit : units) AddSources(unit, sources);
  for (const auto& [number, source] : sources) {
    if (number < 0 || number >= std::ssize(points)) continue;
    const BakedUnit& unit = *source.unit;
    const PoseSpec& pose = unit.spec.poses[source.pose];
    const glm::vec3 mount =
        FitMount(pose.turret_offsets, unit.calibration.values.tilt);
    const glm::vec2 seen =
        Camera(source.heading, pose.settings.eye_tilt).FrameFromUnit(mount);
    points[number].front() =
        glm::round(glm::clamp(seen / unit.spec.art_scale, -kReach, kReach));
  }
  return RewrittenFile{WriteLo(points)};
}

}  // namespace

absl::StatusOr<RewrittenFile> RewriteGameFile(
    const GameFile& file, std::string_view original,
    std::span<const BakedUnit> units) {
  absl::StatusOr<RewrittenFile> result =
      file.format == GameFile::Format::kAnim
          ? RewriteAnim(file, original, units)
          : RewriteTurretOffsets(original, units);
  if (!result.ok()) return Annotate(result.status(), file.path);
  return result;
}

}  // namespace eyebake
