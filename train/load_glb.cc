#include "train/load_glb.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <span>
#include <vector>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Each element's components, as floats.
struct Elements {
  glm::vec4 operator[](size_t i) const {
    glm::vec4 value(0);
    std::copy_n(&values[i * width], std::min<size_t>(width, 4), &value.x);
    return value;
  }

  size_t size() const { return values.size() / width; }

  std::vector<float> values;
  size_t width = 1;
};

float ReadComponent(const tinygltf::Accessor& accessor, ByteReader& reader) {
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return reader.Read<uint8_t>() / (accessor.normalized ? 255.0F : 1);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return reader.Read<uint16_t>() / (accessor.normalized ? 65535.0F : 1);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return reader.Read<uint32_t>();
    default:
      return reader.Read<float>();
  }
}

Elements Read(const tinygltf::Model& model, int index) {
  const tinygltf::Accessor& accessor = model.accessors[index];
  const tinygltf::BufferView& view = model.bufferViews[accessor.bufferView];
  const std::vector<unsigned char>& data = model.buffers[view.buffer].data;
  Elements elements{.width = static_cast<size_t>(
                        tinygltf::GetNumComponentsInType(accessor.type))};
  for (size_t i = 0; i < accessor.count; ++i) {
    ByteReader reader(
        {reinterpret_cast<const char*>(data.data()), data.size()},
        view.byteOffset + accessor.byteOffset + i * accessor.ByteStride(view));
    for (size_t k = 0; k < elements.width; ++k)
      elements.values.push_back(ReadComponent(accessor, reader));
  }
  return elements;
}

// Sets each node as the last key before `share` of the clip has it.
void Pose(const tinygltf::Animation& clip, float share,
          tinygltf::Model& model) {
  float end = 0;
  for (const auto& sampler : clip.samplers)
    end = std::max(end, Read(model, sampler.input).values.back());
  for (const tinygltf::AnimationChannel& channel : clip.channels) {
    const tinygltf::AnimationSampler& sampler = clip.samplers[channel.sampler];
    const std::vector<float> times = Read(model, sampler.input).values;
    const size_t key =
        std::upper_bound(times.begin() + 1, times.end(), share * end) -
        times.begin() - 1;
    const glm::vec4 v = Read(
        model,
        sampler.output)[sampler.interpolation == "CUBICSPLINE" ? 3 * key + 1
                                                               : key];
    tinygltf::Node& node = model.nodes[channel.target_node];
    if (channel.target_path == "translation")
      node.translation = {v.x, v.y, v.z};
    if (channel.target_path == "rotation") node.rotation = {v.x, v.y, v.z, v.w};
    if (channel.target_path == "scale") node.scale = {v.x, v.y, v.z};
  }
}

void Place(const tinygltf::Model& model, int index, glm::dmat4 matrix,
           std::map<int, glm::mat4>& placed) {
  const tinygltf::Node& node = model.nodes[index];
  const std::vector<double>& q = node.rotation;
  if (!node.matrix.empty()) matrix *= glm::make_mat4(node.matrix.data());
  if (!node.translation.empty())
    matrix = glm::translate(matrix, glm::make_vec3(node.translation.data()));
  if (!q.empty()) matrix *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
  if (!node.scale.empty())
    matrix = glm::scale(matrix, glm::make_vec3(node.scale.data()));
  placed[index] = matrix;
  for (const int child : node.children) Place(model, child, matrix, placed);
}

// `joints` has the node's own matrix alone if it has no skin.
void AddPrimitive(const tinygltf::Model& model,
                  const tinygltf::Primitive& primitive,
                  std::span<const glm::mat4> joints, bool skinned, Soup& soup) {
  const auto attribute = [&](const char* name) {
    const auto found = primitive.attributes.find(name);
    return found == primitive.attributes.end() ? Elements()
                                               : Read(model, found->second);
  };
  const Elements positions = attribute("POSITION");
  const Elements uvs = attribute("TEXCOORD_0");
  const Elements colors = attribute("COLOR_0");
  const Elements bones = attribute("JOINTS_0");
  const Elements weights = attribute("WEIGHTS_0");
  const Elements indices =
      primitive.indices < 0 ? Elements() : Read(model, primitive.indices);

  Soup::Triangle triangle;
  glm::vec3 tint(1);
  if (primitive.material >= 0) {
    const auto& paint =
        model.materials[primitive.material].pbrMetallicRoughness;
    tint = glm::make_vec3(paint.baseColorFactor.data());
    if (paint.baseColorTexture.index >= 0)
      triangle.texture = model.textures[paint.baseColorTexture.index].source;
  }
  for (size_t i = 0; i < (primitive.indices < 0 ? positions : indices).size();
       ++i) {
    const size_t vertex =
        primitive.indices < 0 ? i : static_cast<size_t>(indices.values[i]);
    glm::mat4 matrix = joints[0];
    if (skinned && bones.size() > 0) {
      matrix = glm::mat4(0);
      for (int k = 0; k < 4; ++k)
        matrix +=
            joints[static_cast<size_t>(bones[vertex][k])] * weights[vertex][k];
    }
    const glm::vec3 point = matrix * glm::vec4(glm::vec3(positions[vertex]), 1);
    triangle.points[i % 3] = {-point.x, point.z, point.y};
    if (uvs.size() > 0) triangle.uvs[i % 3] = uvs[vertex];
    // Both are linear, and the root is near enough to sRGB.
    triangle.color =
        glm::sqrt(colors.size() > 0 ? tint * glm::vec3(colors[vertex]) : tint);
    if (i % 3 == 2) soup.triangles.push_back(triangle);
  }
}

}  // namespace

absl::StatusOr<Soup> LoadGlb(const std::string& path, Random& chance) {
  tinygltf::Model model;
  std::string error;
  if (!tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, nullptr, path))
    return InvalidArgument("{}: {}", path, error);
  if (!model.animations.empty()) {
    const tinygltf::Animation& clip =
        model.animations[chance.Below(model.animations.size())];
    // Most of a death is spent lying still.
    Pose(clip, chance.Between(0, clip.name == "death" ? 0.5F : 1), model);
  }
  std::map<int, glm::mat4> placed;
  for (const int root : model.scenes[std::max(model.defaultScene, 0)].nodes)
    Place(model, root, glm::dmat4(1), placed);

  Soup soup;
  for (const tinygltf::Image& image : model.images) {
    Image<Rgba>& texture =
        soup.textures.emplace_back(image.width, image.height);
    std::copy_n(image.image.data(), texture.pixels().size_bytes(),
                &texture(0, 0).r);
  }
  for (const auto& [index, matrix] : placed) {
    const tinygltf::Node& node = model.nodes[index];
    if (node.mesh < 0) continue;
    std::vector<glm::mat4> joints = {matrix};
    if (node.skin >= 0) {
      const tinygltf::Skin& skin = model.skins[node.skin];
      const std::vector<float> unbind =
          Read(model, skin.inverseBindMatrices).values;
      joints.clear();
      for (const int joint : skin.joints)
        joints.push_back(placed.at(joint) *
                         glm::make_mat4(&unbind[16 * joints.size()]));
    }
    for (const tinygltf::Primitive& primitive :
         model.meshes[node.mesh].primitives)
      AddPrimitive(model, primitive, joints, node.skin >= 0, soup);
  }
  if (soup.triangles.empty())
    return InvalidArgument("{}: it has no triangles", path);
  return soup;
}

}  // namespace eyebake
