#include "client/plan/planner.h"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "client/plan/sheet_estimate.h"
#include "common/sheet_limit.h"
#include "common/status.h"
#include "common/wire/film.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "proto/film.pb.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

constexpr size_t kPosesToCalibrate = 4;

enum class Need { kRequired, kOptional };

void Wire(v1::Node& node, std::string_view input_name, int source,
          std::string_view output_name, Need need) {
  v1::Node::Input& input = *node.add_inputs();
  input.set_name(std::string(input_name));
  input.mutable_output()->set_node(source);
  input.mutable_output()->set_name(std::string(output_name));
  input.set_optional(need == Need::kOptional);
}

void WireBlob(v1::Node& node, std::string_view name, const BlobRef& blob) {
  v1::Node::Input& input = *node.add_inputs();
  input.set_name(std::string(name));
  input.set_digest(blob.digest.hex());
}

// Jobs of one `sort` and about one size are a family; those of one unit among
// them are a profile.
v1::Node NewNode(v1::JobKind kind, const google::protobuf::Message& settings,
                 const std::string& unit, std::string_view task,
                 std::string_view sort, int64_t estimate_bytes) {
  v1::Node node;
  node.set_kind(kind);
  node.set_settings(settings.SerializeAsString());
  node.set_label(fmt::format("{} {}", unit, task));
  node.set_folder(unit);
  node.set_path_prefix(unit + "/");
  v1::MemoryHint& memory = *node.mutable_memory();
  memory.set_estimate_bytes(estimate_bytes);
  memory.set_family(fmt::format(
      "{} 2^{}", sort, std::bit_width(static_cast<uint64_t>(estimate_bytes))));
  memory.set_profile(fmt::format("{} {}", memory.family(), unit));
  return node;
}

// The first few of those with the most views.
std::vector<int> PosesToCalibrate(const PackedUnit& unit) {
  std::vector<int> poses(unit.poses.size());
  std::iota(poses.begin(), poses.end(), 0);
  std::ranges::stable_sort(poses, std::greater(), [&](int pose) {
    return unit.poses[pose].size.views;
  });
  poses.resize(std::min(poses.size(), kPosesToCalibrate));
  return poses;
}

bool IsResized(const GameFile& file) { return file.scale != file.art_scale; }

Plan::Source FileSource(std::string path) {
  return [path = std::move(path)](int64_t offset, int64_t size,
                                  const ByteSink& sink) -> absl::Status {
    ASSIGN_OR_RETURN(const UniqueFd file, OpenFile(path, O_RDONLY));
    return ForEachPiece(file.get(), offset, size, sink);
  };
}

}  // namespace

Planner::Planner(const PackedRoster& roster, const Outputs& outputs, Plan& plan,
                 bool for_film)
    : roster_(roster),
      outputs_(outputs),
      for_film_(for_film),
      plan_(plan),
      placed_(roster.units().size()) {}

absl::Status Planner::AddBake() {
  std::map<std::string, SharedFile> game_files;
  for (int unit = 0; unit < std::ssize(placed_); ++unit) {
    if (!roster_.units()[unit].wanted) continue;
    RETURN_IF_ERROR(Open({&unit, 1}));
    if (const absl::Status fits = CheckSheetWillFit(open_.at(unit));
        !fits.ok() && (outputs_.eye || outputs_.report)) {
      return InvalidArgument("{}; {}", Message(fits), kSheetAdvice);
    }
    AddAssembly(unit);
    if (!outputs_.anim) continue;
    const UnitSpec& spec = open_.at(unit).spec;
    if (spec.game_files.empty()) {
      warnings_.push_back(spec.name +
                          ": its art is no .anim, so none is written");
    }
    for (const GameFile& file : spec.game_files) {
      auto& [units, shares] = game_files[file.path];
      // A unit that was baked from the file itself comes before any resized
      // one.
      const auto place =
          std::ranges::count_if(shares, [&](const GameFile& other) {
            return IsResized(other) <= IsResized(file);
          });
      units.insert(units.begin() + place, unit);
      shares.insert(shares.begin() + place, file);
    }
  }
  return AddGameFiles(game_files);
}

absl::Status Planner::AddPoses(int unit) {
  RETURN_IF_ERROR(Open({&unit, 1}));
  for (int pose = 0; pose < std::ssize(open_.at(unit).poses); ++pose) {
    PoseNode(unit, pose);
  }
  return absl::OkStatus();
}

