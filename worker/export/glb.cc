#include "worker/export/glb.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "common/png.h"
#include "common/status.h"
#include "common/stopwatch.h"

namespace eyebake {
namespace {

constexpr char kUnlit[] = "KHR_materials_unlit";
// The file is one blob, of at most 2 GiB, and its JSON needs room too.
constexpr size_t kMaxBufferBytes = size_t{2000} << 20;
constexpr int kDefaultPoseMs = 100;
constexpr int kNoTarget = 0;

glm::vec3 GltfFromUnit(glm::vec3 v) { return {v.x, v.z, 0 - v.y}; }

std::vector<double> Numbers(glm::vec3 v) { return {v.x, v.y, v.z}; }

template <typename T>
int Append(T item, std::vector<T>& items) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

// A value for each moment of an animation, held until the next.
struct Track {
  int node = 0;
  const char* property = "";
  std::vector<glm::vec3> values;
};

class GlbWriter {
 public:
  static constexpr int kRoot = 0;

  explicit GlbWriter(const std::string& name) {
    model_.asset.version = "2.0";
    model_.asset.generator = "eyebake";
    model_.nodes.emplace_back().name = name;
    model_.scenes.emplace_back().nodes = {kRoot};
    model_.defaultScene = 0;
  }

  tinygltf::Node& node(int index) { return model_.nodes[index]; }

  int AddNode(std::string name, int parent) {
    const int index = Append({}, model_.nodes);
    node(index).name = std::move(name);
    node(parent).children.push_back(index);
    return index;
  }

  void SetMesh(int index, const Mesh& mesh) {
    if (mesh.indices.empty()) return;
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes = AddVertices(mesh.vertices);
    primitive.indices = AddIndices(mesh);
    primitive.material = AddMaterial(node(index).name, mesh);
    node(index).mesh = Append({}, model_.meshes);
    model_.meshes.back().name = node(index).name;
    model_.meshes.back().primitives = {primitive};
  }

  void AddAnimation(const std::string& name, bool loop,
                    const std::vector<float>& seconds,
                    std::span<const Track> tracks) {
    tinygltf::Animation animation;
    animation.name = name;
    animation.extras = Object("loop", tinygltf::Value(loop));
    tinygltf::AnimationSampler sampler;
    sampler.interpolation = "STEP";
    sampler.input = AddAccessor(seconds, TINYGLTF_TYPE_SCALAR, kNoTarget);
    model_.accessors.back().minValues = {seconds.front()};
    model_.accessors.back().maxValues = {seconds.back()};
    // Most poses are hidden throughout, and share their values.
    std::vector<const Track*> distinct;
    for (const Track& track : tracks) {
      const auto same =
          std::ranges::find(distinct, track.values, &Track::values);
      tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
      channel.sampler = static_cast<int>(same - distinct.begin());
      channel.target_node = track.node;
      channel.target_path = track.property;
      if (same != distinct.end()) continue;
      distinct.push_back(&track);
      sampler.output = AddAccessor(track.values, TINYGLTF_TYPE_VEC3, kNoTarget);
      animation.samplers.push_back(sampler);
    }
    model_.animations.push_back(std::move(animation));
  }

  absl::StatusOr<std::string> Finish() && {
    if (buffer_.size() > kMaxBufferBytes) {
      return InvalidArgument(
          "the model would take {} MiB, and a .glb holds at most {}; bake "
          "fewer poses, or leave glb out of --outputs",
          buffer_.size() >> 20, kMaxBufferBytes >> 20);
    }
    if (!buffer_.empty())
      model_.buffers.emplace_back().data = std::move(buffer_);
    tinygltf::TinyGLTF library;
    library.SetImageWriter(nullptr, nullptr);
    std::ostringstream bytes;
    if (!library.WriteGltfSceneToStream(&model_, bytes, /*prettyPrint=*/false,
                                        /*writeBinary=*/true)) {
      return ResourceExhausted("out of memory while writing a .glb");
    }
    return std::move(bytes).str();
  }

 private:
  static tinygltf::Value Object(const char* key, tinygltf::Value value) {
    return tinygltf::Value(tinygltf::Value::Object{{key, std::move(value)}});
  }

