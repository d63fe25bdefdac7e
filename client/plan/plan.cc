#include "client/plan/plan.h"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "common/status.h"
#include "common/wire/film.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "proto/batch.pb.h"
#include "proto/film.pb.h"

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

// Without what only the client needs, which would keep two people's jobs apart.
v1::UnitSpec SharedSpec(const UnitSpec& spec) {
  v1::UnitSpec message = ToProto(spec);
  for (v1::GameFile& file : *message.mutable_game_files()) file.clear_source();
  return message;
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

auto FilePart(const std::filesystem::path& path, int64_t offset, int64_t size) {
  return [=](const ByteSink& sink) -> absl::Status {
    ASSIGN_OR_RETURN(const UniqueFd file, OpenFile(path, O_RDONLY));
    return ForEachPiece(file.get(), offset, size, sink);
  };
}

}  // namespace

Plan::Plan(std::span<const PlannedUnit> units, const Outputs& outputs,
           bool for_film)
    : units_(units),
      outputs_(outputs),
      for_film_(for_film),
      request_(std::make_unique<v1::SubmitRequest>()) {
  request_->set_request_id(RandomToken());
}

Plan::~Plan() = default;

absl::Status Plan::AddBake() {
  std::map<std::string, std::pair<GameFile, std::vector<int>>> game_files;
  for (int unit = 0; unit < std::ssize(units_); ++unit) {
    if (!units_[unit].wanted) continue;
    AddAssembly(unit);
    for (const GameFile& file : units_[unit].spec.game_files) {
      auto& [first, users] = game_files[file.path];
      if (users.empty()) first = file;
      users.push_back(unit);
    }
  }
  if (!outputs_.anim) return absl::OkStatus();
  for (const auto& [path, shared] : game_files) {
    RETURN_IF_ERROR(AddGameFile(shared.first, shared.second));
  }
  return absl::OkStatus();
}

void Plan::AddPoses(int unit) {
  for (int pose = 0; pose < std::ssize(units_[unit].poses); ++pose) {
    PoseNode(unit, pose);
  }
}

void Plan::DiscardPackedArt() const {
  std::error_code ignored;
  for (const PlannedUnit& unit : units_) remove(unit.file, ignored);
}

int Plan::CalibrateNode(int index) {
  if (calibrate_nodes_.contains(index)) return calibrate_nodes_[index];
  const PlannedUnit& unit = units_[index];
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
  if (unit.turret >= 0 && !sizes.empty() && sizes[0].views <= 1) {
    Wire(node, port::kTurretCalibration, CalibrateNode(unit.turret),
         port::kCalibration, Need::kOptional);
  }
  return calibrate_nodes_[index] = Add(std::move(node));
}

int Plan::PoseNode(int index, int pose) {
  if (pose_nodes_.contains({index, pose})) return pose_nodes_[{index, pose}];
  const PlannedUnit& unit = units_[index];
  const PoseSpec& spec = unit.spec.poses[pose];
  const PoseSize& size = unit.poses[pose].size;

  v1::PoseJob job;
  *job.mutable_settings() = ToProto(spec.settings);
  if (pose == 0) AddProtos(spec.turret_offsets, job.mutable_turret_offsets());
  if (unit.wanted) {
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
  WireArt(node, std::string(port::kArt), index, pose);
  Wire(node, port::kCalibration, CalibrateNode(index), port::kCalibration,
       Need::kRequired);
  if (unit.hull >= 0 && !units_[unit.hull].poses.empty()) {
    Wire(node, port::kSeat, PoseNode(unit.hull, 0), port::kSeat,
         Need::kOptional);
  }
  return pose_nodes_[{index, pose}] = Add(std::move(node));
}

void Plan::AddAssembly(int index) {
  const PlannedUnit& unit = units_[index];
  const PlannedUnit* turret =
      outputs_.glb && unit.turret >= 0 ? &units_[unit.turret] : nullptr;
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
         PoseNode(unit.turret, pose), port::kMesh, Need::kOptional);
  }
  Add(std::move(node));
}