absl::Status Planner::Open(std::span<const int> units) {
  open_.clear();
  for (std::vector<int> pending(units.begin(), units.end());
       !pending.empty();) {
    const int unit = pending.back();
    pending.pop_back();
    if (unit < 0 || open_.contains(unit)) continue;
    ASSIGN_OR_RETURN(open_[unit], roster_.Load(unit));
    placed_[unit].poses.resize(open_[unit].poses.size());
    const PackedRoster::Unit& entry = roster_.units()[unit];
    pending.insert(pending.end(),
                   {entry.turret, entry.hull, entry.top, entry.body});
  }
  for (const int lender : roster_.tilt_lenders()) {
    if (placed_[lender].own_calibration || open_.contains(lender)) continue;
    ASSIGN_OR_RETURN(open_[lender], roster_.Load(lender));
    placed_[lender].poses.resize(open_[lender].poses.size());
  }
  return absl::OkStatus();
}

v1::Node Planner::NewCalibrateNode(int index) {
  const PackedUnit& unit = open_.at(index);
  const std::vector<int> poses = PosesToCalibrate(unit);
  std::vector<PoseSize> sizes;
  sizes.reserve(poses.size());
  for (const int pose : poses) sizes.push_back(unit.poses[pose].size);

  v1::CalibrateJob job;
  *job.mutable_hints() = ToProto(unit.spec.camera);
  v1::Node node = NewNode(v1::JOB_KIND_CALIBRATE, job, unit.spec.name,
                          "calibration", "calibrate", CalibrateBytes(sizes));
  for (size_t i = 0; i < poses.size(); ++i) {
    WireArt(node, port::OfPose(port::kArt, i), index, poses[i]);
  }
  return node;
}

int Planner::OwnCalibrateNode(int index) {
  std::optional<int>& placed = placed_[index].own_calibration;
  return placed ? *placed
                : placed.emplace(plan_.AddNode(NewCalibrateNode(index)));
}

// Other units pass on their rounded tilts alone, so an edit to one of them
// rarely reaches this job, and only then this unit's poses.
int Planner::CalibrateNode(int index) {
  std::optional<int>& placed = placed_[index].calibration;
  if (placed) return *placed;
  const PackedRoster::Unit& entry = roster_.units()[index];
  std::vector<std::pair<std::string, int>> lenders;
  for (const int lender : roster_.tilt_lenders()) {
    if (lender == index) continue;
    lenders.emplace_back(port::OfPose(port::kOtherTilt, lenders.size()),
                         lender);
  }
  if (entry.body >= 0) lenders.emplace_back(port::kHullTilt, entry.body);
  if (entry.top >= 0) lenders.emplace_back(port::kTurretTilt, entry.top);
  if (lenders.empty() || open_.at(index).spec.camera.tilt) {
    return placed.emplace(OwnCalibrateNode(index));
  }
  v1::Node node = NewCalibrateNode(index);
  for (const auto& [input, lender] : lenders) {
    Wire(node, input, OwnCalibrateNode(lender), port::kTilt, Need::kOptional);
  }
  if (entry.top >= 0 || std::ranges::count(roster_.tilt_lenders(), index) > 0) {
    for (const std::string_view output :
         {port::kTilt, port::kCalibration, port::kCalibrationReport}) {
      Wire(node, std::string(port::kOwn).append(output),
           OwnCalibrateNode(index), output, Need::kRequired);
    }
  }
  return placed.emplace(plan_.AddNode(node));
}

