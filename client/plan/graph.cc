#include "client/plan/graph.h"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "client/plan/memory_hints.h"
#include "common/status.h"
#include "common/wire/jobs.h"
#include "common/wire/ports.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

// The first few of those with the most views. Of a building, the largest.
std::vector<int> PosesToCalibrate(const PackedUnit& unit) {
  constexpr size_t kMost = 4;
  std::vector<int> poses(unit.poses.size());
  std::iota(poses.begin(), poses.end(), 0);
  std::ranges::stable_sort(poses, std::greater(), [&](int pose) {
    const PoseSize& size = unit.poses[pose].size;
    return std::pair(size.views, size.views == 1 ? size.covered_pixels : 0);
  });
  poses.resize(std::min(poses.size(), kMost));
  return poses;
}

// The artist's numbers are of the finished building, which is the largest, and
// not of its scaffolding or its ruin.
ShapeSettings ShapeOf(const PackedUnit& unit, int pose) {
  ShapeSettings settings = unit.spec.poses[pose].settings.shape;
  const auto pixels = [&](const PackedPose& one) {
    return unit.poses[one.solid_of].size.covered_pixels;
  };
  if (settings.kind != UnitKind::kBuilding ||
      pixels(unit.poses[pose]) <
          pixels(*std::ranges::max_element(unit.poses, {}, pixels))) {
    settings.wall_height.reset();
    settings.footprint.reset();
    settings.roof.reset();
  }
  return settings;
}

}  // namespace

void Wire(v1::Node& node, std::string_view input, int source,
          std::string_view output, Need need) {
  v1::Node::Input& wire = *node.add_inputs();
  wire.set_name(std::string(input));
  wire.mutable_output()->set_node(source);
  wire.mutable_output()->set_name(std::string(output));
  wire.set_optional(need == Need::kOptional);
}

v1::Node NewNode(v1::JobKind kind, std::string settings,
                 const std::string& folder, std::string_view task,
                 std::string_view sort, int64_t size) {
  v1::Node node;
  node.set_kind(kind);
  node.set_settings(std::move(settings));
  node.set_label(fmt::format("{} {}", folder, task));
  node.set_folder(folder);
  node.set_path_prefix(folder + "/");
  v1::MemoryHint& memory = *node.mutable_memory();
  memory.set_family(fmt::format("{} 2^{}", sort,
                                std::bit_width(static_cast<uint64_t>(size))));
  memory.set_profile(fmt::format("{} {}", memory.family(), folder));
  return node;
}

int Graph::Add(const v1::Node& node) {
  plan_.nodes.push_back(node.SerializeAsString());
  return static_cast<int>(plan_.nodes.size()) - 1;
}

int Graph::Once(int unit, int pose, std::string task,
                const std::function<v1::Node()>& make) {
  const auto [entry, is_new] =
      added_.try_emplace({unit, pose, std::move(task)});
  if (is_new) entry->second = Add(make());
  return entry->second;
}

v1::Node Graph::NewCalibrateNode(int unit) {
  const PackedUnit& packed = roster_.units[unit];
  const std::vector<int> poses = PosesToCalibrate(packed);
  v1::Node node =
      NewNode(v1::JOB_KIND_CALIBRATE, Encode(CalibrateJob{packed.spec.camera}),
              packed.spec.name, "calibration", "calibrate",
              packed.poses[poses.at(0)].size.pixels);
  std::vector<PoseSize> sizes;
  for (const int pose : poses) {
    WireArt(node, port::OfPose(port::kArt, sizes.size()), unit, pose);
    sizes.push_back(packed.poses[pose].size);
  }
  HintCalibrate(sizes, node);
  return node;
}

int Graph::OwnCalibrate(int unit) {
  return Once(unit, 0, "own calibration",
              [&] { return NewCalibrateNode(unit); });
}

