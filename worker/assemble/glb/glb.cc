#include "worker/assemble/glb/glb.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/status.h"
#include "formats/gltf/conventions.h"
#include "worker/assemble/glb/clip.h"
#include "worker/assemble/glb/meshes.h"

namespace eyebake {
namespace {

constexpr int kRoot = 0;

// A part's own animations, or else one that runs through its poses.
std::vector<Animation> AnimationsOf(const PosedPart& part) {
  if (!part.animations.empty() || part.poses < 2)
    return {part.animations.begin(), part.animations.end()};
  Animation all{.name = "poses",
                .poses = std::vector<int>(part.poses),
                .ms = std::vector(part.poses, kDefaultPoseMs)};
  std::iota(all.poses.begin(), all.poses.end(), 0);
  return {all};
}

class UnitWriter {
 public:
  UnitWriter(const UnitScene& unit, Gltf& gltf) : unit_(unit), gltf_(gltf) {}

  absl::Status Write() && {
    gltf_.Add("nodes", {{"name", unit_.name}});
    if (!unit_.mounts.empty())
      turret_ =
          AddNode({{"name", "turret"}, {"extras", {{"turret", true}}}}, kRoot);
    RETURN_IF_ERROR(
        AddPart({unit_.body, "", unit_.name + "_", kRoot, unit_.placement}));
    if (!turret_) return absl::OkStatus();
    return AddPart({unit_.turret,
                    "turret_",
                    unit_.name + "_mounted_",
                    *turret_,
                    {0, unit_.placement.pixels_per_metre}});
  }

 private:
  struct Part {
    const PosedPart& posed;
    // Nodes and clips have the same names in every unit, for scripts. All else
    // has the unit's, since an engine may keep it in one folder with others'.
    std::string node_prefix;
    std::string asset_prefix;
    int parent;
    Placement placement;
  };

  int AddNode(Json node, int parent) {
    const int index = gltf_.Add("nodes", std::move(node));
    gltf_.json()["nodes"][parent]["children"].push_back(index);
    return index;
  }

  // The coarser levels are in a scene of their own, so that no reader draws
  // them over the finest. Blender and Godot import every scene, so their parent
  // has no size.
  int CoarseParent() {
    if (!coarse_parent_) {
      const std::string name = unit_.name + "_LODs";
      coarse_parent_ =
          gltf_.Add("nodes", {{"name", name}, {"scale", {0, 0, 0}}});
      gltf_.Add("scenes",
                {{"name", name}, {"nodes", Json::array({*coarse_parent_})}});
    }
    return *coarse_parent_;
  }

  int AddPose(const Part& part, int pose, const GameMesh& mesh, Shown shown) {
    constexpr char kLevels[] = "MSFT_lod";
    const std::string name = fmt::format("pose_{:03}", pose);
    Json node = {{"name", part.node_prefix + name},
                 {"extras", {{"pose", pose}}}};
    if (mesh.levels.empty()) return AddNode(std::move(node), part.parent);
    const PoseMaterials materials =
        AddMaterials(part.asset_prefix + name, mesh, gltf_);
    for (size_t level = 0; level < mesh.levels.size(); ++level) {
      const std::string own =
          fmt::format("{}{}{}", name, gltf_name::kLevel, level);
      const int index = AddMesh(part.asset_prefix + own, mesh.levels[level],
                                materials, part.placement, shown, gltf_);
      if (level == 0) {
        node["mesh"] = index;
        continue;
      }
      Json extras = {{"pose", pose}, {"lod", level}};
      if (part.parent != kRoot) extras["turret"] = true;
      node["extensions"][kLevels]["ids"].push_back(
          AddNode({{"name", part.node_prefix + own},
                   {"mesh", index},
                   {"extras", std::move(extras)}},
                  CoarseParent()));
      gltf_.Use(kLevels);
    }
    return AddNode(std::move(node), part.parent);
  }

  void AddCollision(const Part& part, int pose, const GameMesh& mesh) {
    const std::optional<int> index = AddCollisionMesh(
        part.asset_prefix + "collision", mesh.levels[0], part.placement, gltf_);
    if (!index) return;
    AddNode({{"name",
              fmt::format("{}{}pose_{:03}_00{}", gltf_name::kCollisionPrefix,
                          part.node_prefix, pose, gltf_name::kCollisionSuffix)},
             {"mesh", *index},
             {"extras", {{"collision", true}}}},
            part.parent);
  }

  absl::Status AddPart(const Part& part) {
    const std::vector<Animation> animations = AnimationsOf(part.posed);
    // The first pose that has a mesh is shown at rest.
    std::optional<int> rest;
    std::map<int, int> node_of_pose;
    for (int pose = 0; pose < part.posed.poses; ++pose) {
      ASSIGN_OR_RETURN(const GameMesh mesh, part.posed.read(pose));
      const Shown shown = animations.empty() ? Shown::kAlways
                          : rest             ? Shown::kWhenAnimated
                                             : Shown::kAtRest;
      const int node = AddPose(part, pose, mesh, shown);
      if (mesh.levels.empty()) continue;
      node_of_pose[pose] = node;
      if (rest) continue;
      rest = pose;
      AddCollision(part, pose, mesh);
    }
    const bool carries = part.parent == kRoot && turret_;
    const auto mount = [&](int pose) {
      return ModelFromUnit(unit_.placement.InMetres(unit_.mounts[pose]));
    };
    if (carries) {
      const glm::vec3 at = mount(rest.value_or(0));
      gltf_.json()["nodes"][*turret_]["translation"] = {at.x, at.y, at.z};
    }
    // A track that holds the turret in place would also undo its aim, in Godot.
    const bool moves =
        carries && std::ranges::count(unit_.mounts, unit_.mounts[0]) <
                       std::ssize(unit_.mounts);

    // Some engines leave a node as the last animation left it, so each
    // animation sets every pose that any of them shows.
    std::set<int> animated = {rest.value_or(0)};
    for (const Animation& animation : animations)
      animated.insert(animation.poses.begin(), animation.poses.end());
    for (const Animation& animation : animations) {
      if (animation.poses.empty()) continue;
      Clip clip(animation, gltf_);
      for (const auto& [pose, node] : node_of_pose) {
        if (animated.contains(pose)) clip.ShowAt(node, pose);
      }
      if (moves) clip.Move(*turret_, mount);
      std::move(clip).Finish(part.node_prefix);
    }
    return absl::OkStatus();
  }

  const UnitScene& unit_;
  Gltf& gltf_;
  std::optional<int> turret_;
  std::optional<int> coarse_parent_;
};

}  // namespace

absl::Status WritePoseGlb(const UnitScene& unit, int pose,
                          const ByteSink& sink) {
  ASSIGN_OR_RETURN(const GameMesh mesh, unit.body.read(pose));
  const std::string name = fmt::format("{}_pose_{:03}", unit.name, pose);
  const auto build = [&](Gltf& gltf) {
    Json node = {{"name", "pose"}};
    if (!mesh.levels.empty()) {
      node["mesh"] =
          AddMesh(name, mesh.levels[0], AddMaterials(name, mesh, gltf),
                  unit.placement, Shown::kAlways, gltf);
    }
    gltf.Add("nodes", std::move(node));
    return absl::OkStatus();
  };
  return WriteGlb(build, sink);
}

absl::Status WriteUnitGlb(const UnitScene& unit, const ByteSink& sink) {
  return WriteGlb([&](Gltf& gltf) { return UnitWriter(unit, gltf).Write(); },
                  sink);
}

}  // namespace eyebake