int Planner::PoseNode(int index, int pose) {
  std::optional<int>& placed = placed_[index].poses[pose];
  if (placed) return *placed;
  const PackedRoster::Unit& entry = roster_.units()[index];
  const PackedUnit& unit = open_.at(index);
  const PoseSpec& spec = unit.spec.poses[pose];
  const PoseSize& size = unit.poses[pose].size;

  v1::PoseJob job;
  *job.mutable_settings() = ToProto(spec.settings);
  if (pose == 0) AddProtos(spec.turret_offsets, job.mutable_turret_offsets());
  if (entry.wanted) {
    job.set_want_frames(outputs_.eye || outputs_.atlas || outputs_.anim ||
                        outputs_.report);
    job.set_want_figure(for_film_);
    job.set_want_vdb(outputs_.vdb);
    job.set_want_glb(outputs_.glb);
    job.set_want_vox(outputs_.vox);
  }
  const PoseWants wants{job.want_frames(), job.want_glb() || job.want_figure(),
                        job.want_vdb(), job.want_vox()};
  v1::Node node = NewNode(
      v1::JOB_KIND_POSE, job, unit.spec.name, fmt::format("pose {}", pose),
      fmt::format("pose {:d}{:d}{:d}{:d} {:d}{:d}", wants.frames, wants.mesh,
                  wants.vdb, wants.vox, size.has_depth, size.views > 1),
      PoseBytes(size, spec.settings, wants));
  node.set_path_prefix(fmt::format("{}/pose_{:03}", unit.spec.name, pose));
  WireArt(node, port::kArt, index, pose);
  Wire(node, port::kCalibration, CalibrateNode(index), port::kCalibration,
       Need::kRequired);
  if (entry.hull >= 0 && !open_.at(entry.hull).poses.empty()) {
    Wire(node, port::kSeat, PoseNode(entry.hull, 0), port::kSeat,
         Need::kOptional);
  }
  return placed.emplace(plan_.AddNode(node));
}

void Planner::AddAssembly(int index) {
  const PackedUnit& unit = open_.at(index);
  const int turret_index = roster_.units()[index].turret;
  const PackedUnit* turret =
      outputs_.glb && turret_index >= 0 ? &open_.at(turret_index) : nullptr;
  v1::AssembleJob job;
  *job.mutable_unit() = SharedSpec(unit.spec);
  *job.mutable_outputs() = ToProto(outputs_);
  if (turret != nullptr) {
    job.set_turret_poses(static_cast<int>(turret->poses.size()));
    AddProtos(turret->spec.animations, job.mutable_turret_animations());
  }
  v1::Node node =
      NewNode(v1::JOB_KIND_ASSEMBLE, job, unit.spec.name, "assembly",
              fmt::format("assemble {:d}{:d}{:d}{:d}", outputs_.eye,
                          outputs_.glb, outputs_.atlas, outputs_.report),
              AssembleBytes(unit, turret, outputs_));
  WireUnit(node, "", index);
  for (int pose = 0; pose < std::ssize(unit.poses); ++pose) {
    if (outputs_.report)
      WireArt(node, port::OfPose(port::kArt, pose), index, pose);
    if (!outputs_.glb) continue;
    Wire(node, port::OfPose(port::kMesh, pose), PoseNode(index, pose),
         port::kMesh, Need::kOptional);
  }
  for (int pose = 0; pose < job.turret_poses(); ++pose) {
    Wire(node, port::OfPose(port::kTurretMesh, pose),
         PoseNode(turret_index, pose), port::kMesh, Need::kOptional);
  }
  plan_.AddNode(node);
}

absl::Status Planner::AddGameFiles(
    const std::map<std::string, SharedFile>& files) {
  const auto is_lights = [](const SharedFile& file) {
    return file.shares[0].format == GameFile::Format::kLights;
  };
  std::map<std::string, int> nodes;
  for (const auto& [path, file] : files) {
    if (is_lights(file)) continue;
    ASSIGN_OR_RETURN(nodes[path], AddRedrawnFile(file));
  }
  for (const auto& [path, file] : files) {
    if (is_lights(file)) RETURN_IF_ERROR(AddLights(file, nodes));
  }
  return absl::OkStatus();
}

absl::StatusOr<int> Planner::AddRedrawnFile(const SharedFile& file) {
  RETURN_IF_ERROR(Open(file.units));
  v1::GameFileJob job;
  int64_t frame_bytes = 0;
  for (size_t i = 0; i < file.units.size(); ++i) {
    const PackedUnit& unit = open_.at(file.units[i]);
    *job.add_units() = SharedSpec(unit.spec);
    const int enlargement =
        std::max(file.shares[i].scale / file.shares[i].art_scale, 1);
    frame_bytes += EyeFrameBytes(unit) * enlargement * enlargement;
  }
  ASSIGN_OR_RETURN(v1::Node node,
                   NewGameFileNode(file.shares[0], job, frame_bytes));
  for (size_t i = 0; i < file.units.size(); ++i) {
    WireUnit(node, port::OfUnit(i), file.units[i]);
  }
  return plan_.AddNode(node);
}