// Other units pass on their rounded tilts alone, so an edit to one of them
// rarely reaches this job, and only then this unit's poses.
int Graph::Calibrate(int unit) {
  const PackedRoster::Unit& entry = roster_.units[unit];
  std::vector<std::pair<std::string, int>> lenders;
  for (const int lender : roster_.tilt_lenders) {
    if (lender == unit) continue;
    lenders.emplace_back(port::OfPose(port::kOtherTilt, lenders.size()),
                         lender);
  }
  if (entry.body >= 0) lenders.emplace_back(port::kHullTilt, entry.body);
  if (entry.top >= 0) lenders.emplace_back(port::kTurretTilt, entry.top);
  if (lenders.empty() || entry.spec.camera.tilt) return OwnCalibrate(unit);

  return Once(unit, 0, "calibration", [&] {
    v1::Node node = NewCalibrateNode(unit);
    for (const auto& [input, lender] : lenders) {
      Wire(node, input, OwnCalibrate(lender), port::kTilt, Need::kOptional);
    }
    if (entry.top < 0 && std::ranges::count(roster_.tilt_lenders, unit) == 0)
      return node;
    for (const std::string_view output :
         {port::kTilt, port::kCalibration, port::kCalibrationReport}) {
      Wire(node, std::string(port::kOwn).append(output), OwnCalibrate(unit),
           output);
    }
    node.set_label(entry.spec.name + " settled calibration");
    if (entry.body < 0) HintSettled(node);
    return node;
  });
}

v1::Node Graph::NewPoseNode(v1::JobKind kind, std::string settings, int unit,
                            int pose, std::string_view part) const {
  const std::string& name = roster_.units[unit].spec.name;
  const PoseSize& size = roster_.units[unit].poses[pose].size;
  v1::Node node = NewNode(
      kind, std::move(settings), name, fmt::format("pose {} {}", pose, part),
      fmt::format("{} {:d}{:d}", part, size.has_depth, size.views > 1),
      size.pixels);
  node.set_path_prefix(fmt::format("{}/pose_{:03}", name, pose));
  return node;
}

int Graph::Reconstruct(int unit, int pose) {
  return Once(unit, pose, "model", [&] {
    const PackedRoster::Unit& entry = roster_.units[unit];
    const PoseSpec& spec = entry.spec.poses[pose];
    ReconstructJob job{ShapeOf(entry, pose)};
    if (pose == 0) job.turret_offsets = spec.turret_offsets;
    v1::Node node =
        NewPoseNode(v1::JOB_KIND_RECONSTRUCT, Encode(job), unit, pose, "model");
    WireArt(node, port::kArt, unit, pose);
    Wire(node, port::kCalibration, Calibrate(unit), port::kCalibration);
    if (entry.hull >= 0)
      Wire(node, port::kSeat, Reconstruct(entry.hull, 0), port::kSeat,
           Need::kOptional);
    if (entry.poses[pose].size.views == 1) WireOtherPoses(node, unit, pose);
    const bool is_corpse =
        std::ranges::count(node.inputs(), port::kTurningFacts,
                           &v1::Node::Input::name) > 0;
    HintReconstruct(entry.poses[pose].size, job.settings, is_corpse, node);
    return node;
  });
}

// What one picture cannot tell is taken from the unit's other poses.
void Graph::WireOtherPoses(v1::Node& node, int unit, int pose) {
  const std::vector<PackedPose>& poses = roster_.units[unit].poses;
  const auto turning = std::ranges::find_if(
      poses, [](const PackedPose& other) { return other.size.views > 1; });
  if (turning == poses.end()) {
    if (poses[pose].solid_of != pose)
      WireArt(node, port::kSharedArt, unit, poses[pose].solid_of);
  } else if (!poses[pose].size.has_depth) {
    Wire(node, port::kTurningFacts,
         Reconstruct(unit, static_cast<int>(turning - poses.begin())),
         port::kFacts, Need::kOptional);
  }
}

int Graph::Survey(int unit) {
  return Once(unit, 0, "survey", [&] {
    const PackedUnit& packed = roster_.units[unit];
    const std::set<int> shown = ShownPoses(packed.spec);
    const int lit = PosesToCalibrate(packed).at(0);
    const SurveyJob job{packed.spec.camera.kind,
                        static_cast<int>(shown.size())};
    v1::Node node = NewNode(v1::JOB_KIND_SURVEY, Encode(job), packed.spec.name,
                            "survey", "survey", packed.poses[lit].size.pixels);
    HintSurvey(node);
    for (size_t i = 0; const int pose : shown) {
      // A sculpted pose's cells are of the mesh, which this ground places.
      Wire(node, port::OfPose(port::kFacts, i++),
           packed.poses[pose].sculpt ? Reconstruct(unit, pose)
                                     : Retouched(unit, pose),
           port::kFacts, Need::kOptional);
    }
    Wire(node, port::kModel, Reconstruct(unit, lit), port::kModel,
         Need::kOptional);
    return node;
  });
}

