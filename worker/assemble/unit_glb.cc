#include "worker/assemble/unit_glb.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kRoot = 0;
constexpr int kTurret = 1;

int AddNode(Json node, int parent, Gltf& gltf) {
  const int index = gltf.Add("nodes", std::move(node));
  gltf.json()["nodes"][parent]["children"].push_back(index);
  return index;
}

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

// One animation of the document.
class Clip {
 public:
  Clip(const Animation& animation, Gltf& gltf)
      : animation_(animation), gltf_(gltf) {}

  // Has a key wherever the value changes, and at the end.
  void Animate(int node, const char* property,
               const std::function<glm::vec3(int pose)>& value_at) {
    std::vector<float> seconds;
    std::vector<glm::vec3> values;
    double ms = 0;
    for (size_t i = 0; i <= animation_.poses.size(); ++i) {
      const bool is_end = i == animation_.poses.size();
      const glm::vec3 value =
          is_end ? values.back() : value_at(animation_.poses[i]);
      if (i == 0 || is_end || value != values.back()) {
        seconds.push_back(static_cast<float>(ms / 1000));
        values.push_back(value);
      }
      // Key times must rise strictly.
      if (!is_end) ms += std::max(animation_.ms[i], 1);
    }
    // Most poses are hidden throughout, and share their keys.
    const bool hidden = values.size() == 2 && values[0] == glm::vec3(0);
    const int sampler = hidden && hidden_sampler_ ? *hidden_sampler_
                                                  : AddSampler(seconds, values);
    if (hidden) hidden_sampler_ = sampler;
    channels_.push_back({{"sampler", sampler},
                         {"target", {{"node", node}, {"path", property}}}});
  }

  void Finish(const std::string& name) && {
    gltf_.Add("animations", {{"name", name},
                             {"extras", {{"loop", animation_.loop}}},
                             {"samplers", std::move(samplers_)},
                             {"channels", std::move(channels_)}});
  }

 private:
  int AddSampler(const std::vector<float>& seconds,
                 const std::vector<glm::vec3>& values) {
    const int input = gltf_.AddAccessor(seconds);
    gltf_.SetRange(input, Json::array({0}), Json::array({seconds.back()}));
    samplers_.push_back({{"input", input},
                         {"output", gltf_.AddAccessor(values)},
                         {"interpolation", "STEP"}});
    return static_cast<int>(samplers_.size()) - 1;
  }

  const Animation& animation_;
  Gltf& gltf_;
  Json samplers_;
  Json channels_;
  std::optional<int> hidden_sampler_;
};

// `mounts` move the turret's node, if there are any.
absl::Status AddPart(const PosedPart& part, const std::string& prefix,
                     int parent, std::span<const glm::vec3> mounts,
                     Gltf& gltf) {
  // The first pose that has a mesh is shown at rest.
  std::optional<int> rest;
  std::vector<int> nodes;
  for (int pose = 0; pose < part.poses; ++pose) {
    ASSIGN_OR_RETURN(const Mesh mesh, part.read(pose));
    if (!rest && !mesh.indices.empty()) rest = pose;
    Json node = MeshNode(fmt::format("{}pose_{:03}", prefix, pose), mesh, gltf);
    if (rest != pose) node["scale"] = {0, 0, 0};
    nodes.push_back(AddNode(std::move(node), parent, gltf));
  }
  const auto mount = [&](int pose) { return GltfFromZUp(mounts[pose]); };
  if (!mounts.empty()) {
    const glm::vec3 at = mount(rest.value_or(0));
    gltf.json()["nodes"][kTurret]["translation"] = {at.x, at.y, at.z};
  }

  // Some engines leave a node as the last animation left it, so each animation
  // sets every pose that any of them shows.
  const std::vector<Animation> animations = AnimationsOf(part);
  std::set<int> animated = {rest.value_or(0)};
  for (const Animation& animation : animations)
    animated.insert(animation.poses.begin(), animation.poses.end());
  for (const Animation& animation : animations) {
    if (animation.poses.empty()) continue;
    Clip clip(animation, gltf);
    for (const int pose : animated) {
      clip.Animate(nodes[pose], "scale", [pose](int shown) {
        return glm::vec3(shown == pose ? 1 : 0);
      });
    }
    if (!mounts.empty()) clip.Animate(kTurret, "translation", mount);
    std::move(clip).Finish(prefix + animation.name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteUnitGlb(const UnitScene& unit, const ByteSink& sink) {
  const auto build = [&](Gltf& gltf) {
    gltf.Add("nodes", {{"name", unit.name}});
    if (!unit.mounts.empty()) AddNode({{"name", "turret"}}, kRoot, gltf);
    RETURN_IF_ERROR(AddPart(unit.body, "", kRoot, unit.mounts, gltf));
    return unit.mounts.empty()
               ? absl::OkStatus()
               : AddPart(unit.turret, "turret_", kTurret, {}, gltf);
  };
  return WriteGlb(build, sink);
}

}  // namespace eyebake
