#include "worker/assemble/glb/glb.h"

#include <tiny_gltf.h>

#include <random>
#include <set>

#include "tests/support/status_matchers.h"
#include "tests/worker/export/models.h"
#include "worker/assemble/glb/convex_hull.h"
#include "worker/export/textured_mesh.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;

tinygltf::Model Parse(const std::string& glb) {
  tinygltf::Model model;
  std::string error;
  std::string warning;
  EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromMemory(
      &model, &error, &warning, reinterpret_cast<const uint8_t*>(glb.data()),
      glb.size()))
      << error;
  return model;
}

tinygltf::Model LoadUnit(const UnitScene& scene) {
  std::string glb;
  EXPECT_OK(WriteUnitGlb(scene, AppendTo(glb)));
  return Parse(glb);
}

tinygltf::Model LoadPose(const GameMesh& mesh,
                         const Placement& placement = {}) {
  std::string glb;
  EXPECT_OK(WritePoseGlb({"box", placement, {1, [&](int) { return mesh; }}}, 0,
                         AppendTo(glb)));
  return Parse(glb);
}

const float* Floats(const tinygltf::Model& model, int accessor) {
  const int view = model.accessors[accessor].bufferView;
  return reinterpret_cast<const float*>(
      &model.buffers[0].data[model.bufferViews[view].byteOffset]);
}

// The nodes as they stand `seconds` into an animation.
std::vector<tinygltf::Node> Play(const tinygltf::Model& model,
                                 const tinygltf::Animation& animation,
                                 float seconds) {
  std::vector<tinygltf::Node> nodes = model.nodes;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const auto& sampler = animation.samplers[channel.sampler];
    EXPECT_EQ(sampler.interpolation, "STEP");
    size_t key = model.accessors[sampler.input].count - 1;
    while (Floats(model, sampler.input)[key] > seconds) --key;
    const float* values = Floats(model, sampler.output);
    tinygltf::Node& node = nodes[channel.target_node];
    if (channel.target_path == "weights") {
      node.weights = {values[key]};
    } else {
      node.translation.assign(values + 3 * key, values + 3 * key + 3);
    }
  }
  return nodes;
}

// The finest poses whose vertices are not all at one point.
std::vector<std::string> Shown(const tinygltf::Model& model,
                               const std::vector<tinygltf::Node>& nodes) {
  std::vector<std::string> names;
  for (const tinygltf::Node& node : nodes) {
    if (node.mesh < 0 || !node.extras.Has("pose") || node.extras.Has("lod"))
      continue;
    const tinygltf::Mesh& mesh = model.meshes[node.mesh];
    const double weight =
        (node.weights.empty() ? mesh.weights : node.weights).at(0);
    const int positions = mesh.primitives[0].attributes.at("POSITION");
    const float* shifts =
        Floats(model, mesh.primitives[0].targets.at(0).at("POSITION"));
    double reach = 0;
    for (size_t i = 0; i < 3 * model.accessors[positions].count; ++i)
      reach += std::abs(Floats(model, positions)[i] + weight * shifts[i]);
    if (reach > 0) names.push_back(node.name);
  }
  return names;
}

GameMesh BoxMesh(const MeshSettings& settings = {}) {
  return BuildGameMesh(GreyModel(BoxVolume({1, 2, 3}, {11, 22, 33})), settings);
}

TEST(PoseGlb, StandsOnItsOriginInMetresAndFacesPlusZ) {
  const tinygltf::Model model =
      LoadPose(BoxMesh(), {.origin = 3, .pixels_per_metre = 10});
  const tinygltf::Primitive& primitive = model.meshes.at(0).primitives.at(0);
  const auto& positions = model.accessors[primitive.attributes.at("POSITION")];
  const auto near = [](double v) { return testing::DoubleNear(v, 0.005); };
  EXPECT_THAT(positions.minValues, ElementsAre(near(-1.1), near(0), near(0.2)));
  EXPECT_THAT(positions.maxValues, ElementsAre(near(-0.1), near(3), near(2.2)));
  EXPECT_EQ(model.images.at(0).image.at(0), 128);
}

TEST(PoseGlb, IsLitUnlessItIsAskedNotToBe) {
  const tinygltf::Material lit = LoadPose(BoxMesh()).materials.at(0);
  EXPECT_TRUE(lit.extensions.empty());
  EXPECT_GE(lit.normalTexture.index, 0);
  EXPECT_LT(lit.emissiveTexture.index, 0);
  const tinygltf::Material unlit =
      LoadPose(BoxMesh({.material = Lighting::kUnlit})).materials.at(0);
  EXPECT_TRUE(unlit.extensions.contains("KHR_materials_unlit"));
  EXPECT_LT(unlit.normalTexture.index, 0);
}

