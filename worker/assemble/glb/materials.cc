#include "worker/assemble/glb/materials.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>
#include <vector>

#include "common/colors.h"
#include "formats/gltf/conventions.h"

namespace eyebake {
namespace {

constexpr char kVariants[] = "KHR_materials_variants";
// Sprites tell nothing of gloss, and a matt surface is nearest to their look.
constexpr double kRoughness = 0.9;

int AddTexture(const std::string& name, const std::string& png, Gltf& gltf) {
  constexpr int kLinear = 9729;
  constexpr int kTrilinear = 9987;
  constexpr int kClampToEdge = 33071;
  if (!gltf.json().contains("samplers")) {
    gltf.Add("samplers", {{"minFilter", kTrilinear},
                          {"magFilter", kLinear},
                          {"wrapS", kClampToEdge},
                          {"wrapT", kClampToEdge}});
  }
  const int image = gltf.Add("images", {{"name", name},
                                        {"mimeType", "image/png"},
                                        {"bufferView", gltf.AddView(png)}});
  return gltf.Add("textures",
                  {{"name", name}, {"sampler", 0}, {"source", image}});
}

Json BodyMaterial(const std::string& name, const GameMesh& mesh, Gltf& gltf) {
  Json material = {{"name", name}};
  material["pbrMetallicRoughness"] = {
      {"baseColorTexture",
       {{"index", AddTexture(name + "_color", mesh.color, gltf)}}},
      {"metallicFactor", 0},
      {"roughnessFactor", kRoughness}};
  if (!mesh.lit) {
    material["extensions"][gltf_name::kUnlit] = Json::object();
    gltf.Use(gltf_name::kUnlit);
  }
  if (!mesh.normal.empty())
    material["normalTexture"]["index"] =
        AddTexture(name + "_normal", mesh.normal, gltf);
  if (!mesh.glow.empty()) {
    material["emissiveTexture"]["index"] =
        AddTexture(name + "_emissive", mesh.glow, gltf);
    material["emissiveFactor"] = {1, 1, 1};
  }
  return material;
}

// `material` is the untinted one.
Json AddVariants(Json material, Gltf& gltf) {
  const std::string name = material["name"];
  gltf.Use(kVariants);
  Json variants;
  Json mappings;
  for (const Rgba color : kPlayerColors) {
    const size_t index = variants.size();
    variants.push_back({{"name", fmt::format("player_{}", index + 1)}});
    material["name"] = fmt::format("{}_player_{}", name, index + 1);
    material["pbrMetallicRoughness"]["baseColorFactor"] = {
        kLinearFromSrgb[color.r], kLinearFromSrgb[color.g],
        kLinearFromSrgb[color.b], 1};
    mappings.push_back({{"material", gltf.Add("materials", material)},
                        {"variants", Json::array({index})}});
  }
  gltf.json()["extensions"][kVariants]["variants"] = std::move(variants);
  return {{kVariants, {{"mappings", std::move(mappings)}}}};
}

}  // namespace

PoseMaterials AddMaterials(const std::string& name, const GameMesh& mesh,
                           Gltf& gltf) {
  Json body = BodyMaterial(name, mesh, gltf);
  Json team = body;
  if (!mesh.team.empty())
    body["extras"]["teamTexture"] = AddTexture(name + "_mask", mesh.team, gltf);
  PoseMaterials materials{
      .body = {{"material", gltf.Add("materials", std::move(body))}}};
  if (mesh.team_color.empty()) return materials;
  const std::string team_name = name + std::string(gltf_name::kTeamSuffix);
  team["name"] = team_name;
  team["alphaMode"] = "BLEND";
  team["pbrMetallicRoughness"]["baseColorTexture"]["index"] =
      AddTexture(team_name, mesh.team_color, gltf);
  materials.team = {{"material", gltf.Add("materials", team)}};
  materials.team["extensions"] = AddVariants(std::move(team), gltf);
  // Blender 3.4 cannot import a mesh of which only a part has variants.
  std::vector<int> all(kPlayerColors.size());
  std::iota(all.begin(), all.end(), 0);
  const Json same = {{"material", materials.body["material"]},
                     {"variants", all}};
  materials.body["extensions"][kVariants]["mappings"].push_back(same);
  return materials;
}

int AddInvisibleMaterial(const std::string& name, Gltf& gltf) {
  return gltf.Add("materials", {{"name", name},
                                {"alphaMode", "MASK"},
                                {"pbrMetallicRoughness",
                                 {{"baseColorFactor", {1, 1, 1, 0}}}}});
}

}  // namespace eyebake