absl::Status Plan::AddGameFile(const GameFile& file,
                               std::span<const int> units) {
  ASSIGN_OR_RETURN(const UniqueFd original, OpenFile(file.source, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(original.get()));
  ASSIGN_OR_RETURN(const Digest digest, Digest::OfFile(original.get()));
  v1::GameFileJob job;
  *job.mutable_file() = ToProto(file);
  job.mutable_file()->clear_source();
  int64_t frame_bytes = 0;
  for (const int unit : units) {
    *job.add_units() = SharedSpec(units_[unit].spec);
    frame_bytes += EyeFrameBytes(units_[unit]);
  }
  v1::Node node =
      NewNode(v1::JOB_KIND_GAME_FILE, job, std::string(kGameFolder), file.path,
              "game file", GameFileBytes(size, frame_bytes));
  WireUpload(node, port::kOriginal, {digest, size},
             FilePart(file.source, 0, size));
  for (size_t i = 0; i < units.size(); ++i)
    WireUnit(node, port::OfUnit(i), units[i]);
  Add(std::move(node));
  return absl::OkStatus();
}

void Plan::AddShot(const FilmScript& script, std::span<const int> cast,
                   const std::string& folder) {
  v1::ShotJob job;
  // Each member's first pose stands in for any that failed.
  std::set<std::pair<int, int>> shown;
  for (int member = 0; member < std::ssize(cast); ++member) {
    job.add_poses(static_cast<int>(units_[cast[member]].poses.size()));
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
    mesh_bytes += MeshBytes(units_[cast[member]].poses.at(pose).size);
  }
  v1::Node node = NewNode(v1::JOB_KIND_SHOT, job, "film", folder, "shot",
                          ShotBytes(script, mesh_bytes));
  node.set_path_prefix(fmt::format("film/{}/", folder));
  const std::string bytes = EncodeScript(script);
  WireUpload(
      node, port::kScript, {Digest::Of(bytes), std::ssize(bytes)},
      [&script](const ByteSink& sink) { return sink(EncodeScript(script)); });
  for (const auto& [member, pose] : shown) {
    for (const std::string_view output : {port::kFacts, port::kMesh}) {
      Wire(node, port::OfUnit(member) + port::OfPose(output, pose),
           PoseNode(cast[member], pose), output, Need::kOptional);
    }
  }
  Add(std::move(node));
}

void Plan::WireUnit(v1::Node& node, const std::string& prefix, int unit) {
  for (const std::string_view output :
       {port::kCalibration, port::kCalibrationReport}) {
    Wire(node, prefix + std::string(output), CalibrateNode(unit), output,
         Need::kRequired);
  }
  for (int pose = 0; pose < std::ssize(units_[unit].poses); ++pose) {
    for (const std::string_view output : {port::kFacts, port::kFrames}) {
      Wire(node, prefix + port::OfPose(output, pose), PoseNode(unit, pose),
           output, Need::kOptional);
    }
  }
}

void Plan::WireArt(v1::Node& node, const std::string& input, int unit,
                   int pose) {
  const PackedPose& packed = units_[unit].poses[pose];
  WireUpload(node, input, packed.bundle,
             FilePart(units_[unit].file, packed.offset, packed.bundle.size));
}

void Plan::WireUpload(v1::Node& node, std::string_view input,
                      const BlobRef& blob, Reader reader) {
  v1::Node::Input& entry = *node.add_inputs();
  entry.set_name(std::string(input));
  entry.set_digest(blob.digest.hex());
  if (!digests_.insert(blob.digest).second) return;
  blobs_.push_back(blob);
  readers_.push_back(std::move(reader));
}

int Plan::Add(v1::Node node) {
  *request_->add_nodes() = std::move(node);
  return request_->nodes_size() - 1;
}

}  // namespace eyebake