  template <typename Items>
  int AddView(const Items& items, int target) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = buffer_.size();
    view.byteLength = std::span(items).size_bytes();
    view.target = target;
    buffer_.insert(buffer_.end(), bytes, bytes + view.byteLength);
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    return Append(std::move(view), model_.bufferViews);
  }

  template <typename T>
  int AddAccessor(const std::vector<T>& items, int type, int target,
                  int component = TINYGLTF_COMPONENT_TYPE_FLOAT) {
    tinygltf::Accessor accessor;
    accessor.bufferView = AddView(items, target);
    accessor.componentType = component;
    accessor.type = type;
    accessor.count = items.size();
    return Append(std::move(accessor), model_.accessors);
  }

  std::map<std::string, int> AddVertices(
      const std::vector<Mesh::Vertex>& vertices) {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    for (const Mesh::Vertex& vertex : vertices) {
      positions.push_back(GltfFromUnit(vertex.position));
      normals.push_back(GltfFromUnit(vertex.normal));
      uvs.push_back(vertex.uv);
      low = glm::min(low, positions.back());
      high = glm::max(high, positions.back());
    }
    constexpr int kTarget = TINYGLTF_TARGET_ARRAY_BUFFER;
    const int position = AddAccessor(positions, TINYGLTF_TYPE_VEC3, kTarget);
    model_.accessors.back().minValues = Numbers(low);
    model_.accessors.back().maxValues = Numbers(high);
    return {{"POSITION", position},
            {"NORMAL", AddAccessor(normals, TINYGLTF_TYPE_VEC3, kTarget)},
            {"TEXCOORD_0", AddAccessor(uvs, TINYGLTF_TYPE_VEC2, kTarget)}};
  }

