#include "worker/assemble/glb/meshes.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "formats/gltf/conventions.h"
#include "worker/assemble/glb/convex_hull.h"

namespace eyebake {
namespace {

constexpr Gltf::Target kVertices = Gltf::Target::kVertices;

int AddPositions(const std::vector<glm::vec3>& positions, Gltf& gltf) {
  glm::vec3 low = positions[0];
  glm::vec3 high = low;
  for (const glm::vec3 position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  const int accessor = gltf.AddAccessor(positions, kVertices);
  gltf.SetRange(accessor, {low.x, low.y, low.z}, {high.x, high.y, high.z});
  return accessor;
}

int AddIndices(const std::vector<uint32_t>& indices, Gltf& gltf) {
  constexpr Gltf::Target kTarget = Gltf::Target::kIndices;
  if (std::ranges::max(indices) >= std::numeric_limits<uint16_t>::max())
    return gltf.AddAccessor(indices, kTarget);
  return gltf.AddAccessor(std::vector<uint16_t>(indices.begin(), indices.end()),
                          kTarget);
}

// The triangles that have the player's colour, lifted clear of the body.
GameMesh::Level TeamLayer(const GameMesh::Level& level) {
  // In pixels: too little to see, and enough for a ray tracer.
  constexpr float kLift = 0.04F;
  constexpr uint32_t kUnused = std::numeric_limits<uint32_t>::max();
  GameMesh::Level layer;
  std::vector<uint32_t> renumbered(level.vertices.size(), kUnused);
  for (const uint32_t index : level.team_indices) {
    if (renumbered[index] == kUnused) {
      renumbered[index] = layer.vertices.size();
      GameMesh::Vertex& vertex =
          layer.vertices.emplace_back(level.vertices[index]);
      vertex.position += vertex.normal * kLift;
    }
    layer.indices.push_back(renumbered[index]);
  }
  return layer;
}

Json Primitive(const GameMesh::Level& level, Json material,
               const Placement& placement, Shown shown, Gltf& gltf) {
  const auto each = [&](auto convert) {
    std::vector<decltype(convert(level.vertices[0]))> values(
        level.vertices.size());
    std::ranges::transform(level.vertices, values.begin(), convert);
    return values;
  };
  const auto position = [&](const GameMesh::Vertex& vertex) {
    return ModelFromUnit(placement.InMetres(vertex.position));
  };
  const auto normal = [](const auto& vertex) {
    return ModelFromUnit(vertex.normal);
  };
  const auto tangent = [](const auto& vertex) {
    return glm::vec4(ModelFromUnit(vertex.tangent), vertex.tangent.w);
  };
  Json attributes = {
      {"POSITION", AddPositions(each(position), gltf)},
      {"NORMAL", gltf.AddAccessor(each(normal), kVertices)},
      {"TEXCOORD_0",
       gltf.AddAccessor(each([](const auto& vertex) { return vertex.uv; }),
                        kVertices)}};
  if (gltf.json()["materials"][material["material"].get<size_t>()].contains(
          "normalTexture"))
    attributes["TANGENT"] = gltf.AddAccessor(each(tangent), kVertices);
  Json primitive = std::move(material);
  primitive["attributes"] = std::move(attributes);
  primitive["indices"] = AddIndices(level.indices, gltf);
  if (shown == Shown::kAlways) return primitive;
  const auto to_origin = [&](const auto& vertex) {
    return 0.0F - position(vertex);
  };
  primitive["targets"][0]["POSITION"] = AddPositions(each(to_origin), gltf);
  return primitive;
}

}  // namespace

int AddMesh(const std::string& name, const GameMesh::Level& level,
            const PoseMaterials& materials, const Placement& placement,
            Shown shown, Gltf& gltf) {
  Json primitives =
      Json::array({Primitive(level, materials.body, placement, shown, gltf)});
  if (!level.team_indices.empty())
    primitives.push_back(
        Primitive(TeamLayer(level), materials.team, placement, shown, gltf));
  Json mesh = {{"name", name}, {"primitives", std::move(primitives)}};
  if (shown != Shown::kAlways) {
    mesh["weights"] = Json::array({shown == Shown::kAtRest ? 0 : 1});
    mesh["extras"]["targetNames"] = Json::array({"hidden"});
  }
  return gltf.Add("meshes", std::move(mesh));
}

std::optional<int> AddCollisionMesh(const std::string& name,
                                    const GameMesh::Level& level,
                                    const Placement& placement, Gltf& gltf) {
  std::vector<glm::vec3> points;
  for (const GameMesh::Vertex& vertex : level.vertices)
    points.push_back(ModelFromUnit(placement.InMetres(vertex.position)));
  const ConvexHull hull = CoarseHull(points);
  if (hull.indices.empty()) return std::nullopt;
  const Json primitive = {
      {"attributes", {{"POSITION", AddPositions(hull.points, gltf)}}},
      {"indices", AddIndices(hull.indices, gltf)},
      {"material", AddInvisibleMaterial(name, gltf)}};
  return gltf.Add("meshes",
                  {{"name", name}, {"primitives", Json::array({primitive})}});
}

}  // namespace eyebake
