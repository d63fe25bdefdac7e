// Makes the files that describe a whole unit, as docs/outputs.md has them. They
// are written as they are made, so the peak follows a row or a page.

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/outputs.h"
#include "common/sprite.h"
#include "common/wire/ports.h"
#include "worker/assemble/atlas.h"
#include "worker/assemble/glb/glb.h"
#include "worker/assemble/sheet.h"
#include "worker/assemble/unit_json.h"
#include "worker/io/job_io.h"

namespace eyebake {
namespace {

struct Assembly {
  absl::Status PublishSheet(const std::string& path, const FrameGrid& grid,
                            const std::string& layer) const {
    return io.Stream(path, /*published=*/true, [&](const ByteSink& sink) {
      return WriteSheet(grid, layer, sink);
    });
  }

  // Those of the eye frames' `layers` that no other output has written.
  absl::Status PublishEyeSheets(std::span<const std::string> layers) {
    if (const absl::Status fits = CheckSheetFits(eye); !fits.ok())
      return InvalidArgument("{}; {}", Message(fits), kSheetAdvice);
    for (const std::string& layer : layers) {
      if (std::ranges::count(files.eye_layers, layer) > 0) continue;
      RETURN_IF_ERROR(
          PublishSheet(fmt::format("eye/{}.png", layer), eye, layer));
      files.eye_layers.push_back(layer);
    }
    return absl::OkStatus();
  }

  const AssembleJob& job;
  JobIo& io;
  BakedUnit unit;
  FrameGrid eye;
  UnitFiles files;
};

absl::Status WriteEye(Assembly& assembly) {
  return assembly.PublishEyeSheets(assembly.eye.layers);
}

absl::Status WritePages(Assembly& assembly) {
  ASSIGN_OR_RETURN(assembly.files.members["atlas"],
                   WriteAtlas(assembly.unit.spec, assembly.eye, assembly.io));
  return absl::OkStatus();
}

absl::Status WriteReport(Assembly& assembly) {
  constexpr char kPath[] = "report/art.png";
  RETURN_IF_ERROR(assembly.PublishEyeSheets({{kColorLayer}}));
  std::set<std::string> absent = {"depth", "normal"};
  const auto read =
      [&](size_t pose,
          const LayerFilter& wanted) -> absl::StatusOr<std::vector<Frame>> {
    ASSIGN_OR_RETURN(auto frames,
                     ReadFrames(assembly.io, port::OfPose(port::kArt, pose),
                                kMaxFrameSide, wanted));
    for (const Frame& frame : frames) {
      if (!frame.depth.empty()) absent.erase("depth");
      if (!frame.normal.empty()) absent.erase("normal");
    }
    return frames;
  };
  ASSIGN_OR_RETURN(const FrameGrid art,
                   FrameGrid::Scan(assembly.unit.poses.size(), read, {},
                                   assembly.unit.calibration.axis_offset));
  // The art is only there to be compared with, so the bake stands without it.
  if (art.headings.empty()) return absl::OkStatus();
  if (const absl::Status fits = CheckSheetFits(art); !fits.ok()) {
    assembly.files.warnings.push_back("the report leaves out the art: " +
                                      Message(fits));
    return absl::OkStatus();
  }
  assembly.files.members["art"] = {{"sheet", kPath}};
  assembly.files.members["art"].update(LayoutJson(art));
  for (const std::string& layer : art.layers) {
    if (absent.contains(layer)) continue;
    assembly.files.members["art"]["layers"].push_back(layer);
    RETURN_IF_ERROR(assembly.PublishSheet(
        layer == kColorLayer ? kPath : fmt::format("report/art_{}.png", layer),
        art, layer));
  }
  return absl::OkStatus();
}

absl::Status WriteModel(Assembly& assembly) {
  constexpr char kPath[] = "unit.glb";
  const auto& [job, io, unit, eye, files] = assembly;
  RETURN_IF_ERROR(CheckAnimations(job.turret_animations, job.turret_poses));
  const auto meshes = [&io = io](std::string_view name) {
    return [&io, name](int pose) {
      return ReadGameMesh(io, port::OfPose(name, pose));
    };
  };
  const std::vector<glm::vec3> mounts = TurretMounts(unit);
  const UnitScene scene{
      unit.spec.name,
      {HasOriginAtFeet(unit.spec.camera.kind) ? GroundOf(unit) : 0,
       unit.spec.poses[0].settings.size.metre()},
      {static_cast<int>(unit.poses.size()), meshes(port::kMesh),
       unit.spec.animations},
      {job.turret_poses, meshes(port::kTurretMesh), job.turret_animations},
      mounts};
  for (int pose = 0; pose < scene.body.poses; ++pose) {
    if (!io.Has(port::OfPose(port::kMesh, pose))) continue;
    RETURN_IF_ERROR(
        io.Stream(fmt::format("pose_{:03}.glb", pose), /*published=*/true,
                  std::bind_front(WritePoseGlb, std::cref(scene), pose)));
  }
  assembly.files.members["model"] = kPath;
  return io.Stream(kPath, /*published=*/true,
                   std::bind_front(WriteUnitGlb, scene));
}

struct Assembler {
  std::string_view name;
  absl::Status (*write)(Assembly& assembly);
};

constexpr Assembler kAssemblers[] = {{"eye", WriteEye},
                                     {"glb", WriteModel},
                                     {"atlas", WritePages},
                                     {"report", WriteReport}};

}  // namespace

absl::Status Run(AssembleJob job, JobIo& io) {
  bool drawn = false;
  for (const std::string& name : job.outputs) {
    if (std::ranges::count(kAssemblers, name, &Assembler::name) == 0)
      return InvalidArgument("an output is unknown");
    drawn |= FindOutput(name)->drawn;
  }
  Assembly assembly{job, io};
  ASSIGN_OR_RETURN(assembly.unit, ReadUnit(io, "", std::move(job.unit), drawn));
  const BakedUnit& unit = assembly.unit;
  if (drawn) {
    ASSIGN_OR_RETURN(
        assembly.eye,
        FrameGrid::Scan(unit.poses.size(),
                        std::bind_front(&BakedUnit::ReadEyeFrames, &unit),
                        unit.spec.poses[0].settings.draw.eye_headings));
    assembly.files.eye = &assembly.eye;
  }
  for (const auto& [name, write] : kAssemblers) {
    if (std::ranges::count(job.outputs, name) > 0)
      RETURN_IF_ERROR(write(assembly));
  }
  return io.Publish("unit.json", UnitJson(unit, assembly.files));
}

}  // namespace eyebake
