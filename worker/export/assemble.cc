#include "worker/export/assemble.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "common/sheet_limit.h"
#include "common/status.h"
#include "worker/export/atlas.h"
#include "worker/export/glb.h"
#include "worker/export/sheet.h"
#include "worker/export/unit_json.h"

namespace eyebake {
namespace {

using Emit = std::function<absl::Status(OutputFile)>;

FrameGrid EyeGrid(const BakedUnit& unit) {
  FrameGrid grid{.headings = unit.spec.poses[0].settings.eye_headings};
  for (const std::optional<BakedPose>& pose : unit.poses) {
    std::vector<Cutout>& row = grid.rows.emplace_back();
    if (pose) row = std::vector<Cutout>(pose->eye.begin(), pose->eye.end());
    row.resize(grid.headings.size());
  }
  return grid;
}

// A column for each heading that any pose stores. A pose that lacks it shows
// its nearest, as a game would.
FrameGrid ArtGrid(std::span<const PoseArt> art, float axis_offset) {
  std::set<Degrees> headings;
  for (const PoseArt& pose : art) {
    for (const Frame& frame : pose.frames) headings.insert(frame.heading);
  }
  FrameGrid grid{.headings = {headings.begin(), headings.end()}};
  for (const PoseArt& pose : art) {
    std::vector<Cutout>& row = grid.rows.emplace_back();
    if (pose.frames.empty()) continue;
    for (const Degrees heading : headings) {
      const auto apart = [heading](const Frame& frame) {
        return std::abs(Turn(heading, frame.heading).value());
      };
      row.emplace_back(*std::ranges::min_element(pose.frames, {}, apart),
                       axis_offset);
    }
  }
  return grid;
}

absl::Status WriteEyeFrames(const UnitParts& parts, const Emit& emit,
                            UnitFiles& files) {
  const FrameGrid eye = EyeGrid(parts.unit);
  files.eye = {eye.Cell(), eye.headings};
  if (parts.outputs.eye || parts.outputs.report) {
    if (const absl::Status fits = CheckSheetFits(eye); !fits.ok()) {
      return InvalidArgument("{}; {}", Message(fits), kSheetAdvice);
    }
    files.eye_layers = eye.Layers();
    // The report shows colour alone.
    if (!parts.outputs.eye) files.eye_layers = {kColorLayer};
  }
  for (const std::string& layer : files.eye_layers) {
    RETURN_IF_ERROR(
        emit({fmt::format("eye/{}.png", layer), EncodeSheet(eye, layer)}));
  }
  if (parts.outputs.atlas) {
    ASSIGN_OR_RETURN(files.atlas_pages, WriteAtlas(parts.unit.spec, eye, emit));
  }
  return absl::OkStatus();
}

// The art is only there to be compared with, so the bake stands without it.
absl::Status WriteArt(const UnitParts& parts, const Emit& emit,
                      UnitFiles& files) {
  const FrameGrid art =
      ArtGrid(parts.art, parts.unit.calibration.values.axis_offset);
  if (art.headings.empty()) return absl::OkStatus();
  if (const absl::Status fits = CheckSheetFits(art); !fits.ok()) {
    files.warnings.push_back("the report leaves out the art: " + Message(fits));
    return absl::OkStatus();
  }
  files.art = {art.Cell(), art.headings};
  return emit({kArtSheetPath, EncodeSheet(art, kColorLayer)});
}

absl::Status WriteModel(const UnitParts& parts, const Emit& emit,
                        UnitFiles& files) {
  const UnitSpec& spec = parts.unit.spec;
  const std::vector<glm::vec3> mounts = TurretMounts(parts.unit);
  ASSIGN_OR_RETURN(
      std::string bytes,
      EncodeUnitGlb({.name = spec.name,
                     .body = {parts.meshes, spec.animations},
                     .turret = {parts.turret_meshes, parts.turret_animations},
                     .mounts = mounts}));
  files.model = true;
  return emit({kUnitModelPath, std::move(bytes)});
}

}  // namespace

absl::Status AssembleUnit(const UnitParts& parts, const Emit& emit) {
  const Outputs& outputs = parts.outputs;
  const size_t poses = parts.unit.spec.poses.size();
  if (poses == 0 || parts.unit.poses.size() != poses ||
      (outputs.glb && parts.meshes.size() != poses)) {
    return InvalidArgument("a unit needs poses, and one result for each");
  }
  UnitFiles files;
  if (outputs.eye || outputs.report || outputs.atlas) {
    RETURN_IF_ERROR(WriteEyeFrames(parts, emit, files));
  }
  if (outputs.report) RETURN_IF_ERROR(WriteArt(parts, emit, files));
  if (outputs.glb) RETURN_IF_ERROR(WriteModel(parts, emit, files));
  return emit({"unit.json", UnitJson(parts.unit, files)});
}

}  // namespace eyebake
