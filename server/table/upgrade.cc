#include "server/table/upgrade.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "proto/format2.pb.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

namespace old = v1::format2;

constexpr int kPoseKind = 2;

using Values = google::protobuf::RepeatedPtrField<v1::SettingValue>;

void Add(const char* name, double number, Values& values) {
  v1::SettingValue& value = *values.Add();
  value.set_name(name);
  value.add_numbers(number);
}

void AddShape(const old::PoseSettings& settings, Values& values) {
  Add("kind", settings.kind(), values);
  Add("mirror", settings.mirror(), values);
  if (settings.has_method()) Add("method", settings.method(), values);
  if (settings.has_underside()) Add("underside", settings.underside(), values);
  Add("voxel", settings.voxel(), values);
}

void AddDraw(const old::PoseSettings& settings, Values& values) {
  Add("eye_tilt", settings.eye_tilt(), values);
  Add("eye_headings", 0, values);
  *values.rbegin()->mutable_numbers() = settings.eye_headings();
}

void UpgradeUnit(old::UnitSpec& unit) {
  for (old::UnitSpec::Pose& pose : *unit.mutable_poses()) {
    if (!pose.has_old_settings()) continue;
    AddShape(pose.old_settings(), *pose.mutable_settings());
    AddDraw(pose.old_settings(), *pose.mutable_settings());
    pose.clear_old_settings();
  }
}

void UpgradeAssembly(v1::Node& node) {
  old::AssembleJob job;
  if (!job.ParseFromString(node.settings()) || !job.has_old_outputs()) return;
  UpgradeUnit(*job.mutable_unit());
  const old::AssembleJob::Outputs& outputs = job.old_outputs();
  for (const auto& [name, wanted] : {std::pair("eye", outputs.eye()),
                                     {"glb", outputs.glb()},
                                     {"atlas", outputs.atlas()},
                                     {"report", outputs.report()}}) {
    if (wanted) job.add_outputs(name);
  }
  job.clear_old_outputs();
  node.set_settings(job.SerializeAsString());
}

void UpgradeGameFile(v1::Node& node) {
  old::GameFileJob job;
  if (!job.ParseFromString(node.settings())) return;
  for (old::UnitSpec& unit : *job.mutable_units()) UpgradeUnit(unit);
  node.set_settings(job.SerializeAsString());
}

// For one old node, the new node that gives each of its outputs; "" for the
// rest.
using NodeByOutput = std::map<std::string, int>;

// Each part keeps the whole job's estimate of memory.
NodeByOutput SplitPose(const v1::Node& pose, std::vector<v1::Node>& nodes) {
  old::PoseJob job;
  job.ParseFromString(pose.settings());
  const int model = static_cast<int>(nodes.size());
  const auto add = [&](v1::JobKind kind, const auto& settings,
                       const std::string& part,
                       std::initializer_list<const char*> inputs) {
    v1::Node& node = nodes.emplace_back(pose);
    node.set_kind(kind);
    node.set_settings(settings.SerializeAsString());
    node.set_label(pose.label() + " " + part);
    node.mutable_memory()->clear_family();
    node.mutable_memory()->clear_profile();
    if (!std::empty(inputs)) node.clear_inputs();
    for (const char* name : inputs) {
      v1::Node::Input& input = *node.add_inputs();
      input.set_name(name);
      input.mutable_output()->set_node(model);
      input.mutable_output()->set_name(name);
    }
    return static_cast<int>(nodes.size()) - 1;
  };

  v1::ReconstructJob reconstruct;
  AddShape(job.settings(), *reconstruct.mutable_settings());
  *reconstruct.mutable_turret_offsets() = job.turret_offsets();
  NodeByOutput heirs = {
      {"", add(v1::JOB_KIND_RECONSTRUCT, reconstruct, "model", {})}};
  if (job.frames()) {
    v1::DrawJob draw;
    AddDraw(job.settings(), *draw.mutable_settings());
    heirs["frames"] = add(v1::JOB_KIND_DRAW, draw, "frames", {"model"});
  }
  for (const auto& [output, wanted] : {std::pair("vdb", job.vdb()),
                                       {"vox", job.vox()},
                                       {"glb", job.glb()},
                                       {"figure", job.figure()}}) {
    if (!wanted) continue;
    v1::ExportJob settings;
    settings.set_output(output);
    Add("max_triangles", job.settings().max_triangles(),
        *settings.mutable_settings());
    // Only the last two give a mesh, and only they were asked for one.
    heirs["mesh"] =
        add(v1::JOB_KIND_EXPORT, settings, output, {"model", "facts"});
  }
  return heirs;
}

void Rewire(v1::Node& node, std::span<const NodeByOutput> heirs) {
  for (int i = 0, count = node.inputs_size(); i < count; ++i) {
    v1::Node::Input& input = *node.mutable_inputs(i);
    if (!input.has_output()) continue;
    const NodeByOutput& source = heirs[input.output().node()];
    const auto heir = source.find(input.output().name());
    input.mutable_output()->set_node(heir != source.end() ? heir->second
                                                          : source.at(""));
    if (heir == source.end() || heir->first != "frames" ||
        node.kind() != v1::JOB_KIND_ASSEMBLE)
      continue;
    // This was one of the pose's facts.
    v1::Node::Input& unseen = *node.add_inputs() = input;
    unseen.set_name("unseen" + input.name().substr(std::min(
                                   heir->first.size(), input.name().size())));
    unseen.mutable_output()->set_name("unseen");
  }
}

}  // namespace

std::vector<v1::Node> UpgradeNodes(std::vector<v1::Node> nodes) {
  std::vector<v1::Node> upgraded;
  std::vector<NodeByOutput> heirs;
  for (v1::Node& node : nodes) {
    Rewire(node, heirs);
    if (node.kind() == kPoseKind) {
      heirs.push_back(SplitPose(node, upgraded));
      continue;
    }
    if (node.kind() == v1::JOB_KIND_ASSEMBLE) UpgradeAssembly(node);
    if (node.kind() == v1::JOB_KIND_GAME_FILE) UpgradeGameFile(node);
    heirs.push_back({{"", upgraded.size()}});
    upgraded.push_back(std::move(node));
  }
  return upgraded;
}

}  // namespace eyebake