  int AddIndices(const Mesh& mesh) {
    constexpr int kTarget = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
    if (mesh.vertices.size() >= std::numeric_limits<uint16_t>::max()) {
      return AddAccessor(mesh.indices, TINYGLTF_TYPE_SCALAR, kTarget,
                         TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    }
    return AddAccessor(
        std::vector<uint16_t>(mesh.indices.begin(), mesh.indices.end()),
        TINYGLTF_TYPE_SCALAR, kTarget, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
  }

  int AddTexture(std::string name, const std::string& png) {
    if (model_.samplers.empty()) {
      tinygltf::Sampler& sampler = model_.samplers.emplace_back();
      sampler.minFilter = sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
      sampler.wrapS = sampler.wrapT = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
    }
    tinygltf::Image image;
    image.name = std::move(name);
    image.mimeType = "image/png";
    image.bufferView = AddView(png, kNoTarget);
    tinygltf::Texture texture;
    texture.sampler = 0;
    texture.source = Append(std::move(image), model_.images);
    return Append(std::move(texture), model_.textures);
  }

  int AddMaterial(const std::string& name, const Mesh& mesh) {
    tinygltf::Material material;
    material.name = name;
    material.extensions[kUnlit] = tinygltf::Value(tinygltf::Value::Object());
    model_.extensionsUsed = {kUnlit};
    // For readers that do not know that extension.
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.baseColorTexture.index =
        AddTexture(name, EncodePng(mesh.texture));
    if (!mesh.team.empty()) {
      const int team = AddTexture(name + "_team", EncodePng(mesh.team));
      material.extras = Object("teamTexture", tinygltf::Value(team));
    }
    return Append(std::move(material), model_.materials);
  }

  tinygltf::Model model_;
  std::vector<uint8_t> buffer_;
};

// A part's own animations, or else one that runs through its poses.
std::vector<Animation> AnimationsOf(const PosedPart& part) {
  if (!part.animations.empty() || part.meshes.size() < 2) {
    return {part.animations.begin(), part.animations.end()};
  }
  Animation all{.name = "poses",
                .poses = std::vector<int>(part.meshes.size()),
                .ms = std::vector(part.meshes.size(), kDefaultPoseMs)};
  std::iota(all.poses.begin(), all.poses.end(), 0);
  return {all};
}

// When each pose begins, and when the last one ends.
std::vector<float> KeySeconds(const Animation& animation) {
  std::vector<float> seconds = {0};
  double ms = 0;
  for (const int duration : animation.ms) {
    // Key times must rise strictly.
    ms += std::max(duration, 1);
    seconds.push_back(static_cast<float>(ms / 1000));
  }
  return seconds;
}

template <typename ValueOfPose>
std::vector<glm::vec3> KeyValues(const Animation& animation,
                                 const ValueOfPose& value) {
  std::vector<glm::vec3> values;
  values.reserve(animation.poses.size() + 1);
  for (const int pose : animation.poses) values.push_back(value(pose));
  values.push_back(values.back());
  return values;
}

// A node that a part carries, at a place that depends on the part's pose.
struct Rider {
  int node = 0;
  std::span<const glm::vec3> mounts;
};

void AddPart(const PosedPart& part, std::string_view prefix, int parent,
             const Rider& rider, GlbWriter& writer) {
  const auto sound = std::ranges::find_if(
      part.meshes, [](const Mesh& mesh) { return !mesh.indices.empty(); });
  const int rest = sound == part.meshes.end()
                       ? 0
                       : static_cast<int>(sound - part.meshes.begin());
  std::vector<int> nodes;
  for (int pose = 0; pose < std::ssize(part.meshes); ++pose) {
    nodes.push_back(
        writer.AddNode(fmt::format("{}pose_{:03}", prefix, pose), parent));
    writer.SetMesh(nodes.back(), part.meshes[pose]);
    if (pose != rest) writer.node(nodes.back()).scale = {0, 0, 0};
  }
  const auto mount = [&](int pose) { return GltfFromUnit(rider.mounts[pose]); };
  if (!rider.mounts.empty()) {
    writer.node(rider.node).translation = Numbers(mount(rest));
  }

  // Some engines leave a node as the last animation left it, so each animation
  // sets every pose that any of them shows.
  const std::vector<Animation> animations = AnimationsOf(part);
  std::set<int> animated = {rest};
  for (const Animation& animation : animations) {
    animated.insert(animation.poses.begin(), animation.poses.end());
  }
  for (const Animation& animation : animations) {
    if (animation.poses.empty()) continue;
    std::vector<Track> tracks;
    for (const int pose : animated) {
      const auto scale = [pose](int shown) {
        return glm::vec3(shown == pose ? 1 : 0);
      };
      tracks.push_back({nodes[pose], "scale", KeyValues(animation, scale)});
    }
    if (!rider.mounts.empty()) {
      tracks.push_back(
          {rider.node, "translation", KeyValues(animation, mount)});
    }
    writer.AddAnimation(fmt::format("{}{}", prefix, animation.name),
                        animation.loop, KeySeconds(animation), tracks);
  }
}

absl::Status CheckAnimations(const PosedPart& part) {
  for (const Animation& animation : part.animations) {
    const bool known = std::ranges::all_of(animation.poses, [&](int pose) {
      return pose >= 0 && pose < std::ssize(part.meshes);
    });
    if (!known || animation.ms.size() != animation.poses.size()) {
      return InvalidArgument(
          "animation \"{}\" must list poses below {}, and a time for each",
          animation.name, part.meshes.size());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> EncodeGlb(const Mesh& mesh) {
  const StageTimer timer("glb");
  GlbWriter writer("pose");
  writer.SetMesh(GlbWriter::kRoot, mesh);
  return std::move(writer).Finish();
}

absl::StatusOr<std::string> EncodeUnitGlb(const UnitScene& unit) {
  const StageTimer timer("glb");
  RETURN_IF_ERROR(CheckAnimations(unit.body));
  GlbWriter writer(unit.name);
  Rider turret{.mounts = unit.mounts};
  if (!unit.mounts.empty()) {
    turret.node = writer.AddNode("turret", GlbWriter::kRoot);
  }
  AddPart(unit.body, "", GlbWriter::kRoot, turret, writer);
  if (!unit.mounts.empty() && !unit.turret.meshes.empty()) {
    RETURN_IF_ERROR(CheckAnimations(unit.turret));
    AddPart(unit.turret, "turret_", turret.node, {}, writer);
  }
  return std::move(writer).Finish();
}

}  // namespace eyebake
