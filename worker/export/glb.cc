#include "worker/export/glb.h"

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "common/png.h"
#include "common/stopwatch.h"

namespace eyebake {
namespace {

constexpr char kUnlit[] = "KHR_materials_unlit";

Json AddVertices(const std::vector<Mesh::Vertex>& vertices, Gltf& gltf) {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  glm::vec3 low(std::numeric_limits<float>::max());
  glm::vec3 high = -low;
  for (const Mesh::Vertex& vertex : vertices) {
    positions.push_back(GltfFromZUp(vertex.position));
    normals.push_back(GltfFromZUp(vertex.normal));
    uvs.push_back(vertex.uv);
    low = glm::min(low, positions.back());
    high = glm::max(high, positions.back());
  }
  constexpr Gltf::Target kTarget = Gltf::Target::kVertices;
  const int position = gltf.AddAccessor(positions, kTarget);
  gltf.SetRange(position, {low.x, low.y, low.z}, {high.x, high.y, high.z});
  return {{"POSITION", position},
          {"NORMAL", gltf.AddAccessor(normals, kTarget)},
          {"TEXCOORD_0", gltf.AddAccessor(uvs, kTarget)}};
}

int AddIndices(const Mesh& mesh, Gltf& gltf) {
  constexpr Gltf::Target kTarget = Gltf::Target::kIndices;
  if (mesh.vertices.size() >= std::numeric_limits<uint16_t>::max())
    return gltf.AddAccessor(mesh.indices, kTarget);
  return gltf.AddAccessor(
      std::vector<uint16_t>(mesh.indices.begin(), mesh.indices.end()), kTarget);
}

int AddTexture(const std::string& name, const std::string& png, Gltf& gltf) {
  constexpr int kLinear = 9729;
  constexpr int kClampToEdge = 33071;
  if (!gltf.json().contains("samplers")) {
    gltf.Add("samplers", {{"minFilter", kLinear},
                          {"magFilter", kLinear},
                          {"wrapS", kClampToEdge},
                          {"wrapT", kClampToEdge}});
  }
  const int image = gltf.Add("images", {{"name", name},
                                        {"mimeType", "image/png"},
                                        {"bufferView", gltf.AddView(png)}});
  return gltf.Add("textures", {{"sampler", 0}, {"source", image}});
}

int AddMaterial(const std::string& name, const Mesh& mesh, Gltf& gltf) {
  Json material = {{"name", name}};
  material["extensions"][kUnlit] = Json::object();
  gltf.json()["extensionsUsed"] = Json::array({kUnlit});
  // The metal is for readers that do not know that extension.
  material["pbrMetallicRoughness"] = {
      {"baseColorTexture",
       {{"index", AddTexture(name, EncodePng(mesh.texture), gltf)}}},
      {"metallicFactor", 0}};
  if (!mesh.team.empty())
    material["extras"]["teamTexture"] =
        AddTexture(name + "_team", EncodePng(mesh.team), gltf);
  return gltf.Add("materials", std::move(material));
}

}  // namespace

Json MeshNode(const std::string& name, const Mesh& mesh, Gltf& gltf) {
  if (mesh.indices.empty()) return {{"name", name}};
  const StageTimer timer("glb");
  const Json primitive = {{"attributes", AddVertices(mesh.vertices, gltf)},
                          {"indices", AddIndices(mesh, gltf)},
                          {"material", AddMaterial(name, mesh, gltf)}};
  return {
      {"name", name},
      {"mesh", gltf.Add("meshes", {{"name", name},
                                   {"primitives", Json::array({primitive})}})}};
}

absl::Status WriteGlb(const Mesh& mesh, const ByteSink& sink) {
  return WriteGlb(
      [&](Gltf& gltf) {
        gltf.Add("nodes", MeshNode("pose", mesh, gltf));
        return absl::OkStatus();
      },
      sink);
}

}  // namespace eyebake