TEST(PoseGlb, HasAVariantForEachPlayerOnTheMaskedFacesAlone) {
  PaintedVolume ball = GreyModel(BallVolume(12));
  ball.paint = [](glm::vec3 point, glm::vec3) {
    return Paint{kGrey, static_cast<uint8_t>(point.z > 8 ? 255 : 0)};
  };
  const tinygltf::Model model = LoadPose(BuildGameMesh(ball, {}));
  const tinygltf::Primitive& team = model.meshes.at(0).primitives.at(1);
  EXPECT_GT(model.accessors[team.attributes.at("POSITION")].minValues[1], 2);
  const tinygltf::Value& mappings =
      team.extensions.at("KHR_materials_variants").Get("mappings");
  std::set<std::vector<double>> colors;
  for (int i = 0; i < static_cast<int>(mappings.ArrayLen()); ++i) {
    colors.insert(
        model.materials.at(mappings.Get(i).Get("material").GetNumberAsInt())
            .pbrMetallicRoughness.baseColorFactor);
  }
  EXPECT_EQ(colors.size(), 8);
}

TEST(PoseGlb, MayBeEmpty) {
  const tinygltf::Model model = LoadPose(GameMesh());
  EXPECT_EQ(model.nodes.size(), 1);
  EXPECT_TRUE(model.meshes.empty());
}

TEST(UnitGlb, PlaysOnePoseAtATimeAndCarriesTheTurret) {
  const std::vector meshes = {GameMesh(), BoxMesh(), BoxMesh(), BoxMesh()};
  const std::vector<Animation> animations = {
      {"walk", {2, 3, 0}, {100, 300, 50}}, {"cycle", {1}, {100}, false}};
  const std::vector<glm::vec3> mounts = {
      {0, 0, 0}, {0, 1, 5}, {0, 2, 6}, {0, 3, 7}};
  const tinygltf::Model model = LoadUnit(
      {.name = "tank",
       .placement = {.origin = -1, .pixels_per_metre = 2},
       .body = {4, [&](int pose) { return meshes.at(pose); }, animations},
       .turret = {2, [&](int pose) { return meshes.at(2 + pose); }, {}},
       .mounts = mounts});
  EXPECT_THAT(Shown(model, model.nodes),
              ElementsAre("pose_001", "turret_pose_000"));
  const int turret = model.nodes[0].children.at(0);
  EXPECT_EQ(model.nodes[turret].name, "turret");
  EXPECT_THAT(model.nodes[turret].translation, ElementsAre(0, 3, 0.5));

  const auto named = [](const char* name) {
    return testing::Field(&tinygltf::Animation::name, name);
  };
  ASSERT_THAT(model.animations,
              ElementsAre(named("walk-loop"), named("once-cycle-once"),
                          named("turret_poses-loop")));
  const auto shown = [&](int animation, float seconds) {
    return Shown(model, Play(model, model.animations[animation], seconds));
  };
  EXPECT_THAT(shown(0, 0.05), ElementsAre("pose_002", "turret_pose_000"));
  EXPECT_THAT(shown(0, 0.35), ElementsAre("pose_003", "turret_pose_000"));
  EXPECT_THAT(shown(0, 0.42), ElementsAre("turret_pose_000"));
  EXPECT_THAT(shown(2, 0.15), ElementsAre("pose_001", "turret_pose_001"));
  EXPECT_THAT(Play(model, model.animations[0], 0.35)[turret].translation,
              ElementsAre(0, 4, 1.5));
}

TEST(CoarseHull, IsClosedConvexAndNearlyHoldsEveryPoint) {
  std::mt19937 random(3);
  std::normal_distribution<float> normal;
  std::vector<glm::vec3> points(2000);
  for (glm::vec3& point : points)
    point = {normal(random), normal(random), normal(random)};
  const ConvexHull hull = CoarseHull(points);
  EXPECT_EQ(hull.indices.size() / 3, 2 * hull.points.size() - 4);
  for (size_t i = 0; i < hull.indices.size(); i += 3) {
    const glm::vec3 a = hull.points[hull.indices[i]];
    const glm::vec3 outward =
        glm::normalize(glm::cross(hull.points[hull.indices[i + 1]] - a,
                                  hull.points[hull.indices[i + 2]] - a));
    for (const glm::vec3 point : hull.points)
      ASSERT_LT(glm::dot(point - a, outward), 1e-4);
    for (const glm::vec3 point : points)
      ASSERT_LT(glm::dot(point - a, outward), 0.3);
  }
  EXPECT_TRUE(CoarseHull({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}})
                  .indices.empty());
}

}  // namespace
}  // namespace eyebake
