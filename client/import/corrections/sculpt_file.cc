#include "client/import/corrections/sculpt_file.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client/import/art/image_file.h"
#include "client/import/corrections/gltf_document.h"
#include "common/names.h"
#include "formats/gltf/conventions.h"

namespace eyebake {
namespace {

using Elements = std::vector<glm::vec4>;

glm::dmat4 ParentFromNode(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  glm::dmat4 matrix(1);
  if (node.translation.size() == 3)
    matrix = glm::translate(matrix, glm::make_vec3(node.translation.data()));
  if (const std::vector<double>& q = node.rotation; q.size() == 4)
    matrix *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
  if (node.scale.size() == 3)
    matrix = glm::scale(matrix, glm::make_vec3(node.scale.data()));
  return matrix;
}

glm::vec3 ColorOf(const std::vector<double>& factor, float otherwise) {
  return factor.size() < 3 ? glm::vec3(otherwise)
                           : glm::vec3(glm::make_vec3(factor.data()));
}

// Blender numbers a name that is taken, as in "tank_team.001".
std::string_view WithoutNumber(std::string_view name) {
  const size_t dot = name.find_last_not_of("0123456789");
  return dot != std::string_view::npos && name[dot] == '.' ? name.substr(0, dot)
                                                           : name;
}

bool IsLeftOut(const tinygltf::Node& node) {
  const std::string_view name = WithoutNumber(node.name);
  const size_t level = name.rfind(gltf_name::kLevel);
  return name.starts_with(gltf_name::kCollisionPrefix) ||
         (level != std::string_view::npos &&
          level + gltf_name::kLevel.size() + 1 == name.size() &&
          name.back() != '0');
}

// The vertex of each corner of each triangle. Points and lines have none.
std::vector<float> Corners(int mode, std::vector<float> order) {
  if (mode == TINYGLTF_MODE_TRIANGLES) {
    order.resize(order.size() / 3 * 3);
    return order;
  }
  std::vector<float> corners;
  for (size_t i = 2; i < order.size(); ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN)
      corners.insert(corners.end(), {order[0], order[i - 1], order[i]});
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP)
      corners.insert(corners.end(),
                     {order[i - 2 + i % 2], order[i - 1 - i % 2], order[i]});
  }
  return corners;
}

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& document, float metre)
      : document_(document), metre_(metre) {}

  absl::StatusOr<Sculpt> Read() && {
    ASSIGN_OR_RETURN(
        const tinygltf::Scene* scene,
        ItemAt(document_.scenes, std::max(document_.defaultScene, 0), "scene"));
    std::vector<std::pair<int, glm::dmat4>> open;
    for (const int root : scene->nodes) open.emplace_back(root, 1);
    for (std::set<int> seen; !open.empty();) {
      auto [index, scene_from_node] = open.back();
      open.pop_back();
      ASSIGN_OR_RETURN(const tinygltf::Node* node,
                       ItemAt(document_.nodes, index, "node"));
      if (!seen.insert(index).second)
        return InvalidArgument("it is damaged: its nodes form no tree");
      if (IsLeftOut(*node)) continue;
      scene_from_node *= ParentFromNode(*node);
      for (const int child : node->children)
        open.emplace_back(child, scene_from_node);
      if (node->mesh < 0) continue;
      // A skinned mesh is taken as it was bound, which ignores its node.
      RETURN_IF_ERROR(Annotate(
          AddMesh(*node, node->skin < 0 ? scene_from_node : glm::dmat4(1)),
          fmt::format("object \"{}\"", Printable(node->name))));
    }
    RETURN_IF_ERROR(CheckSculpt(sculpt_, metre_));
    return std::move(sculpt_);
  }

 private:
  absl::Status AddMesh(const tinygltf::Node& node,
                       const glm::mat4& scene_from_mesh) {
    ASSIGN_OR_RETURN(const tinygltf::Mesh* mesh,
                     ItemAt(document_.meshes, node.mesh, "mesh"));
    for (const tinygltf::Primitive& primitive : mesh->primitives) {
      ASSIGN_OR_RETURN(
          const Elements positions,
          Positions(primitive,
                    node.weights.empty() ? mesh->weights : node.weights));
      RETURN_IF_ERROR(AddPrimitive(primitive, positions, scene_from_mesh));
    }
    return absl::OkStatus();
  }

  // A mesh may be named by many nodes, so all that is read is counted.
  absl::StatusOr<Elements> Accessor(int index) {
    constexpr size_t kMaxElements = 20 * kMaxSculptTriangles;
    constexpr size_t kLeastCost = 20;
    ASSIGN_OR_RETURN(Elements elements, ReadAccessor(document_, index));
    elements_read_ += std::max(elements.size(), kLeastCost);
    if (elements_read_ <= kMaxElements) return elements;
    return InvalidArgument("the file has too many vertices; simplify it");
  }

  // Empty if there is no such attribute.
  absl::StatusOr<Elements> Attribute(const std::map<std::string, int>& all,
                                     const std::string& name) {
    const auto found = all.find(name);
    return found == all.end() ? Elements() : Accessor(found->second);
  }

  absl::StatusOr<Elements> Positions(const tinygltf::Primitive& primitive,
                                     const std::vector<double>& weights) {
    ASSIGN_OR_RETURN(Elements positions,
                     Attribute(primitive.attributes, "POSITION"));
    for (size_t k = 0; k < std::min(weights.size(), primitive.targets.size());
         ++k) {
      if (weights[k] == 0) continue;
      ASSIGN_OR_RETURN(const Elements shifts,
                       Attribute(primitive.targets[k], "POSITION"));
      for (size_t i = 0; i < std::min(shifts.size(), positions.size()); ++i)
        positions[i] += shifts[i] * static_cast<float>(weights[k]);
    }
    return positions;
  }

  absl::StatusOr<std::vector<float>> VertexOrder(
      const tinygltf::Primitive& primitive, size_t vertices) {
    std::vector<float> order(vertices);
    std::iota(order.begin(), order.end(), 0.0F);
    if (primitive.indices < 0) return order;
    ASSIGN_OR_RETURN(const Elements indices, Accessor(primitive.indices));
    order.clear();
    for (const glm::vec4 index : indices) {
      if (!IsIndexOf(index.x, vertices))
        return InvalidArgument("it is damaged: an index is out of range");
      order.push_back(index.x);
    }
    return order;
  }

  absl::StatusOr<std::optional<int>> Texture(int index) {
    if (index < 0) return std::nullopt;
    ASSIGN_OR_RETURN(const tinygltf::Texture* texture,
                     ItemAt(document_.textures, index, "texture"));
    ASSIGN_OR_RETURN(const tinygltf::Image* image,
                     ItemAt(document_.images, texture->source, "image"));
    const auto [known, is_new] =
        texture_of_image_.emplace(texture->source, sculpt_.textures.size());
    if (!is_new) return known->second;
    const std::string name =
        fmt::format("texture \"{}\"",
                    Printable(image->uri.empty() ? image->name : image->uri));
    if (image->image.empty())
      return InvalidArgument("{} is not in the file; pack it in", name);
    ASSIGN_OR_RETURN(
        const ImageFile file,
        ImageFile::FromBytes({image->image.begin(), image->image.end()}, name));
    const glm::ivec2 size = file.size();
    texels_ += int64_t{size.x} * size.y;
    if (std::max(size.x, size.y) > kMaxSculptTextureSide ||
        texels_ > kMaxSculptTexels) {
      return InvalidArgument(
          "{} is {} x {} px; the most is {} a side, and {} pixels in all", name,
          size.x, size.y, kMaxSculptTextureSide, kMaxSculptTexels);
    }
    ASSIGN_OR_RETURN(sculpt_.textures.emplace_back(), file.Colors());
    return known->second;
  }

  absl::StatusOr<Sculpt::Part> NewPart(const tinygltf::Material& material) {
    Sculpt::Part part{
        .glow = ColorOf(material.emissiveFactor, 0),
        .lit = !material.extensions.contains(gltf_name::kUnlit),
        .is_team_mask =
            material.alphaMode == "BLEND" &&
            WithoutNumber(material.name).ends_with(gltf_name::kTeamSuffix)};
    ASSIGN_OR_RETURN(
        part.color_texture,
        Texture(material.pbrMetallicRoughness.baseColorTexture.index));
    ASSIGN_OR_RETURN(part.glow_texture,
                     Texture(material.emissiveTexture.index));
    return part;
  }

  absl::Status AddPrimitive(const tinygltf::Primitive& primitive,
                            const Elements& positions,
                            const glm::mat4& scene_from_mesh) {
    const tinygltf::Material plain;
    const tinygltf::Material* material = &plain;
    if (primitive.material >= 0) {
      ASSIGN_OR_RETURN(material, ItemAt(document_.materials, primitive.material,
                                        "material"));
    }
    const auto& paint = material->pbrMetallicRoughness;
    ASSIGN_OR_RETURN(Elements normals,
                     Attribute(primitive.attributes, "NORMAL"));
    ASSIGN_OR_RETURN(Elements colors,
                     Attribute(primitive.attributes, "COLOR_0"));
    ASSIGN_OR_RETURN(
        Elements uvs,
        Attribute(primitive.attributes,
                  fmt::format("TEXCOORD_{}", paint.baseColorTexture.texCoord)));
    normals.resize(positions.size(), glm::vec4(0));
    colors.resize(positions.size(), glm::vec4(1));
    uvs.resize(positions.size(), glm::vec4(0));
    ASSIGN_OR_RETURN(std::vector<float> order,
                     VertexOrder(primitive, positions.size()));
    order = Corners(primitive.mode, std::move(order));

    const glm::mat3 linear(scene_from_mesh);
    const float handedness = glm::determinant(linear);
    if (handedness == 0) return absl::OkStatus();
    if (handedness < 0) std::ranges::reverse(order);
    const glm::mat3 for_normals = glm::transpose(glm::inverse(linear));
    std::vector<Sculpt::Corner> corners;
    for (const float index : order) {
      const auto i = static_cast<size_t>(index);
      const glm::vec3 normal = for_normals * glm::vec3(normals[i]);
      const float length = glm::length(normal);
      corners.push_back(
          {UnitFromModel(scene_from_mesh *
                         glm::vec4(glm::vec3(positions[i]), 1)) *
               metre_,
           length > 0 ? UnitFromModel(normal / length) : glm::vec3(0), uvs[i],
           glm::vec3(colors[i]) * ColorOf(paint.baseColorFactor, 1)});
      DropIfCollapsed(corners);
    }
    if (corners.empty()) return absl::OkStatus();
    if ((triangles_ += corners.size() / 3) > kMaxSculptTriangles) {
      return InvalidArgument("the file has over {} triangles; simplify it",
                             kMaxSculptTriangles);
    }
    ASSIGN_OR_RETURN(sculpt_.parts.emplace_back(), NewPart(*material));
    sculpt_.parts.back().corners = std::move(corners);
    return absl::OkStatus();
  }

  // As a hidden pose's triangles are.
  static void DropIfCollapsed(std::vector<Sculpt::Corner>& corners) {
    constexpr float kLeastEdge = 1e-3F;
    if (corners.size() % 3 != 0) return;
    const auto last = corners.end() - 3;
    if (glm::distance(last[0].position, last[1].position) < kLeastEdge &&
        glm::distance(last[0].position, last[2].position) < kLeastEdge) {
      corners.erase(last, corners.end());
    }
  }

  const tinygltf::Model& document_;
  const float metre_;
  Sculpt sculpt_;
  std::map<int, int> texture_of_image_;
  size_t elements_read_ = 0;
  size_t triangles_ = 0;
  int64_t texels_ = 0;
};

}  // namespace

absl::StatusOr<Sculpt> ParseSculpt(std::string_view glb, float metre) {
  ASSIGN_OR_RETURN(const tinygltf::Model document, ParseGlb(glb));
  return SceneReader(document, metre).Read();
}

}  // namespace eyebake