v1::Node Graph::NewCorrectNode(int unit, int pose, std::string_view part,
                               Need need) {
  const PoseSettings& settings = roster_.units[unit].spec.poses[pose].settings;
  const PackedPose& packed = roster_.units[unit].poses[pose];
  CorrectJob job{{.kind = settings.shape.kind,
                  .mirror = settings.shape.mirror,
                  .voxel = settings.shape.voxel}};
  if (packed.painted) job.draw = settings.draw;
  v1::Node node =
      NewPoseNode(v1::JOB_KIND_CORRECT, Encode(job), unit, pose, part);
  HintCorrect(packed.correction_bytes, node);
  for (const std::string_view output : {port::kModel, port::kFacts})
    Wire(node, output, Reconstruct(unit, pose), output, need);
  if (packed.painted) WirePacked(node, port::kPainted, unit, *packed.painted);
  return node;
}

int Graph::Retouched(int unit, int pose) {
  if (!roster_.units[unit].poses[pose].painted) return Reconstruct(unit, pose);
  return Once(unit, pose, "retouch", [&] {
    return NewCorrectNode(unit, pose, "retouch", Need::kRequired);
  });
}

int Graph::Corrected(int unit, int pose) {
  const std::optional<PackedBlob>& sculpt =
      roster_.units[unit].poses[pose].sculpt;
  if (!sculpt) return Retouched(unit, pose);
  return Once(unit, pose, "sculpt", [&] {
    v1::Node node = NewCorrectNode(unit, pose, "sculpt", Need::kOptional);
    WirePacked(node, port::kSculpt, unit, *sculpt);
    for (const std::string_view output : {port::kOrigin, port::kLamp})
      Wire(node, output, Survey(unit), output);
    return node;
  });
}

int Graph::Draw(int unit, int pose, const DrawSettings& settings) {
  const std::string job = Encode(DrawJob{settings});
  return Once(unit, pose, job, [&] {
    v1::Node node = NewPoseNode(v1::JOB_KIND_DRAW, job, unit, pose, "frames");
    HintDraw(settings, node);
    Wire(node, port::kModel, Corrected(unit, pose), port::kModel);
    return node;
  });
}

int Graph::Export(int unit, int pose, const Output& output) {
  ExportJob job{std::string(output.name)};
  const PoseSettings& settings = roster_.units[unit].spec.poses[pose].settings;
  if (output.meshed) job.settings.max_triangles = settings.mesh.max_triangles;
  if (output.lit) job.settings.material = settings.mesh.material;
  if (output.placed) job.size = settings.size;
  return Once(unit, pose, job.output, [&] {
    v1::Node node =
        NewPoseNode(v1::JOB_KIND_EXPORT, Encode(job), unit, pose, output.name);
    HintExport(output.name, node);
    Wire(node, port::kModel, Corrected(unit, pose), port::kModel);
    Wire(node, port::kFacts, Corrected(unit, pose), port::kFacts);
    if (output.placed) Wire(node, port::kOrigin, Survey(unit), port::kOrigin);
    if (output.lit && job.settings.material == Lighting::kLit)
      Wire(node, port::kLamp, Survey(unit), port::kLamp);
    return node;
  });
}

void Graph::WireBlob(v1::Node& node, std::string_view input,
                     const BlobRef& blob,
                     std::function<absl::Status(const ByteSink&)> read) {
  v1::Node::Input& wire = *node.add_inputs();
  wire.set_name(std::string(input));
  wire.set_digest(blob.digest.hex());
  if (!brought_.insert(blob.digest).second) return;
  plan_.blobs.push_back(blob);
  plan_.readers.push_back(std::move(read));
}

void Graph::WireFile(v1::Node& node, std::string_view input,
                     const BlobRef& blob, const std::filesystem::path& file,
                     int64_t offset) {
  WireBlob(node, input, blob,
           [path = file.native(), offset,
            size = blob.size](const ByteSink& sink) -> absl::Status {
             ASSIGN_OR_RETURN(const UniqueFd open, OpenFile(path, O_RDONLY));
             return ForEachPiece(open.get(), offset, size, sink);
           });
}

void Graph::WirePacked(v1::Node& node, std::string_view input, int unit,
                       const PackedBlob& packed) {
  WireFile(node, input, packed.blob, roster_.units[unit].file, packed.offset);
}

void Graph::WireArt(v1::Node& node, std::string_view input, int unit,
                    int pose) {
  WirePacked(node, input, unit, roster_.units[unit].poses[pose].art);
}

}  // namespace eyebake