absl::Status Planner::AddLights(const SharedFile& file,
                                const std::map<std::string, int>& anims) {
  std::map<int, int> node_of_image;
  for (const GameFile& share : file.shares) {
    node_of_image.emplace(share.image_id, anims.at(share.anim));
  }
  v1::GameFileJob job;
  for (const auto& [image, anim] : node_of_image) job.add_images(image);
  ASSIGN_OR_RETURN(v1::Node node, NewGameFileNode(file.shares[0], job, 0));
  for (int i = 0; i < job.images_size(); ++i) {
    Wire(node, port::OfPose(port::kShifts, i), node_of_image[job.images(i)],
         port::kShifts, Need::kOptional);
  }
  plan_.AddNode(node);
  return absl::OkStatus();
}

absl::StatusOr<v1::Node> Planner::NewGameFileNode(const GameFile& file,
                                                  v1::GameFileJob& job,
                                                  int64_t frame_bytes) {
  ASSIGN_OR_RETURN(const UniqueFd original, OpenFile(file.source, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(original.get()));
  ASSIGN_OR_RETURN(const Digest digest, Digest::OfFile(original.get()));
  const BlobRef blob{digest, size};
  plan_.AddBlob(blob, plan_.AddSource(FileSource(file.source)), 0);
  *job.mutable_file() = ToProto(file);
  job.mutable_file()->clear_source();
  v1::Node node =
      NewNode(v1::JOB_KIND_GAME_FILE, job, std::string(port::kGameFolder),
              file.path, "game file", GameFileBytes(size, frame_bytes));
  WireBlob(node, port::kOriginal, blob);
  return node;
}

absl::Status Planner::AddShot(const FilmScript& script,
                              std::span<const int> cast,
                              const std::string& folder) {
  RETURN_IF_ERROR(Open(cast));
  v1::ShotJob job;
  // Each member's first pose stands in for any that failed.
  std::set<std::pair<int, int>> shown;
  for (int member = 0; member < std::ssize(cast); ++member) {
    job.add_poses(static_cast<int>(open_.at(cast[member]).poses.size()));
    shown.emplace(member, 0);
  }
  for (const FilmPicture& picture : script.pictures) {
    for (const FilmActor& actor : picture.actors) {
      if (actor.unit != FilmActor::kMarker)
        shown.emplace(actor.unit, actor.pose);
    }
  }
  int64_t mesh_bytes = 0;
  for (const auto& [member, pose] : shown) {
    mesh_bytes += MeshBytes(open_.at(cast[member]).poses.at(pose).size);
  }
  v1::Node node = NewNode(v1::JOB_KIND_SHOT, job, "film", folder, "shot",
                          ShotBytes(script, mesh_bytes));
  node.set_path_prefix(fmt::format("film/{}/", folder));
  const std::string bytes = EncodeScript(script);
  const BlobRef blob{Digest::Of(bytes), std::ssize(bytes)};
  const auto encode = [&script](int64_t, int64_t, const ByteSink& sink) {
    return sink(EncodeScript(script));
  };
  plan_.AddBlob(blob, plan_.AddSource(encode), 0);
  WireBlob(node, port::kScript, blob);
  for (const auto& [member, pose] : shown) {
    for (const std::string_view output : {port::kFacts, port::kMesh}) {
      Wire(node, port::OfUnit(member) + port::OfPose(output, pose),
           PoseNode(cast[member], pose), output, Need::kOptional);
    }
  }
  plan_.AddNode(node);
  return absl::OkStatus();
}

void Planner::WireUnit(v1::Node& node, const std::string& prefix, int unit) {
  for (const std::string_view output :
       {port::kCalibration, port::kCalibrationReport}) {
    Wire(node, prefix + std::string(output), CalibrateNode(unit), output,
         Need::kRequired);
  }
  for (int pose = 0; pose < std::ssize(open_.at(unit).poses); ++pose) {
    for (const std::string_view output : {port::kFacts, port::kFrames}) {
      Wire(node, prefix + port::OfPose(output, pose), PoseNode(unit, pose),
           output, Need::kOptional);
    }
  }
}

void Planner::WireArt(v1::Node& node, std::string_view input, int unit,
                      int pose) {
  const PackedUnit& packed = open_.at(unit);
  const PackedPose& art = packed.poses[pose];
  WireBlob(node, input, art.bundle);
  Placed& placed = placed_[unit];
  // A pose's own node has brought its art.
  if (placed.poses[pose]) return;
  if (!placed.art) placed.art = plan_.AddSource(FileSource(packed.file));
  plan_.AddBlob(art.bundle, *placed.art, art.offset);
}

}  // namespace eyebake
