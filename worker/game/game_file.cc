#include "worker/game/game_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "common/status.h"
#include "formats/anim.h"
#include "formats/anim_assumptions.h"
#include "formats/anim_sprite.h"
#include "formats/lit.h"
#include "formats/lo.h"
#include "worker/game/resize.h"
#include "worker/model/mount.h"
#include "worker/model/pixels.h"
#include "worker/views/depth_layer.h"

namespace eyebake {
namespace {

// Which baked pose gives a frame of one of the game's images.
struct FrameSource {
  const PoseSpec& spec() const { return unit->spec.poses[pose]; }

  const BakedUnit* unit;
  size_t pose;
  Degrees heading;
};

// By frame number.
using FrameSources = std::map<int, FrameSource>;

// Adds the frames that `unit` baked, but for those that have a source.
void AddSources(const BakedUnit& unit, FrameSources& sources) {
  for (size_t pose = 0; pose < unit.poses.size(); ++pose) {
    if (!unit.poses[pose]) continue;
    const PoseSpec& spec = unit.spec.poses[pose];
    for (int i = 0; i < (spec.settings.shape.mirror ? kSetDirections : 1);
         ++i) {
      sources.emplace(spec.source_frame + i,
                      FrameSource{&unit, pose, SetHeading(i)});
    }
  }
}

// Those of `count` frames that have no source, as in "0-16, 34".
std::string FramesWithout(const FrameSources& sources, int count) {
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

// The median of a sprite's depth levels; 0 if it has none.
float UsualLevel(const AnimSprite& sprite) {
  std::vector<uint16_t> levels;
  for (int number = 0; number < sprite.frame_count(); ++number) {
    const Frame frame = sprite.ReadFrame(number, {0, 0});
    ForEachPixel(frame.depth, [&](int x, int y) {
      if (frame.depth(x, y) != 0 && IsSolid(frame.color(x, y))) {
        levels.push_back(frame.depth(x, y));
      }
    });
    if (!levels.empty()) return DepthLevel(Quantile(levels, 0.5));
  }
  return 0;
}

// The game's lighting reads a level as it stands, so the art's own zero and
// scale are kept, and what passes the ends of the range is clipped.
void RecodeDepth(DepthCode code, float gamma, Frame& frame) {
  for (uint16_t& level : frame.depth.pixels()) {
    if (level == 0) continue;
    const float w = DepthOfPixel(level, kEyeDepthPerPixel);
    level = static_cast<uint16_t>(
        257 * glm::clamp(code.zero - w * code.per_pixel, 0.01F, 255.0F));
  }
  ApplyGamma(1 / gamma, frame.depth);
  for (uint16_t& level : frame.depth.pixels()) {
    if (level == 0) continue;
    level = 257 * std::max<uint8_t>(ToByte(DepthLevel(level)), 1);
  }
}

// One image of the file, and what was baked for it.
struct BakedImage {
  // As the first of its units describes it.
  GameFile file;
  FrameSources sources;
};

class AnimRewriter {
 public:
  explicit AnimRewriter(std::string_view original)
      : result_{std::string(original)} {}

  absl::Status Rewrite(BakedImage image) {
    const int id = image.file.image_id;
    ASSIGN_OR_RETURN(AnimFile file, ParseAnim(result_.bytes));
    // The batches of a job table of format 1 state none.
    if (image.file.scale == 0)
      image.file.scale = image.file.art_scale = file.scale;
    const std::optional<int> entry = file.EntryOf(id);
    if (!entry) return InvalidArgument("it has no image {}", id);
    ASSIGN_OR_RETURN(AnimSprite sprite, AnimSprite::Open(file, *entry));
    RETURN_IF_ERROR(CheckFrames(image, sprite.frame_count()));
    ASSIGN_OR_RETURN(auto frames, BakedFrames(image, sprite));

    const std::vector<glm::ivec2> old_corners = sprite.Corners();
    if (file.scale != image.file.scale) {
      const glm::vec2 position = assumed::UnitPosition(sprite.canvas());
      for (int number = 0; number < sprite.frame_count(); ++number) {
        if (frames.contains(number)) continue;
        frames[number] = Resized(sprite.ReadFrame(number, position), file.scale,
                                 image.file.scale);
      }
      sprite.SwitchScale(file.scale = image.file.scale);
    }
    if (frames.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(sprite.ReplaceFrames(frames, image.file.position));
    result_.bytes = sprite.WriteInto(file, *entry);
    result_.shifts = sprite.Corners();
    std::ranges::transform(old_corners, result_.shifts, result_.shifts.begin(),
                           std::minus());
    return absl::OkStatus();
  }

  RewrittenFile Finish() && { return std::move(result_); }

 private:
  void WarnOnce(std::string warning) {
    if (std::ranges::count(result_.warnings, warning) > 0) return;
    result_.warnings.push_back(std::move(warning));
  }

  absl::Status CheckFrames(const BakedImage& image, int count) {
    const FrameSources& sources = image.sources;
    if (!sources.empty() &&
        (sources.begin()->first < 0 || sources.rbegin()->first >= count)) {
      return InvalidArgument("image {} has {} frames, fewer than were baked",
                             image.file.image_id, count);
    }
    if (const std::string kept = FramesWithout(sources, count); !kept.empty()) {
      WarnOnce(fmt::format(
          "frames {} of image {} were not baked, and keep their original art",
          kept, image.file.image_id));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::map<int, Frame>> BakedFrames(const BakedImage& image,
                                                   const AnimSprite& original) {
    std::map<int, Frame> frames;
    const DepthCode stand_in{.zero = UsualLevel(original)};
    for (const auto& [number, source] : image.sources) {
      ASSIGN_OR_RETURN(Frame frame, EyeFrame(source));
      const Calibration& art = source.unit->calibration;
      if (!art.depth_code && stand_in.zero == 0) frame.depth = {};
      RecodeDepth(art.depth_code.value_or(stand_in), art.depth_gamma, frame);
      frames[number] =
          Resized(std::move(frame), image.file.art_scale, image.file.scale);
    }
    return frames;
  }

  absl::StatusOr<Frame> EyeFrame(const FrameSource& source) {
    if (const std::pair pose(source.unit, source.pose);
        std::exchange(held_pose_, pose) != pose) {
      ASSIGN_OR_RETURN(held_frames_, source.unit->ReadEyeFrames(source.pose));
    }
    const std::vector<Degrees>& headings =
        source.spec().settings.draw.eye_headings;
    if (held_frames_.empty())
      return InvalidArgument("{} was baked without eye frames",
                             source.unit->spec.name);
    const auto miss = [&](Degrees heading) {
      return Apart(heading, source.heading);
    };
    const auto nearest = std::ranges::min_element(headings, {}, miss);
    if (miss(*nearest) > 0) {
      WarnOnce(fmt::format(
          "{} has no eye frame for some of the game's directions, which take "
          "the nearest; leave `eye_directions` at 32",
          source.unit->spec.name));
    }
    return held_frames_[nearest - headings.begin()];
  }

  RewrittenFile result_;
  std::pair<const BakedUnit*, size_t> held_pose_;
  std::vector<Frame> held_frames_;
};

// `original` may be the file of the other of HD and HD2.
absl::StatusOr<RewrittenFile> RewriteAnim(const GameFile& file,
                                          std::string_view original,
                                          std::span<const BakedUnit> units) {
  std::map<int, BakedImage> images;
  for (const BakedUnit& unit : units) {
    for (const GameFile& own : unit.spec.game_files) {
      if (own.path != file.path) continue;
      BakedImage& image = images.try_emplace(own.image_id, own).first->second;
      if (own.art_scale == image.file.art_scale)
        AddSources(unit, image.sources);
    }
  }
  AnimRewriter rewriter(original);
  for (const auto& [id, image] : images)
    RETURN_IF_ERROR(rewriter.Rewrite(image));
  return std::move(rewriter).Finish();
}

// One file of offsets serves every variant of every unit that uses it.
std::vector<std::string> WhomOffsetsFail(std::span<const BakedUnit> units) {
  std::vector<std::string> warnings;
  const UnitSpec& first = units.front().spec;
  for (const BakedUnit& unit : units) {
    const UnitSpec& spec = unit.spec;
    if (spec.poses[0].settings.draw.eye_tilt !=
        first.poses[0].settings.draw.eye_tilt) {
      warnings.push_back(fmt::format(
          "{} and {} share these offsets, which suit only {}; give both one "
          "`eye_tilt`",
          first.name, spec.name, first.name));
    }
    if (std::ranges::none_of(spec.game_files, [](const GameFile& file) {
          return file.format == GameFile::Format::kAnim && file.scale > 1;
        })) {
      warnings.push_back(fmt::format(
          "only the SD art of {} is rewritten, but these offsets move its "
          "turret in HD too; bake it from the HD art to rewrite all three",
          spec.name));
    }
  }
  return warnings;
}

// A frame that keeps its original art keeps its point too.
absl::StatusOr<RewrittenFile> RewriteTurretOffsets(
    std::string_view original, std::span<const BakedUnit> units) {
  constexpr float kReach = 126;
  ASSIGN_OR_RETURN(OverlayPoints points, ParseLo(original));
  FrameSources sources;
  for (const BakedUnit& unit : units) AddSources(unit, sources);
  for (const auto& [number, source] : sources) {
    if (number < 0 || number >= std::ssize(points)) continue;
    const BakedUnit& unit = *source.unit;
    const PoseSpec& pose = source.spec();
    const glm::vec3 mount =
        FitMount(pose.turret_offsets, unit.calibration.tilt);
    const glm::vec2 seen = Camera(source.heading, pose.settings.draw.eye_tilt)
                               .FrameFromUnit(mount);
    points[number].front() =
        glm::round(glm::clamp(seen / unit.spec.art_scale, -kReach, kReach));
  }
  return RewrittenFile{WriteLo(points), WhomOffsetsFail(units)};
}

}  // namespace

absl::StatusOr<RewrittenFile> RewriteGameFile(
    const GameFile& file, std::string_view original,
    std::span<const BakedUnit> units) {
  if (units.empty()) return InvalidArgument("{}: no unit uses it", file.path);
  absl::StatusOr<RewrittenFile> result =
      file.format == GameFile::Format::kAnim
          ? RewriteAnim(file, original, units)
          : RewriteTurretOffsets(original, units);
  if (!result.ok()) return Annotate(result.status(), file.path);
  return result;
}

absl::StatusOr<std::string> ShiftLights(
    std::string_view original, const std::map<int, FrameShifts>& images) {
  ASSIGN_OR_RETURN(Lights lights, ParseLit(original));
  for (const auto& [image, shifts] : images) {
    if (image < 0 || image >= std::ssize(lights)) continue;
    for (size_t i = 0; i < std::min(shifts.size(), lights[image].size()); ++i) {
      if (lights[image][i] != Light()) lights[image][i].at += shifts[i];
    }
  }
  return WriteLit(lights);
}

}  // namespace eyebake
